"""Crowds, kills, a full disk and a clock that jumps."""

import sqlite3
import time
from contextlib import closing

import pytest

from hippo.hooks import runner
from hippo.store.workspace import Workspace
from tests import faults


def test_32_processes_at_once_lose_no_write(box):
    assert faults.crowd(box, 32, 1) == (64, 0)


def test_a_write_locks_both_databases_in_the_process_that_made_them(ws):
    other = sqlite3.connect(ws.store.sessions_path, timeout=0)
    with closing(other), ws.store.write(), pytest.raises(sqlite3.OperationalError, match="locked"):
        other.execute("BEGIN IMMEDIATE")


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_kill_at_any_point_loses_no_acknowledged_write(box):
    landed, acknowledged, lost = faults.kills(box, 24)
    assert sum(landed.values()) == 24 and acknowledged and not lost


@pytest.mark.parametrize("kilobytes", [0, 33, 48])
def test_a_full_disk_is_named_and_loses_nothing(box, kilobytes):
    box.remember("Never push to main", "--pin")
    done = faults.with_small_disk(box, kilobytes, "remember", " ".join(f"word{n}" for n in range(2000)))
    assert done.returncode == 1 and b"disk" in done.stderr and b"bug" not in done.stderr
    hook = faults.with_small_disk(box, kilobytes, "--hook", "UserPromptSubmit")
    assert (hook.returncode, hook.stderr) == (0, b"")
    assert box.texts() == ["Never push to main"] and not list(box.store.glob("*damaged*"))


def test_a_clock_that_jumps_ages_nothing(box, ws, monkeypatch):
    name, now = box.remember("Releases are cut on Tuesdays", "--importance", 0), time.time()
    ws.session = "s1"
    for years in (0, 10, -20, 0):
        monkeypatch.setattr(Workspace, "now", now + years * 365 * 86400)
        runner.respond(ws, "UserPromptSubmit", {"prompt": "hello"}, "plugin", "")
        box.run("sleep")
    shown = box.json("show", name)
    assert shown["status"] == "live" and 0.9 < shown["strength"] < 1 and box.errors() == ""
