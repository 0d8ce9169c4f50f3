"""What was acknowledged outlives `git clean`, and answers outlive a disk that takes no writes."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time

import pytest

from hippo.base import disks
from tests.archive.support import take
from tests.support import ROOT, Box, user


def test_git_clean_loses_nothing_since_the_last_sleep(box, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "s1")
    wrong, poor = box.remember("The API port is 8080"), box.remember("Restart the queue when it stalls")
    box.run("sleep")
    box.run("reject", wrong)
    box.run("outcome", "--bad", poor)
    box.remember("Integration tests need TZ=UTC")
    box.fire("SessionStart", source="startup")
    box.run("checkpoint", "save", "--task", "Move the exporter to streams")
    for _ in range(2):
        box.git("clean", "-fdxq")
        found = {memory["text"]: memory["bad"] for memory in box.json("list")["memories"]}
        assert found == {"Integration tests need TZ=UTC": 0, "Restart the queue when it stalls": 1}
        assert "rejected" in box.run("remember", "The API port is 8080", check=False).stderr
    assert "exporter to streams" in box.run("checkpoint", "show", "s1").stdout


def test_a_backup_empties_the_write_log_and_a_purge_reaches_it(box):
    log = box.project / ".git/hippo/writes.jsonl"
    box.remember("Integration tests need TZ=UTC")
    with log.open("a") as file:
        file.write('["memories", ["cut sh')  # as a kill leaves it
    name = box.remember("The heron contract is ending")
    box.git("clean", "-fdxq")
    assert len(box.texts()) == 2
    box.run("forget", name, "--purge")
    assert not log.exists()
    box.git("clean", "-fdxq")
    assert box.texts() == ["Integration tests need TZ=UTC"]


def test_refilling_writes_no_mirror_that_belongs_to_another_branch(box):
    box.run("init", "--no-hooks", "--no-schedule")
    box.commit()
    box.git("switch", "-qc", "feature")
    box.remember("The API port is 8080")
    box.commit()
    box.git("switch", "-q", "main")
    box.git("clean", "-fdxq")
    assert box.texts() == ["The API port is 8080"] and box.git("status", "--short") == ""


def test_a_prompt_after_git_clean_asks_for_the_worker(box):
    def prompt():
        box.hook("UserPromptSubmit", box.payload("UserPromptSubmit", prompt="hello"), HIPPO_WORKER="1")

    def has_slept():
        return box.sql("SELECT * FROM meta WHERE key = 'slept_at'")

    box.remember("Never run migrations on Friday", "--pin")
    prompt()
    assert not (box.store / "worker.wanted").exists() and not has_slept()
    box.git("clean", "-fdxq")
    prompt()
    deadline = time.monotonic() + 60
    while not has_slept() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert has_slept() and box.errors() == ""


@pytest.mark.parametrize("lost", [".hippo/hippo.db", ".hippo"])
def test_the_global_store_is_refilled(box, lost):
    box.remember("Always answer in British English", "--global")
    box.run("sleep")
    shutil.rmtree(box.home / lost) if lost == ".hippo" else (box.home / lost).unlink()
    box.run("sleep")
    assert box.texts("--global") == ["Always answer in British English"]


FULL = "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); resource.setrlimit(1, (0, 0))"
# Modes do not bind root, so it gives up the capability to pass over them (prctl 24 drops it for the next program).
READ_ONLY = "import ctypes; os.geteuid() or ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)"


def on_disk(box, kind, *command, stdin=b""):
    paths = [] if kind == FULL else [*box.home.parent.rglob("*")]
    modes = {path: path.stat().st_mode for path in paths}
    program = f"import os, sys; {kind}; os.execv(sys.executable, [sys.executable, '-B', *sys.argv[1:]])"
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        command = [sys.executable, "-c", program, *map(str, command)]
        env = os.environ | {"PYTHONPATH": str(ROOT)}
        return subprocess.run(command, cwd=box.project, env=env, input=stdin, capture_output=True)
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def assert_answers(box, kind):
    assert b"TZ=UTC" in on_disk(box, kind, "-m", "hippo", "recall", "integration tests").stdout
    payload = box.payload("UserPromptSubmit", "s9", prompt="why do the integration tests fail?")
    assert b"TZ=UTC" in on_disk(box, kind, ROOT / "hooks/user_prompt_submit.py", stdin=payload).stdout
    refused = on_disk(box, kind, "-m", "hippo", "remember", "The office is on floor 3")
    assert refused.returncode == 1 and b"bug" not in refused.stderr
    assert "The office is on floor 3" not in box.texts() and not list(box.store.glob("*.damaged-*"))


@pytest.mark.skipif(sys.platform != "linux", reason="limits and capabilities")
@pytest.mark.parametrize("kind", [FULL, READ_ONLY], ids=["full", "read-only"])
@pytest.mark.parametrize("state", ["closed", "with a log", "a clone"])
def test_a_disk_that_takes_no_writes_still_answers(box, kind, state):
    box.run("init", "--no-hooks", "--no-schedule")
    box.remember("Integration tests need TZ=UTC", "--pin")
    box.remember("Answer briefly", "--global")
    if state == "a clone":
        box.commit()
        box.git("clone", "-q", ".", box.home / "clone")
        box = Box(box.home / "clone", box.home, git=False)
    else:
        take(box, "s1", user("the heron contract is ending"))
        if state == "with a log":
            box.prompt("hello")
        assert b"contract" in on_disk(box, kind, "-m", "hippo", "recall", "--history", "heron").stdout
    assert_answers(box, kind)


def journal_mode(path):
    db = sqlite3.connect(path)
    try:
        return db.execute("PRAGMA journal_mode").fetchone()[0]
    finally:
        db.close()


def test_a_network_disk_gets_a_rollback_journal_and_the_user_hears_of_it_once(box, monkeypatch, tmp_path):
    table = tmp_path / "mounts"
    escaped = str(box.project).replace(" ", "\\040")
    table.write_text(f"/dev/a / ext4 rw 0 0\nnas:/x {escaped} nfs4 rw 0 0\n/dev/b {escaped}/cache ext4 rw 0 0\n")
    monkeypatch.setattr(disks, "MOUNT_TABLE", str(table))
    take(box, "s1", user("heron"))
    box.run("sleep")
    assert journal_mode(box.store / "hippo.db") == "delete"
    assert journal_mode(box.private / "sessions.db") == "wal"  # which is on another disk
    assert "network disk (nfs4)" in box.reply("SessionStart", source="startup").user
    assert box.reply("SessionStart", "s2", source="startup").user == ""
    assert disks.network_type(f"{box.project}/cache") == disks.network_type(f"{box.project}2") == ""


def test_a_store_that_is_moved_into_a_synced_folder_changes_its_journal(box):
    box.remember("Integration tests need TZ=UTC")
    assert journal_mode(box.store / "hippo.db") == "wal"
    (box.home / "OneDrive - Acme").mkdir()
    moved = Box(box.project.rename(box.home / "OneDrive - Acme/shop"), box.home, git=False)
    moved.run("sleep")
    assert journal_mode(moved.store / "hippo.db") == "delete" and "synced by OneDrive" in moved.run("doctor").stdout
    assert disks.syncing_service(str(box.home / "Dropbox-client")) == ""
