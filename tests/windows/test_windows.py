"""The hooks, the store, the worker, the MCP server and the commands, on Windows Python."""

import json
import os
import shutil
import time

import pytest

from tests.support import assistant, bash, edit, user
from tests.windows.conftest import INSTALLED, windows_path

pytestmark = pytest.mark.slow

NOTE = "The café’s invoices are dated in UTC, 日本 too."
UNKNOWN_FLAG = "error: unrecognized arguments: --fast"


def write_session(windows):
    records = [
        user("Move the invoice exporter to Parquet."),
        *edit(windows_path(windows.project / "src" / "export.py")),
        *bash("pytest --fast tests", UNKNOWN_FLAG, failed=True),
        *bash("pytest tests", "3 passed in 0.1s"),
        assistant("The March backfill is still to do."),
    ]
    windows.transcript().parent.mkdir(parents=True)
    lines = [json.dumps({"sessionId": "s1", "cwd": windows_path(windows.project), **record}) for record in records]
    windows.transcript().write_text("\n".join([*lines, ""]))


def test_the_hooks_that_init_wires_run_with_no_shell_and_outlast_an_update(windows):
    windows.hippo("init", "--no-schedule")
    windows.hippo("remember", NOTE, "--pin")
    (windows.project / "src").mkdir()
    (windows.project / "src/export.py").touch()
    windows.hippo("remember", "The exporter must stream its rows.", "--file", "src\\export.py")
    windows.hippo("config", "recent", "0")
    windows.plugin = windows.plugin.rename(windows.plugin.with_name("1.0.1"))
    windows.fire("SessionStart", source="startup")
    assert NOTE in windows.fire("UserPromptSubmit", prompt="Wie heißt das Café?")
    read = {"file_path": windows_path(windows.project / "src/export.py")}
    assert "stream its rows" in windows.fire("PostToolUse", tool_name="Read", tool_input=read)
    write_session(windows)
    failed = {"tool_name": "PowerShell", "tool_input": {"command": "pytest --fast tests/unit"}}
    assert "pytest tests/unit" in windows.fire("PostToolUseFailure", error=f"Exit code 4\n{UNKNOWN_FLAG}", **failed)
    assert NOTE in windows.fire("SubagentStart", agent_id="a1")
    windows.fire("PreCompact", trigger="auto")
    hand_over = windows.fire("SessionStart", source="compact")
    assert "to Parquet" in hand_over and "src/export.py" in hand_over
    assert "hippo saved" in windows.fire("PostCompact", trigger="auto", compact_summary="A summary.")
    windows.hippo("hook", "uninstall", "claude-code")
    assert not (windows.home / ".claude/settings.json").exists()


def test_the_worker_outlives_its_hook_and_learns_without_git(windows):
    windows.hippo("hook", "install")
    windows.hippo("config", "archive", "false")
    write_session(windows)
    windows.fire("SessionEnd", env={"HIPPO_WORKER": "1"}, reason="other")
    deadline = time.monotonic() + 120
    while not list(windows.project.glob(".hippo/local/*.md")) and time.monotonic() < deadline:
        time.sleep(0.2)
    assert any("--fast" in path.read_text() for path in windows.project.glob(".hippo/local/*.md"))
    windows.hippo("sleep")
    [entry] = json.loads(windows.hippo("journal", "--json"))["sessions"]
    assert entry["files"] == ["src/export.py"]


def test_the_launcher_starts_the_server_and_codexs_hooks_with_a_python_from_path_alone(windows):
    # A program in the project's folder, which fails whatever it is asked
    for name in ("python.exe", "git.exe"):
        shutil.copy(INSTALLED / "prefix/drive_c/windows/system32/hostname.exe", windows.project / name)
    del windows.env["HIPPO_PYTHON"]
    calls = [("remember", {"text": NOTE, "pin": True}), ("recall", {"query": "café invoices"})]
    messages = [
        {"jsonrpc": "2.0", "id": n, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        for n, (name, arguments) in enumerate(calls)
    ]
    status, output = windows.launcher("mcp", stdin="\n".join(map(json.dumps, messages)).encode())
    assert status == 0, output
    assert NOTE in json.loads(output.splitlines()[1])["result"]["content"][0]["text"]
    payload = {
        "hook_event_name": "UserPromptSubmit",
        "session_id": "t1",
        "cwd": windows_path(windows.project),
        "prompt": "hi",
    }
    status, output = windows.launcher("--agent", "codex", stdin=json.dumps(payload).encode())
    assert NOTE in json.loads(output)["hookSpecificOutput"]["additionalContext"]
    find = "import sys; sys.path.append(sys.argv[1]); from hippo.base import programs; print([programs.find('git')])"
    assert windows.run(windows.python, "-I", "-c", find, windows_path(windows.plugin)) == (0, "['']\n")


def test_the_commands_that_need_no_git(windows):
    windows.hippo("config", "archive", "false")
    name = json.loads(windows.hippo("remember", NOTE, "--json"))["id"]
    assert NOTE in windows.hippo("recall", "invoices dated")
    mirror = windows.project / ".hippo/memories" / f"{name}.md"
    assert b"\r" not in mirror.read_bytes()
    mirror.write_bytes(mirror.read_bytes().replace(b"UTC", b"CET").replace(b"\n", b"\r\n"))
    windows.hippo("sleep")
    assert "CET" in windows.hippo("list")
    windows.hippo("export", "all.jsonl")
    windows.hippo("forget", name, "--purge")
    assert "CET" not in windows.hippo("list")
    (windows.project / "notes.md").write_text("- The preview server listens on port 4173.\n")
    windows.hippo("import", "notes.md")
    for command in ("pause", "resume", "sleep", "review", "status", "doctor"):
        windows.hippo(command)
    for path in windows.project.glob(".hippo/hippo.db*"):
        os.remove(path)
    (windows.project / ".hippo/hippo.db").write_bytes(b"not a database" * 1000)
    assert "4173" in windows.hippo("list")
    (windows.home / ".hippo/runtime/errors.log").unlink(missing_ok=True)
