"""The first prompt, `journal` and `why` in a project of 3,000 sessions and 20,000 commits.

python -m tests.benchmarks.journal DATA_FOLDER
"""

import os
import statistics
import subprocess
import sys
import time
import uuid
from pathlib import Path

from hippo.journal import journal_table
from hippo.journal.entries import keep
from hippo.project import locate
from hippo.store.workspace import Workspace
from tests.benchmarks.boxes import cli_command, hook_command, scratch_box
from tests.benchmarks.corpus import table
from tests.benchmarks.latency import BARE
from tests.support import ROOT

SESSIONS = 3000
COMMITS = 20_000
RUNS = 21
PLUGIN = {"CLAUDE_PLUGIN_ROOT": str(ROOT)}


def make_commits(box, entries):
    """Each changes one line of one of 200 files. The first line of each file is never changed again."""
    files = {f"src/{n}.py": [f"line {at}\n" for at in range(40)] for n in range(200)}
    stream = []
    start = int(time.time()) - 60 * COMMITS
    for n in range(COMMITS):
        path = f"src/{n % 200}.py"
        files[path][1 + n // 200 % 39] = f"changed by {n}\n"
        entry = entries[n % len(entries)]
        message = f"{entry['goal'][:60]}\n\n{entry['outcome'][:200]}".encode()
        body = "".join(files[path]).encode()
        stream.append(b"commit refs/heads/main\ncommitter a <a@example.invalid> %d +0000\n" % (start + 60 * n))
        stream.append(b"data %d\n%s\nM 644 inline %s\n" % (len(message), message, path.encode()))
        stream.append(b"data %d\n%s\n" % (len(body), body))
    subprocess.run(["git", "fast-import", "--quiet"], input=b"".join(stream), cwd=box.project, check=True)
    box.git("reset", "-q", "--hard")


def fill(box, folder):
    """The real sessions, and copies of their entries up to the number."""
    box.run("capture", *sorted(Path(folder, "history").resolve().glob("*/*.gz")))
    ws = Workspace(locate(str(box.project)))
    entries = journal_table.latest(ws.store, -1)
    with ws.store.write():
        for n in range(SESSIONS - len(entries)):
            name = str(uuid.uuid4())
            keep(ws.store, name, entries[n % len(entries)] | {"session": name})
    ws.close()
    make_commits(box, entries)
    box.run("sleep")
    return entries


def seconds(box, command, stdin=b"", env=None):
    started = time.perf_counter()
    subprocess.run(command, input=stdin, env=os.environ | (env or {}), cwd=box.project, capture_output=True, check=True)
    return time.perf_counter() - started


def prompts(box, requests):
    """The median cost of a first and of a later prompt, in bare Python starts."""
    first = []
    later = []
    for request in requests:
        session = str(uuid.uuid4())
        box.fire("SessionStart", session, source="startup")
        for costs in (first, later):
            bare = seconds(box, *BARE)
            payload = box.payload("UserPromptSubmit", session, prompt=request)
            costs.append(seconds(box, hook_command("UserPromptSubmit"), payload, PLUGIN) / bare)
    return [f"{statistics.median(costs):.2f}×" for costs in (first, later)]


def main(folder):
    with scratch_box() as box:
        entries = fill(box, folder)
        real = [entry["asked"] for entry in entries if entry["asked"]][:: len(entries) // RUNS]
        rows = [["Real first requests", *prompts(box, real)], ['"continue"', *prompts(box, ["continue"] * RUNS)]]
        table(["Prompt hook", "First prompt", "Second prompt"], rows)
        commands = (
            ["journal"],
            ["journal", "--open"],
            ["why", "src/7.py"],
            ["why", "src/7.py:1"],
            ["why", "src/7.py:9"],
        )
        times = [statistics.median(seconds(box, cli_command(*words)) for _ in range(5)) for words in commands]
        table(["Command", "Seconds"], [[" ".join(words), f"{taken:.2f}"] for words, taken in zip(commands, times)])


if __name__ == "__main__":
    main(*sys.argv[1:])
