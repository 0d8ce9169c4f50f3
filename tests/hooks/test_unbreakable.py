"""Whatever is broken, the literal commands of hooks.json exit 0 and print no traceback."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import time

import pytest

from hippo.store import switches
from tests.support import HOOKS, ROOT, assistant, bash, user

FIELDS = {
    "source": "startup", "prompt": "add a login page", "trigger": "auto", "compact_summary": "x", "reason": "other",
    "tool_name": "Bash", "tool_input": {"command": "make"}, "error": "Exit code 2\nerror: no", "tool_use_id": "t",
    "command_name": "hippo:recall", "command_args": "login",
}  # fmt: skip


def quiet(done):
    return done.returncode == 0 and b"Traceback" not in done.stdout + done.stderr


def fire_all(box, **env):
    return [box.hook(event, box.payload(event, **FIELDS), **env) for event in HOOKS]


@pytest.mark.parametrize(
    "stdin",
    [
        b"",
        b'{"session_id": "s',
        b"\xff\xfe\x00",
        b"[]",
        b"null",
        b"[" * 200_000,
        b" " * (5 << 20),
        b'{"session_id": 5}',
    ],
    ids=["empty", "truncated", "not UTF-8", "a list", "null", "deep", "oversized", "no session"],
)
def test_bad_input_is_logged_and_nothing_is_printed(box, ws, stdin):
    switches.turn(ws.store, switches.FILES, True)
    switches.turn(ws.store, switches.GUARD, True)
    for event in HOOKS:
        done = box.hook(event, stdin)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert {json.loads(line)["where"] for line in box.errors().splitlines()} == set(HOOKS)
    assert '"at"' not in box.errors()  # each was expected, so none has a stack


@pytest.mark.parametrize("wrong", [5, None, ["x"], {"command": 7}, "\ud800\0"], ids=ascii)
def test_wrongly_typed_fields_are_taken_as_absent(box, wrong):
    for event in HOOKS:
        fields = dict.fromkeys([*FIELDS, "cwd", "transcript_path", "agent_id", "is_interrupt"], wrong)
        assert quiet(box.hook(event, json.dumps({"session_id": "s1", **fields}).encode()))
    assert box.errors() == ""


def test_a_damaged_database_is_set_aside(box):
    box.remember("Never push to main", "--pin")
    (box.store / "hippo.db").write_bytes(b"not a database" * 1000)
    assert all(map(quiet, fire_all(box)))
    [kept] = box.private.glob("hippo.db.damaged-*[0-9]")
    assert kept.read_bytes() == b"not a database" * 1000
    box.run("sleep")
    assert "Never push" in box.prompt("hello", "s2")


def test_a_store_that_cannot_be_made(box):
    (box.project / ".hippo").write_text("a file is in the way")
    assert all(map(quiet, fire_all(box)))
    assert "UserPromptSubmit" in box.errors()


def test_a_read_only_project_and_home(box):
    box.remember("Never push to main", "--pin")
    # Root writes anywhere, unless it gives up the right to.
    unprivileged = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    subprocess.run(["chmod", "-R", "a-w", box.project, box.home], check=True)
    try:
        assert subprocess.run([*unprivileged, "touch", box.store / "x"], capture_output=True).returncode
        for event in HOOKS:
            command = [*unprivileged, "sh", "-c", HOOKS[event][0]["hooks"][0]["command"]]
            env = os.environ | {"CLAUDE_PLUGIN_ROOT": str(ROOT)}
            assert quiet(subprocess.run(command, input=box.payload(event, **FIELDS), env=env, capture_output=True))
    finally:
        subprocess.run(["chmod", "-R", "u+w", box.project, box.home], check=True)


def test_a_plugin_folder_that_is_gone(box):
    assert all(map(quiet, fire_all(box, CLAUDE_PLUGIN_ROOT=str(box.home / "gone"))))


def test_a_broken_config_does_not_silence_the_hooks(box):
    box.remember("Never push to main", "--pin")
    (box.home / ".hippo/config.json").write_text("{ not json")
    assert b"Never push" in box.hook("UserPromptSubmit", box.payload("x", prompt="hello"), HIPPO_BUDGET="lots").stdout


def test_behind_a_writer_a_hook_answers_and_loses_nothing(box):
    box.remember("Never push to main", "--pin")
    box.append("s1", user("add a login page to the site"))
    writer = sqlite3.connect(box.store / "hippo.db", isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")
    assert "Never push" in box.prompt("hello")
    assert box.prompt("hello again") == ""
    box.fail("make", "Exit code 2\nerror: no rule")
    assert "login page" in box.compact(summary="Lasting lessons:\n- The login form posts to /session, never to /login.")
    writer.close()
    assert [failure["count"] for failure in box.json("failures")["failures"]] == [1]
    assert box.texts()[1:] == ["The login form posts to /session, never to /login."]
    assert not list((box.home / ".hippo/spool").rglob("*.json"))


def test_a_hook_loads_no_third_party_module_and_nothing_slow(box):
    box.remember("The login page needs the session cookie", "--pin")
    box.append("s1", user("add a login page"), bash("make test", "ok"), assistant("Done."))
    slow = {"re", "json", "typing", "functools", "collections", "subprocess", "pathlib", "datetime", "enum", "site"}
    for event in HOOKS:
        script = "hooks/" + re.sub("(?<=.)([A-Z])", r"_\1", event).lower() + ".py"
        command = [sys.executable, "-I", "-S", "-X", "importtime", ROOT / script]
        done = subprocess.run(command, input=box.payload(event, **FIELDS), capture_output=True)
        loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
        assert "_sqlite3" in loaded and box.errors() == ""  # under -S no package could have been imported
        assert event == "UserPromptExpansion" or not loaded & slow


def test_a_session_that_died_is_caught_up_by_the_worker_at_the_next_start(box):
    box.run("sleep")
    box.fire("SessionStart", source="startup")
    box.append("s1", bash("gh pr diff --stat", "unknown flag: --stat", failed=True), bash("gh pr diff --name-only"))
    box.hook("SessionStart", box.payload("SessionStart", "s2", source="startup"), HIPPO_WORKER="1")
    deadline = time.monotonic() + 60
    while not box.texts() and time.monotonic() < deadline:
        time.sleep(0.2)
    assert "--name-only" in box.texts()[0]
    box.run("sleep")  # waits for the worker
    assert not (box.store / "worker.wanted").exists() and box.errors() == ""


def test_a_module_that_changed_since_it_was_compiled_is_compiled_again(box):
    plugin = box.home / "plugin"
    for name in ("hippo", "hooks"):
        shutil.copytree(ROOT / name, plugin / name, ignore=shutil.ignore_patterns("__pycache__"))
    source = plugin / "hippo/hooks/pre_compact.py"

    def said():
        return box.hook("PreCompact", box.payload("PreCompact"), CLAUDE_PLUGIN_ROOT=str(plugin)).stdout

    assert said() == said() != b""
    source.write_text(source.read_text().replace("the next step", "a changed sentence, longer than it was"))
    assert b"a changed sentence" in said()
