"""The real client, with hippo installed as a user installs it."""

import os
import sys

import pytest

from tests.host import codex_driver
from tests.host.driver import CLIENT, Host
from tests.host.release import Release


@pytest.fixture
def host(tmp_path):
    """Claude Code with no hippo in it. What is installed uses the tests' packages and starts no worker."""
    if not CLIENT.exists():
        reason = f"there is no Claude Code client at {CLIENT}; tests/run installs it where npm exists"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    made = Host(tmp_path, HIPPO_PYTHON=sys.executable, HIPPO_WORKER="0")
    yield made
    made.api.close()
    assert made.errors() == ""


@pytest.fixture
def release(tmp_path):
    made = Release(tmp_path / "published")
    yield made
    made.close()


@pytest.fixture
def plugin(host, release):
    """Installs the plugin from a git marketplace, and gives a function that runs its bin/hippo."""
    host.claude("plugin", "marketplace", "add", release.serve())
    host.claude("plugin", "install", "hippo@hippo")

    def hippo(*args):
        return host.run(max(host.config.glob("plugins/cache/hippo/hippo/*/bin/hippo")), *args)

    return hippo


@pytest.fixture
def codex(host, release):
    """Codex beside Claude Code, with the plugin installed by its own commands and not yet trusted."""
    if not codex_driver.CLIENT:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Codex; tests/run installs it with npm")
    made = codex_driver.Codex(host)
    made.cli("plugin", "marketplace", "add", release.serve())
    made.cli("plugin", "add", "hippo@hippo")
    made.cli("plugin", "marketplace", "upgrade")  # or its first start fetches the plugin again, which ends a trust
    yield made
    made.api.close()
