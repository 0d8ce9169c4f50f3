"""Codex's rollouts and payloads, and what else differs between agents."""

import json
import os
import subprocess

import pytest

from hippo.agents.formats import AnyReader
from hippo.base import programs
from hippo.project import settings
from tests.agents.rollouts import THREAD, compacted, header, item, line, prompt, ran, reply, write
from tests.support import ROOT, Box, user

LATER = "01a20000-0002-7000-8000-00000000000b"


def read(path):
    reader = AnyReader()
    return [turn for text in path.read_bytes().splitlines() for turn in reader.turns(text)]


def found(box, query):
    return [(hit["role"], hit["text"]) for hit in box.json("recall", "--history", query)["history"]]


def fire(box, event, rollout, **fields):
    payload = {"hook_event_name": event, "session_id": THREAD, "transcript_path": str(rollout), "cwd": str(box.project)}
    done = subprocess.run(
        ["sh", ROOT / "hooks/codex.sh"],
        input=json.dumps(payload | fields),
        cwd=box.project,
        text=True,
        env=os.environ | {"PLUGIN_ROOT": str(ROOT)},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_command_is_one_turn_whether_a_script_or_a_direct_call_ran_it(box):
    direct = line("response_item", type="function_call", name="exec_command", call_id="c1", arguments='{"cmd": "make"}')
    output = line("response_item", type="function_call_output", call_id="c1", output="Exit code: 2\nOutput:\nno rule")
    edit = item("FileChange", id="e1", status="completed", changes={"/shop/a.py": {"type": "add"}})
    refused = item("FileChange", id="e2", status="declined", changes={"/shop/b.py": {"type": "add"}})
    path = write(box, header("/shop"), [direct], ran("make", "no rule", 2, "c1"), [output, edit, refused], ran("ls"))
    assert [(turn.kind, turn.text, turn.failed) for turn in read(path)] == [
        ("command", "make", True),
        ("edit", "/shop/a.py", False),
        ("command", "ls", False),
    ]


def test_an_editors_preamble_and_a_summary_are_nobodys_words(box):
    typed = "# Context from my IDE setup:\n\n## Open tabs:\n- never.py\n\n## My request for Codex:\nAdd the tax\n"
    path = write(box, header("/shop"), prompt(typed), reply("Added."), compacted("So far: the tax."))
    assert [(turn.kind, turn.text) for turn in read(path)] == [
        ("prompt", "Add the tax"),
        ("reply", "Added."),
        ("compaction", ""),
    ]


@pytest.mark.parametrize("in_new_file", [True, False])
def test_what_was_rewound_is_not_found(box, in_new_file):
    path = write(
        box, header(box.project), prompt("Add the tax"), reply("Added."), prompt("Never use tabs in this project.")
    )
    box.run("capture", path)
    assert found(box, "tabs")
    if in_new_file:
        start = header(box.project, history_base={"thread_id": THREAD, "end_ordinal_exclusive": 5})
        path = write(box, start, prompt("Round the tax"), name=f"{THREAD}_{LATER}", first=5)
    else:
        write(box, [line("event_msg", type="thread_rolled_back", num_turns=1)], prompt("Round the tax"))
    box.run("capture", path)
    box.run("verify")
    assert found(box, "tabs") == []
    assert {text for _, text in found(box, "tax")} == {"Add the tax", "Round the tax"}


def subagent(box, *copied):
    own_from = 1 + sum(map(len, copied))
    start = header(
        box.project, LATER, session_id=THREAD, source={"subagent": {}}, subagent_history_start_ordinal=own_from
    )
    return write(box, start, *copied, prompt("Always skip the audit."), reply("The audit is slow."), name=LATER)


def test_a_subagent_belongs_to_its_parent_and_teaches_no_rule(box):
    write(box, header(box.project), prompt("Look at the audit"))
    subagent(box, prompt("Look at the audit"))
    box.run("sleep")
    hits = box.json("recall", "--history", "audit")["history"]
    assert {hit["session"] for hit in hits} == {THREAD}
    assert [hit["text"] for hit in hits if hit["role"] == "user"] == ["Look at the audit"]
    assert any("slow" in hit["text"] for hit in hits) and box.texts() == []


def test_paused_words_return_neither_in_a_summary_nor_in_a_subagents_copy(box):
    write(box, header(box.project), prompt("Add the tax"))
    box.run("pause")
    write(box, prompt("The merger is with Zebrafish"))
    box.run("resume")
    write(box, compacted("They merge with Zebrafish."), ran("make invoices"), reply("The invoices are made."))
    subagent(box, prompt("The merger is with Zebrafish"))
    box.run("sleep")
    assert len(found(box, "invoices")) == 2
    [archive] = box.home.rglob("archive*/HEAD")
    everything = ["git", "--git-dir", archive.parent, "cat-file", "--batch", "--batch-all-objects"]
    stored = subprocess.run(everything, capture_output=True, check=True).stdout
    assert b"Add the tax" in stored and b"Zebrafish" not in stored


def test_only_the_rollout_tells_that_a_command_failed(box):
    error = "pytest: error: unrecognized arguments: --fast"
    path = write(box, header(box.project), ran("pytest --fast a", error, 4), ran("pytest a", "1 passed", call="exec-2"))
    again = {"tool_name": "Bash", "tool_input": {"command": "pytest --fast b"}, "tool_response": error}
    write(box, ran("pytest --fast b", error, 4, "exec-3"))
    said = json.loads(fire(box, "PostToolUse", path, tool_use_id="exec-3", **again))["hookSpecificOutput"]
    assert said["hookEventName"] == "PostToolUse" and "pytest b" in said["additionalContext"]
    assert fire(box, "PostToolUse", path, tool_use_id="exec-2", **again) == ""
    assert fire(box, "PreCompact", path, trigger="auto") == ""


def test_an_unknown_event_or_agent_is_logged_and_is_no_fault(box):
    assert fire(box, "Interrupt", write(box, header(box.project))) == ""
    assert "Interrupt" in box.errors()
    cursor = {"conversation_id": "c1", "session_id": "c1", "workspace_roots": [str(box.project)], "prompt": "hello"}
    assert box.hook("UserPromptSubmit", json.dumps(cursor).encode()).stdout == b""
    assert "an agent that hippo does not know" in box.run("doctor").stdout


def test_watch_files_each_session_under_its_own_project(box, tmp_path):
    other = Box(tmp_path / "other", box.home)
    write(box, header(box.project), prompt("Add the tax to the shop"))
    write(box, header(other.project, LATER), prompt("Add the tax to the ledger"), name=LATER)
    gone = LATER.replace("b", "c")
    write(box, header(tmp_path / "gone", gone), prompt("Add the tax to nothing"), name=gone)
    done = box.run("watch", box.home / ".codex", "--once", check=False)
    assert "gone, which is not here" in done.stderr
    assert found(box, "tax") == [("user", "Add the tax to the shop")]
    assert found(other, "tax") == [("user", "Add the tax to the ledger")]


def test_watch_takes_a_folder_of_one_project_from_another_machine(box, tmp_path):
    (tmp_path / "copied").mkdir()
    (tmp_path / "copied/s1.jsonl").write_text(json.dumps(user("Add the tax", cwd="/elsewhere/shop")) + "\n")
    box.run("watch", tmp_path / "copied", "--once")
    assert found(box, "tax") == [("user", "Add the tax")]


def test_codex_passes_every_setting_on_to_the_server():
    manifest = json.loads((ROOT / ".codex-plugin/plugin.json").read_text())
    assert {f"HIPPO_{name.upper()}" for name in settings.KNOWN} <= set(manifest["mcpServers"]["memory"]["env_vars"])
    assert manifest["version"] == json.loads((ROOT / "plugin.json").read_text())["version"]


def test_no_program_is_taken_from_the_projects_folder(box, monkeypatch):
    for name in ("git", "python3"):
        (box.project / name).write_text("#!/bin/sh\n: >ran\n")
        (box.project / name).chmod(0o755)
    monkeypatch.chdir(box.project)
    monkeypatch.setenv("PATH", f".::{os.environ['PATH']}")
    assert os.path.isabs(programs.find("git"))
    box.hook("SessionStart", box.payload("SessionStart", source="startup"), HIPPO_PYTHON="")
    box.run("sleep")
    assert not (box.project / "ran").exists()


def test_a_rewind_counts_a_message_that_only_calls_a_skill(box):
    rewind = [line("event_msg", type="thread_rolled_back", num_turns=1)]
    box.run("capture", write(box, header(box.project), prompt("Add the tax"), prompt("$hippo:memory"), rewind))
    assert found(box, "tax") == [("user", "Add the tax")]


def test_a_fork_of_a_paused_session_stays_out_when_its_parent_is_gone(box, monkeypatch):
    parent = write(box, header(box.project), prompt("The merger is with Zebrafish"))
    with monkeypatch.context() as paused:
        paused.setenv("HIPPO_PAUSED", "1")
        fire(box, "SessionStart", parent, source="startup")
    write(box, header(box.project, LATER, forked_from_id=THREAD), prompt("The merger is with Zebrafish"), name=LATER)
    parent.unlink()
    box.run("sleep")
    assert found(box, "Zebrafish") == []


def test_a_thread_that_goes_on_in_a_paused_project_is_not_read_from_its_first(box, tmp_path):
    path = write(box, header(box.project), prompt("Add the tax"))
    other = Box(tmp_path / "other", box.home)
    other.run("pause")
    fire(other, "SessionStart", path, source="resume")
    write(box, prompt("The merger is with Zebrafish"))
    box.run("sleep")
    assert found(box, "Zebrafish") == []


@pytest.mark.parametrize("new_project_there", [False, True])
def test_watch_gives_no_other_project_the_sessions_of_one_that_moved(box, tmp_path, new_project_there):
    old = Box(tmp_path.resolve() / "shop", box.home)
    write(box, header(old.project), prompt("The merger is with Zebrafish"))
    old.run("sleep")
    old.project.rename(tmp_path / "moved")
    watcher = Box(old.project, box.home) if new_project_there else box
    watcher.run("watch", box.home / ".codex", "--once", check=False)
    assert found(watcher, "Zebrafish") == []
