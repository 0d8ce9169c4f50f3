"""The real client, with hippo installed as a user installs it."""

import os
import sys

import pytest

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
