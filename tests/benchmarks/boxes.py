"""What the benchmarks of whole processes share: a scratch project, real sessions, and measuring a child."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from tests.support import HOOKS, ROOT, Box

# A child's peak memory starts from its parent's, so a small Python in between starts it and reports.
_REPORTER = """import os, sys
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ)
print(os.wait4(child, 0)[2].ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10), file=sys.stderr)"""


@contextmanager
def box_in(root, worker=False):
    (root / "home").mkdir(parents=True, exist_ok=True)
    env = {k: v for k, v in os.environ.items() if not k.startswith(("HIPPO", "CLAUDE", "CODEX", "XDG_"))}
    env |= {"HOME": str(root / "home"), "HIPPO_PYTHON": sys.executable, "HIPPO_WORKER": str(int(worker))}
    with mock.patch.dict(os.environ, env, clear=True):
        yield Box(root / "project", root / "home")


@contextmanager
def scratch_box(worker=False):
    with tempfile.TemporaryDirectory() as folder, box_in(Path(folder).resolve(), worker) as box:
        yield box


def session_in(path):
    with gzip.open(path) as lines:
        return path.name.split("-", 1)[1].split(".")[0], [json.loads(line) for line in lines]


def hook_command(event):
    return ["sh", "-c", HOOKS[event][0]["hooks"][0]["command"]]


def cli_command(*args):
    return ["sh", str(ROOT / "bin/hippo"), *map(str, args)]


def measured(box, command, stdin=b""):
    """(seconds, peak megabytes, the finished process)"""
    env, started = os.environ | {"CLAUDE_PLUGIN_ROOT": str(ROOT)}, time.perf_counter()
    wrapped = [sys.executable, "-I", "-S", "-c", _REPORTER, *command]
    done = subprocess.run(wrapped, input=stdin, cwd=box.project, env=env, capture_output=True, check=True)
    return time.perf_counter() - started, float(done.stderr.split()[-1]), done


def import_texts(box, texts):
    notes = box.home / "notes.jsonl"
    notes.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    box.run("import", notes)
