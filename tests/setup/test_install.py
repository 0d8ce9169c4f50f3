"""init, hook, daily and uninstall. The schedulers are stand-ins on PATH."""

import json
import os
import plistlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hippo.setup import invocation, schedule
from tests.support import HOOKS, ROOT, Box

CRONTAB = """#!/bin/sh
[ "$1" = -l ] || exec cat >"$HOME/crontab"
[ -f "$HOME/cron.refuses" ] && { echo "crontab: not allowed" >&2; exit 1; }
cat "$HOME/crontab" 2>/dev/null || { echo "no crontab for test" >&2; exit 1; }
"""
RECORDER = """#!/bin/sh
echo "$@" >>"$HOME/calls"
case $1 in /Create) : >"$HOME/task" ;; /Delete) rm "$HOME/task" ;; /Query) [ -f "$HOME/task" ] ;; esac
"""
THEIRS = {
    "model": "é",
    "hooks": {"SessionEnd": [{"matcher": "*", "hooks": [{"type": "command", "command": "say bye"}]}]},
}


@pytest.fixture(autouse=True)
def schedulers(home, monkeypatch):
    (folder := home.parent / "fakes").mkdir()
    for name, script in (("crontab", CRONTAB), ("launchctl", RECORDER), ("schtasks", RECORDER)):
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(schedule, "scheduler", lambda: "cron")


@pytest.fixture
def settings(home):
    (home / ".claude").mkdir()
    return home / ".claude/settings.json"


def fire(box, settings, event, **fields):
    groups = json.loads(settings.read_text())["hooks"][event]
    matching = [group for group in groups if re.fullmatch(group.get("matcher", ""), fields.get("tool_name", "-"))]
    command = (matching or groups)[-1]["hooks"][0]["command"]
    return subprocess.run(
        ["sh", "-c", command], input=box.payload(event, **fields), cwd=box.project, capture_output=True
    )


def outcomes(report):
    return {step["name"]: step["outcome"] for step in report["steps"]}


def installed(settings):
    """The settings' groups of hooks, by event."""
    return json.loads(settings.read_text())["hooks"]


def test_the_settings_get_the_plugins_events_but_for_its_slash_commands(box, settings):
    box.run("hook", "install", "claude-code")
    assert set(installed(settings)) == set(HOOKS) - {"UserPromptExpansion"}


def test_uninstall_undoes_init_to_the_byte_and_keeps_the_memories(box, settings):
    files = {
        settings: (json.dumps(THEIRS, indent=4, ensure_ascii=False) + "\n").encode(),
        box.project / "CLAUDE.md": b"# Rules\n",
        box.home / "crontab": b"MAILTO=me\n0 3 * * * backup\n",
    }
    for path, content in files.items():
        path.write_bytes(content)
    assert set(outcomes(box.json("init")).values()) == {"done"}
    added = {path: path.read_bytes() for path in files}
    assert all(b"hippo" in content for content in added.values())
    assert set(outcomes(box.json("init")).values()) == {"unchanged"}
    assert {path: path.read_bytes() for path in files} == added
    box.remember("Use pnpm")
    assert str(box.store) in Box(box.home / "elsewhere", box.home).run("uninstall").stdout
    assert {path: path.read_bytes() for path in files} == files
    assert box.texts() == ["Use pnpm"]


@pytest.mark.parametrize(
    "content",
    [b"", b"no line end", b"a\r\nb\r\n", b"caf\xe9\n\n", "\ufeffr\xe8gle\r\n".encode("utf-16-le"), b"\xef\xbb\xbfx\n"],
)
def test_a_guide_keeps_its_encoding_and_line_ends(box, content):
    (guide := box.project / "CLAUDE.md").write_bytes(content)
    box.run("init", "--no-hooks", "--no-schedule")
    assert "hippo recall" in guide.read_bytes().decode("utf-16" if content[:1] == b"\xff" else "latin-1")
    assert not any("hippo" in memory["text"] for memory in box.json("import", guide)["memories"])
    box.run("uninstall")
    assert guide.read_bytes() == content


def test_init_makes_no_guide_and_follows_no_link_out_of_the_project(box):
    (box.home / "private.md").write_text("mine")
    box.run("init", "--no-hooks", "--no-schedule")
    (box.project / "CLAUDE.md").symlink_to(box.home / "private.md")
    box.run("init", "--no-hooks", "--no-schedule")
    assert (box.home / "private.md").read_text() == "mine"
    assert not (box.home / ".claude").exists() and not (box.home / "crontab").exists()


def test_init_lets_git_see_the_shared_mirrors_and_nothing_else(box):
    memory = box.remember("Use pnpm")
    (box.home / "auto.txt").write_text("An imported note")
    box.run("import", box.home / "auto.txt")
    box.run("init")
    assert box.git("status", "--porcelain", "-uall").split()[1::2] == [
        ".hippo/.gitignore",
        ".hippo/.markdownlint.json",
        ".hippo/.prettierrc",
        f".hippo/memories/{memory}.md",
    ]
    (box.project / ".gitignore").write_text(".hippo\n")
    assert ".gitignore:1:.hippo" in box.run("init").stdout


@pytest.mark.parametrize("content", ['{"model": "x",}', "[]", '{"hooks": []}', '{"hooks": {"SessionEnd": {}}}'])
def test_settings_that_cannot_be_understood_are_never_overwritten(box, settings, content):
    settings.write_text(content)
    done = outcomes(box.json("init", check=False))
    assert (done["hooks"], done["schedule"]) == ("failed", "done")
    box.run("uninstall", check=False)
    assert settings.read_text() == content


def test_linked_settings_stay_linked_and_settings_that_we_made_go(box, settings):
    box.run("hook", "install", "claude-code", "--resident")
    box.run("hook", "uninstall", "claude-code")
    assert not settings.exists() and not (box.home / ".claude.json").exists()
    (box.home / "dotfile").write_text("{}")
    settings.symlink_to(box.home / "dotfile")
    box.run("hook", "install", "claude-code")
    assert settings.is_symlink() and "--hook" in (box.home / "dotfile").read_text()


def test_init_adds_no_hooks_when_the_plugin_is_on(box, settings):
    settings.write_text('{"enabledPlugins": {"hippo@hippo": true}}')
    assert outcomes(box.json("init"))["hooks"] == "skipped"
    assert "hooks" not in json.loads(settings.read_text())


@pytest.mark.parametrize("as_package", [False, True])
def test_the_hooks_work_from_an_awkward_path_and_exit_0_once_it_is_gone(box, settings, monkeypatch, as_package):
    copy = box.home / "it's $my copy"
    for name in ("hippo", "hooks", "bin"):
        shutil.copytree(ROOT / name, copy / name)
    monkeypatch.setattr(invocation, "_PACKAGE", str(copy / "hippo"))
    monkeypatch.setattr(invocation, "installed_as_package", lambda: as_package)
    box.remember("Use pnpm", "--pin")
    box.run("hook", "install", "claude-code")
    assert b"Use pnpm" in fire(box, settings, "UserPromptSubmit", prompt="Start on the exporter").stdout
    shutil.rmtree(copy)
    gone = {event: fire(box, settings, event) for event in installed(settings)}
    assert {(done.returncode, done.stderr) for done in gone.values()} == {(0, b"")}
    assert "could not start" in json.loads(gone["SessionStart"].stdout)["systemMessage"]
    assert "which is gone" in box.run("doctor", check=False).stdout


def test_the_settings_hook_on_read_starts_python_only_once_a_memory_is_about_a_file(box, settings):
    (path := box.project / "schema.sql").touch()
    box.remember("Use pnpm")
    box.run("hook", "install", "claude-code")
    assert json.loads(settings.read_text())["hooks"]["PostToolUse"][0]["matcher"].startswith("Read|Edit")
    read = {"tool_name": "Read", "tool_input": {"file_path": str(path)}}
    fire(box, settings, "PostToolUse", **read)
    assert box.sql("SELECT * FROM meta WHERE key = 'hook:PostToolUse'") == []
    box.remember("It is generated", "--file", path)
    assert b"It is generated" in fire(box, settings, "PostToolUse", **read).stdout
    assert box.sql("SELECT * FROM meta WHERE key = 'hook:PostToolUse'")


def test_resident_hooks_replace_the_others_and_leave_other_servers(box, settings):
    (servers := box.home / ".claude.json").write_text(before := '{\n  "mcpServers": {\n    "theirs": {}\n  }\n}')
    box.run("hook", "install", "claude-code")
    box.run("hook", "install", "claude-code", "--resident")
    box.run("init")
    events = installed(settings)
    kinds = [(event, hook["type"]) for event in events for group in events[event] for hook in group["hooks"]]
    assert len(kinds) == 12 and {e for e, kind in kinds if kind == "command"} == {"SessionStart", "SessionEnd"}
    assert json.loads(servers.read_text())["mcpServers"]["hippo"]["args"][-1] == "mcp"
    box.run("uninstall")
    assert servers.read_text() == before


def test_somebody_elses_server_of_our_name_is_not_replaced(box, settings):
    (box.home / ".claude.json").write_text('{"mcpServers": {"hippo": {"command": "npx", "args": ["hippo", "mcp"]}}}')
    assert "another MCP server" in box.run("hook", "install", "--resident", check=False).stderr
    box.run("uninstall")
    assert not settings.exists() and "npx" in (box.home / ".claude.json").read_text()


def test_the_cron_line_runs_the_daily_pass_with_crons_bare_environment(box, monkeypatch):
    monkeypatch.setenv("HIPPO_HOME", str(box.home / "100% mine"))
    box.run("init")
    box.commit("Migrate from Jest to Vitest")
    line = (box.home / "crontab").read_text()
    assert line.startswith("15 6 * * * ") and line.count("%") == line.count("\\%") == 1
    env = {"HOME": str(box.home), "PATH": "/usr/bin:/bin"}
    subprocess.run(["sh", "-c", line.split(" ", 5)[5].replace("\\%", "%")], cwd=box.home, env=env, check=True)
    assert box.texts() == ["Migrate from Jest to Vitest."]


def test_a_crontab_that_cannot_be_read_is_not_replaced(box):
    (box.home / "cron.refuses").touch()
    assert "not allowed" in box.run("init").stdout
    assert not (box.home / "crontab").exists()


def test_launchd_gets_a_job(box, monkeypatch):
    monkeypatch.setattr(schedule, "scheduler", lambda: "launchd")
    box.run("init")
    job = plistlib.loads((path := box.home / "Library/LaunchAgents/hippo.daily.plist").read_bytes())
    assert (job["StartCalendarInterval"], job["ProgramArguments"][-1]) == ({"Hour": 6, "Minute": 15}, "daily")
    box.run("uninstall")
    assert not path.exists()
    assert [line.split()[0] for line in (box.home / "calls").read_text().splitlines()] == ["bootstrap", "bootout"]


def test_task_scheduler_gets_a_task_that_needs_no_shell(box, monkeypatch):
    monkeypatch.setattr(schedule, "scheduler", lambda: "Task Scheduler")
    box.run("init")
    assert f"/SC DAILY /ST 06:15 /TR {subprocess.list2cmdline([sys.executable])}" in (box.home / "calls").read_text()
    box.run("uninstall")
    assert not (box.home / "task").exists()


def test_scan_sets_up_each_repository_and_edits_no_guide(box):
    found = [Box(box.home / "code" / name, box.home) for name in ("a", "deep/b", "a/node_modules/c")]
    (found[0].project / "CLAUDE.md").write_text("mine")
    assert "[2/2]" in box.run("init", "--scan", box.home / "code").stderr
    assert [each.store.exists() for each in (*found, box)] == [True, True, False, False]
    assert (found[0].project / "CLAUDE.md").read_text() == "mine"


def test_daily_survives_a_missing_a_paused_and_a_broken_project(box):
    projects = {name: Box(box.home / name, box.home) for name in ("broken", "gone", "paused", "sound")}
    for project in projects.values():
        project.run("init")
        project.commit("Migrate from Jest to Vitest")
    shutil.rmtree(projects["gone"].project)
    projects["paused"].run("pause")
    shutil.rmtree(projects["broken"].store)
    projects["broken"].store.write_text("in the way")
    done = {Path(root).name: outcome for root, outcome in outcomes(box.json("daily", check=False)).items()}
    assert done == {"broken": "failed", "gone": "skipped", "paused": "skipped", "sound": "done"}
    assert (projects["paused"].texts(), projects["sound"].texts()) == ([], ["Migrate from Jest to Vitest."])
    assert not projects["gone"].project.exists()
