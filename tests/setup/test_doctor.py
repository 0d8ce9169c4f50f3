"""doctor, tested by doing the damage that it is to find."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from tests.support import ROOT


def found(box, level, *flags):
    report = box.json("doctor", *flags, check=False)
    return "\n".join(f"{f['check']}: {f['text']} {f['remedy']}" for f in report["findings"] if f["level"] == level)


def execute(box, sql):
    with closing(sqlite3.connect(box.store / "hippo.db", isolation_level=None)) as db:
        db.execute(sql)


def test_a_fresh_project_has_only_notes_and_gets_no_store(box):
    assert box.run("doctor").stdout.endswith("Nothing is wrong.\n")
    assert "none yet" in found(box, "note") and "Neither the plugin nor the hooks" in found(box, "note")
    assert not box.store.exists()


def overwrite(box, start):
    with (box.store / "hippo.db").open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 20_000)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda box: overwrite(box, 0), "damaged"),
        (lambda box: overwrite(box, 8192), "damaged"),
        (lambda box: os.truncate(box.store / "hippo.db", 10_000), "damaged"),
        (lambda box: execute(box, "INSERT INTO memory_terms(memory_terms) VALUES ('delete-all')"), "search index"),
        (lambda box: (box.store / "hippo.db").chmod(0o644), "Other users"),
    ],
)
def test_fix_mends_it_and_loses_no_memory(box, damage, cause):
    box.remember("Deploys need a green build")
    damage(box)
    for _ in range(2):
        assert box.run("doctor", check=False).returncode == 1
    assert cause in found(box, "problem")
    assert cause in found(box, "fixed", "--fix")
    assert ("set aside" in box.run("doctor").stdout) == (cause == "damaged")
    assert len(box.json("recall", "green build")["memories"]) == 1


def test_a_store_from_a_newer_release_is_left_untouched(box):
    box.remember("Use pnpm")
    execute(box, "UPDATE meta SET value = 99 WHERE key = 'format'")
    before = (box.store / "hippo.db").read_bytes()
    assert "newer hippo" in found(box, "problem", "--fix")
    assert (box.store / "hippo.db").read_bytes() == before


def test_work_that_a_kill_cut_short_is_no_damage(box):
    box.store.mkdir()
    (box.store / "hippo.db").touch(0o600)
    assert found(box, "problem") == ""
    mirror = box.store / f"memories/{box.remember('Use pnpm')}.md"
    mirror.unlink()
    execute(box, "DELETE FROM mirrors")
    execute(box, "UPDATE memories SET unmirrored = 1")
    assert found(box, "problem") == "" and mirror.exists()


def test_a_mirror_with_conflict_markers_is_named_and_left_alone(box):
    (mirror := box.store / f"memories/{box.remember('Use pnpm')}.md").write_text("<<<<<<< HEAD\n")
    assert f"{mirror} is left alone" in found(box, "problem", "--fix")
    assert mirror.read_text() == "<<<<<<< HEAD\n"


def test_a_tracked_database_and_a_bad_setting_are_problems(box, monkeypatch):
    box.remember("Use pnpm")
    box.git("add", "-f", ".hippo/hippo.db")
    monkeypatch.setenv("HIPPO_BUDGET", "lots")
    problems = found(box, "problem")
    assert "git rm --cached .hippo/hippo.db" in problems and "budget cannot be 'lots'" in problems


def test_a_hooks_error_is_a_problem_until_it_next_succeeds(box):
    box.hook("PreCompact", b"not json")
    box.hook("SessionEnd", box.payload("SessionEnd"))
    assert "PreCompact" in found(box, "problem") and "not JSON" in found(box, "problem")
    box.hook("PreCompact", box.payload("PreCompact", trigger="auto"))
    assert found(box, "problem") == "" and "PreCompact: last ran" in found(box, "ok")


def test_fix_runs_the_sleep_that_the_worker_could_not(box):
    box.remember("Use pnpm")
    entry = {"time": time.time(), "where": "worker", "project": str(box.project), "error": "The disk was full."}
    (runtime := box.home / ".hippo/runtime").mkdir(exist_ok=True)
    (runtime / "errors.log").write_text(json.dumps(entry) + "\n")
    assert "The disk was full" in found(box, "fixed", "--fix")
    assert found(box, "problem") == ""


@pytest.mark.parametrize(
    ("change", "level", "said"),
    [
        (lambda s: s, "ok", "in Claude Code's settings"),
        (lambda s: s | {"enabledPlugins": {"hippo@hippo": True}}, "note", "Both the plugin and hooks"),
        (lambda s: {"enabledPlugins": {"hippo@hippo": False}}, "note", "Neither"),
        (lambda s: s | {"disableAllHooks": True}, "problem", "turns all hooks off"),
        (lambda s: {"hooks": {"PreCompact": [{"hooks": [{"command": "hippo pre-compact"}]}]}}, "note", "--move-over"),
        (lambda s: [], "problem", "does not hold a JSON object"),
    ],
)
def test_the_wiring_is_described(box, change, level, said):
    box.run("hook", "install", "claude-code")
    settings = box.home / ".claude/settings.json"
    settings.write_text(json.dumps(change(json.loads(settings.read_text()))))
    assert said in found(box, level)


def test_fix_points_hooks_that_have_lost_their_program_at_this_one(box):
    box.run("hook", "install", "claude-code")
    settings = box.home / ".claude/settings.json"
    settings.write_text((before := settings.read_text()).replace("/bin/hippo", "/moved/bin/hippo"))
    assert "is gone" in found(box, "fixed", "--fix")
    assert settings.read_text() == before


def test_another_hippo_matters_only_if_it_comes_first(box, monkeypatch):
    (other := box.home / "hippo").write_text("#!/usr/bin/env node\n")
    other.chmod(0o755)
    monkeypatch.setenv("PATH", f"{ROOT / 'bin'}:{box.home}:{os.defpath}")
    assert found(box, "problem") == "" and str(other) in found(box, "note")
    monkeypatch.setenv("PATH", f"{box.home}:{ROOT / 'bin'}:{os.defpath}")
    assert str(other) in found(box, "problem")


def test_it_needs_no_packages_and_reports_their_failed_build(box, monkeypatch):
    box.remember("Use pnpm")
    monkeypatch.delenv("HIPPO_PYTHON")
    (box.home / ".hippo/runtime").mkdir(exist_ok=True)
    (box.home / ".hippo/runtime/core.failed").write_text("There was no network.")
    payload = box.payload("UserPromptExpansion", command_name="hippo:doctor", command_args="")
    command = [sys.executable, "-I", "-S", ROOT / "hooks/user_prompt_expansion.py"]
    said = subprocess.run(command, input=payload, capture_output=True).stdout.decode()
    assert "problem packages: There was no network." in said and "1 live memory" in said
