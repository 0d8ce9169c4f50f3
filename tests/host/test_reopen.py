"""The real clients resume a session that they had lost."""

import shutil

import pytest

from tests.host.mock_api import say

pytestmark = pytest.mark.slow


def test_claude_code_resumes_a_reopened_session_across_a_pause(host, plugin):
    with host.session() as session:
        name = session.send("The heron eats carp", say("Carp it is"))["session_id"]
        plugin("pause")
        session.send("The zebracorp deal is off", say("Understood"))
        plugin("resume")
        session.send("The egret eats frogs", say("Frogs it is"))
    plugin("sleep")
    shutil.rmtree(host.config / "projects")
    assert "paused" in plugin("reopen", name[:8])
    with host.session("--resume", name) as session:
        session.send("What do they eat?")
    assert all(text in host.seen() for text in ("heron eats carp", "Carp it is", "Frogs it is"))
    assert "zebracorp" not in host.seen()


def test_codex_resumes_a_reopened_session(codex):
    with codex.session() as session:
        session.send("The heron eats carp")
    codex.hippo("sleep")
    shutil.rmtree(codex.config / "sessions")
    for path in codex.config.glob("*.sqlite*"):
        path.unlink()
    assert f"codex resume {session.id}" in codex.hippo("reopen", session.id[:13])
    with codex.session(resume=session.id) as resumed:
        resumed.send("What does it eat?")
    assert "The heron eats carp" in codex.seen()
