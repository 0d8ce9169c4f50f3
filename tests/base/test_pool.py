"""The pool of processes, started as a hook's script would start it: with no guard around the script."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hippo.base import pool
from tests.support import ROOT

SCRIPT = """import os, sys, time
sys.path[:0] = [{root!r}, {folder!r}]
print("ran", flush=True)
from hippo.base import pool
import work
pool.cores = lambda: 2
with pool.Pool(10**9) as processes:
    [(pid, niceness)] = processes.start(work.about_me, None)
    print(pid, pid != os.getpid(), niceness > os.nice(0) or niceness == 19, flush=True)
    sys.stdin.read()
"""
WORK = "import os\ndef about_me(_):\n    yield os.getpid(), os.nice(0)\n"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it asks for the niceness")


def started(tmp_path, *flags):
    (tmp_path / "work.py").write_text(WORK)
    (tmp_path / "script.py").write_text(SCRIPT.format(root=str(ROOT), folder=str(tmp_path)))
    (clone := tmp_path / "clone").mkdir()
    (clone / "signal.py").write_text("open(__file__ + '.ran', 'w')")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, *flags, tmp_path / "script.py"], cwd=clone, text=True, **pipes)


@posix_only
@pytest.mark.parametrize("flags", [(), ("-I", "-S")])
def test_another_process_works_at_low_priority_and_runs_neither_the_script_nor_the_projects_files(tmp_path, flags):
    out = started(tmp_path, *flags).communicate("", timeout=60)[0].split()
    assert out[:1] + out[2:] == ["ran", "True", "True"]
    assert not (tmp_path / "clone/signal.py.ran").exists()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_its_processes_end_when_the_caller_is_killed(tmp_path):
    with started(tmp_path) as caller:
        caller.stdout.readline()
        pid = int(caller.stdout.readline().split()[0])
        caller.kill()
    deadline = time.monotonic() + 20
    while is_running(pid) and time.monotonic() < deadline:
        time.sleep(0.05)
    if is_running(pid):
        os.kill(pid, 9)
        pytest.fail("it was left behind")


def test_a_large_machine_keeps_a_core_free():
    assert [pool.processes_for(cores) for cores in (1, 2, 4, 8, 64)] == [0, 2, 2, 6, 6]


def own_pid(_):
    yield os.getpid()


@posix_only
def test_ctrl_c_does_not_reach_a_process_that_is_still_starting(monkeypatch, capfd):
    monkeypatch.setattr(pool, "cores", lambda: 2)
    with pool.Pool(10**9) as processes:
        results = processes.start(own_pid, None)
        for child in multiprocessing.active_children():
            time.sleep(0.03)
            os.kill(child.pid, signal.SIGINT)
        assert list(results) != [os.getpid()]
    assert "Traceback" not in capfd.readouterr().err
