"""Concurrency and kill -9, for the tests to run briefly and the benchmark at length."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from hippo.cli.main import MODULES, hippo
from tests.support import assistant, bash, user


def crowd(box, processes, rounds):
    """Writers and hooks at once, on a store that does not exist yet. Returns (writes made, writes lost)."""

    def work(n):
        acknowledged = []
        for turn in range(rounds):
            text = f"Worker {n} holds ticket {n * 1000 + turn}"
            done = box.spawn("remember", text)
            assert done.returncode == 0, done.stderr
            acknowledged.append(text)
            box.prompt(f"who holds ticket {turn}?", f"s{n}")
            box.fail("make release", "Exit code 2\nerror: no rule", f"s{n}")
        return acknowledged

    with ThreadPoolExecutor(processes) as pool:
        written = {text for texts in pool.map(work, range(processes)) for text in texts}
    box.run("sleep")
    lost = len(written - set(box.texts())) + len(written) - box.json("failures")["totals"]["seen"]
    assert len(list(box.store.glob("memories/*.md"))) == len(written)
    return 2 * len(written), lost


def _forked(box, args, lifetime):
    """Run a command in a fork, which starts at once, so that the kill lands in hippo's work and not in imports.

    Returns (it was killed, it exited 0, seconds).
    """
    started, child = time.monotonic(), os.fork()
    if not child:
        status = 1
        try:
            os.setsid()
            status = box.run(*args, check=False).returncode
        finally:
            os._exit(status)
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        if time.monotonic() - started > lifetime:
            os.kill(child, signal.SIGKILL)  # its git is left to finish alone, as after a real kill
            ended = os.waitpid(child, 0)
            break
        time.sleep(0.0003)
    return os.WIFSIGNALED(ended[1]), ended[1] == 0, time.monotonic() - started


def kills(box, wanted, seed=1):
    """Kill remember, sleep, capture and a store's creation at random points, until `wanted` kills have landed.

    After each, `verify` and `doctor` must pass. Returns (kills by command, acknowledged writes, those lost).
    """
    for name in MODULES:
        hippo.get_command(None, name)
    rng, acknowledged, landed, usual = random.Random(seed), set(), {}, {}
    box.run("sleep")
    for n in range(100 * wanted):
        kind = ("remember", "sleep", "capture", "migration")[n % 4]
        if sum(landed.values()) >= wanted:
            break
        text = f"Ticket {n} belongs to shard {rng.randrange(10**6)}"
        path = box.append(
            f"s{n % 7}", user(text), bash(f"make shard{n}", "ok"), assistant("Noted. " * rng.randrange(400))
        )
        target = box
        if kind == "migration":
            shutil.rmtree(box.home.parent / "new", ignore_errors=True)
            target = type(box)(box.home.parent / f"new/{n}", box.home, git=False)
        args = {"sleep": ["sleep"], "capture": ["capture", path]}.get(kind, ["remember", text])
        killed, succeeded, seconds = _forked(target, args, rng.uniform(0, 1.2 * usual[kind]) if kind in usual else 60)
        assert killed or succeeded, f"{kind} failed after an earlier kill: {target.run(*args, check=False).stderr}"
        if killed:
            landed[kind] = landed.get(kind, 0) + 1
            for check in ("verify", "doctor"):
                target.run(check)
        else:
            usual[kind] = min(seconds, 1.5 * usual.get(kind, seconds))
        if kind == "migration":
            target.remember("It still takes writes")
        elif succeeded and kind == "remember":
            acknowledged.add(text)
    box.run("sleep")
    box.run("verify")
    assert json.loads(box.run("recall", "Ticket 1 shard", "--history", "--json").stdout)["history"]
    return landed, len(acknowledged), len(acknowledged - set(box.texts()))


def with_small_disk(box, kilobytes, *args):
    """A command that can grow no file past this size, which is how a full disk looks from inside."""
    program = (
        "import resource, signal, sys; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); "
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({kilobytes << 10},) * 2); "
        "sys.path[:0] = [sys.argv.pop(1)]; from hippo.entry import main; main()"
    )
    command = [sys.executable, "-B", "-c", program, os.path.dirname(os.path.dirname(__file__)), *map(str, args)]
    return subprocess.run(command, cwd=box.project, input=box.payload("x", prompt="hello"), capture_output=True)
