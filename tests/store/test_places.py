"""What is made of conversations lies outside the project, and follows it."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.store.test_formats import unpack
from tests.support import ROOT, Box, bash, user

WORDS = "never bill zebracorp twice, whatever they say"

# A sandbox refuses to open a file for writing, whoever asks.
SANDBOXED = """
import os, sqlite3, sys
home = os.path.expanduser("~")
def refuse(event, arguments):
    writes = event in ("os.mkdir", "os.rename") or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    if writes and str(arguments[0]).startswith(home) and not (event == "os.mkdir" and os.path.isdir(arguments[0])):
        raise PermissionError(1, "Operation not permitted", arguments[0])
sys.addaudithook(refuse)
from hippo.cli.boundary import run_command
sys.exit(run_command(sys.argv[1:]))
"""


def in_project(box):
    return b"".join(path.read_bytes() for path in box.project.rglob("*") if path.is_file())


def session(box):
    box.fire("SessionStart", source="startup")
    box.append("s1", user(WORDS), bash("make zebracorp", "error: no zebracorp", failed=True))
    box.fail("make zebracorp", "Exit code 2\nerror: no zebracorp")
    box.run("checkpoint", "save", "--task", "Write to zebracorp", "--session", "s1")
    box.run("sleep")


def sandboxed(box, *args):
    command = [sys.executable, "-B", "-c", SANDBOXED, *args]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, cwd=box.project, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def task(box):
    return box.run("checkpoint", "list").stdout


def test_no_file_of_the_project_holds_a_conversation(box):
    session(box)
    box.remember("Bill each customer once", "--rule", "--quote", WORDS)
    assert "zebracorp" in box.run("rules").stdout and b"zebracorp" not in in_project(box)


@pytest.mark.parametrize("number", [1, 2])
def test_an_older_store_is_copied_and_then_its_conversations_leave(home, number, monkeypatch):
    old = unpack(home, number, monkeypatch)
    with closing(sqlite3.connect(old.store / "hippo.db")) as db:
        ledgers = db.execute("SELECT session, data FROM ledgers").fetchall()
    old.run("list")
    assert ledgers and not any(data[:200].encode() in in_project(old) for _, data in ledgers)
    assert not list(old.store.glob("history.db*")) and not list(old.store.glob("hippo.db.*"))
    for path in (old.private / f"backups/format-{number}.db", old.private / "sessions.db"):
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("SELECT session, data FROM ledgers").fetchall() == ledgers


def test_a_sandboxed_shell_reads_and_saves_and_its_writes_arrive(box):
    session(box)
    assert WORDS in sandboxed(box, "recall", "zebracorp")
    sandboxed(box, "remember", "Bill each customer once", "--rule", "--quote", WORDS)
    assert b"zebracorp" not in in_project(box)
    sandboxed(box, "checkpoint", "save", "--task", "Write to quagga", "--session", "s2")
    assert "quagga" in sandboxed(box, "checkpoint", "list")
    box.run("sleep")
    assert "quagga" in task(box) and WORDS in box.run("rules").stdout and b"quagga" not in in_project(box)


def test_a_store_can_begin_in_a_sandbox(box):
    sandboxed(box, "remember", "Bill each customer once")
    assert "Bill each" in sandboxed(box, "recall", "bill customer") and not box.private.exists()
    assert box.texts() == ["Bill each customer once"] and box.run("doctor").returncode == 0


def test_sessions_follow_a_move_and_not_a_copy_or_the_path(box, tmp_path):
    session(box)
    shutil.copytree(box.project, tmp_path / "copy")
    assert "zebracorp" not in task(Box(tmp_path / "copy", box.home, git=False)) and "zebracorp" in task(box)
    shutil.move(box.project, tmp_path / "moved")
    successor = Box(box.project, box.home)
    successor.remember("Another project")
    assert "zebracorp" not in task(successor) and not successor.json("recall", "zebracorp")["history"]
    moved = Box(tmp_path / "moved", box.home, git=False)
    assert "zebracorp" in task(moved) and moved.json("recall", "zebracorp")["history"]


@pytest.mark.parametrize("harm", [os.unlink, lambda path: path.write_bytes(b"not a database" * 999)])
def test_a_lost_database_of_sessions_comes_back_from_the_backup(box, harm):
    session(box)
    harm(box.private / "sessions.db")
    assert "zebracorp" in task(box)
