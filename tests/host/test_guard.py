"""The guard in the real client: a refusal, the mended retry, and an unchanged one."""

import pytest

from tests.host.mock_api import say, tool

pytestmark = pytest.mark.slow

WRONG = "git log -1 --no-stat --format=format:subject-%s"
RIGHT = "git log -1 --format=format:subject-%s"


def results(host):
    """What each command of the latest conversation gave back."""
    messages = [message for message in host.api.bodies()[-1]["messages"] if isinstance(message["content"], list)]
    return [str(block["content"]) for m in messages for block in m["content"] if block["type"] == "tool_result"]


def test_a_known_mistake_is_refused_and_either_retry_runs(host, plugin):
    host.run("git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "--allow-empty", "-m", "tax")
    plugin("config", "guard", "on")
    for _ in range(2):
        with host.session("--allowedTools", "Bash") as session:
            session.send(
                "Show the last commit", tool("Bash", command=WRONG), tool("Bash", command=RIGHT), say("There.")
            )
        assert "unrecognized argument" in results(host)[0]
        plugin("sleep")
    with host.session("--allowedTools", "Bash") as session:
        session.send("Show the last commit", *(tool("Bash", command=c) for c in (WRONG, RIGHT, WRONG)), say("There."))
    refused, mended, unchanged = results(host)
    assert "Not run" in refused and f"Mended: `{RIGHT}`" in refused
    assert "subject-tax" in mended
    assert "Exit code 128" in unchanged and "Not run" not in unchanged
