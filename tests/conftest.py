"""Every test gets a scratch home and project, so none can reach the real ones."""

import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from hippo.project import locate
from hippo.store.workspace import Workspace

pytest.register_assert_rewrite("tests.support", "tests.faults")
from tests.support import Box  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    real = os.path.expanduser("~")
    for name in list(os.environ):
        if name.startswith(("HIPPO", "CLAUDE", "CODEX", "XDG_", "ANTHROPIC", "GIT_")) and "SSL" not in name:
            monkeypatch.delenv(name)
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    given = {"HOME": folder, "USERPROFILE": folder, "HIPPO_PYTHON": sys.executable, "HIPPO_WORKER": "0", "TZ": "UTC"}
    given["HIPPO_REMIND"] = "0"  # or every opening would quote the sessions before it; the tests of that turn it on
    for role in ("AUTHOR", "COMMITTER"):
        given |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.invalid"}
    for name, value in given.items():
        monkeypatch.setenv(name, str(value))
    assert os.path.expanduser("~") != real
    return folder


@pytest.fixture
def box(home, monkeypatch):
    """A git project, driven as the host and a user would drive it."""
    made = Box(home.parent / "my project", home)
    monkeypatch.chdir(made.project)
    return made


@pytest.fixture
def ws(box):
    """The same project, for calling actions directly."""
    workspace = Workspace(locate(str(box.project)))
    yield workspace
    workspace.close()
