import pytest

from tests.host.conftest import host, plugin, release  # noqa: F401
from tests.mcp.client import Client


@pytest.fixture
def client(box):
    made = Client()
    yield made
    made.process.stdin.close()
    assert made.process.wait(30) == 0 and made.process.stdout.read() == b""
    made.process.stdout.close()
    assert box.errors() == ""
