"""Speed, memory and size of capture, and the speed of search over many turns.

    python -m tests.benchmarks.history_speed DATA_FOLDER [MOST_TURNS]

The large histories are the real sessions of DATA_FOLDER/history, repeated under new ids, so a word is as common in
them as it really is. The queries are the short prompts of those sessions.
"""

import gzip
import json
import random
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from hippo.history.history_db import History
from hippo.history.search import search
from hippo.text.requests import is_acknowledgement
from hippo.upkeep.capture import capture, disk_use
from tests.benchmarks.corpus import as_continuation, projects, scratch_project, table, turns_of
from tests.support import ROOT

# Its own peak and that of its largest child, git. The two are added, although they do not come at the same time.
_MEASURED = """import resource, sys
from hippo.cli.boundary import run_command
assert run_command(sys.argv[1:]) == 0
print(sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)))"""
_UUID = re.compile(rb'("uuid": ?")')


def renamed(data, copy):
    return _UUID.sub(rb"\g<1>%d-" % copy, data)


def time_capture(title, write):
    with scratch_project() as ws:
        folder = Path(ws.project.root).parent / "transcripts"
        folder.mkdir()
        write(folder)
        raw = sum(path.stat().st_size for path in folder.iterdir())
        program = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{_MEASURED}"
        started = time.perf_counter()
        out = subprocess.check_output([sys.executable, "-c", program, "capture", folder], cwd=ws.project.root)
        seconds, peak = time.perf_counter() - started, int(out.split()[-1]) * (1 if sys.platform == "darwin" else 1024)
        used = disk_use(ws)
    shares = (f"{100 * used[part] / raw:.0f}%" for part in ("archive", "index"))
    return title, f"{raw / 1e6:.0f} MB", f"{raw / 1e6 / seconds:.0f} MB/s", f"{peak / 1e6:.0f} MB", *shares


def captures(paths):
    def apart(folder):
        for path in paths:
            (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))

    def as_one(folder):
        with (folder / "long.jsonl").open("wb") as file:
            for copy in range(7):
                file.writelines(renamed(as_continuation(path), copy) for path in paths)

    rows = [time_capture(f"{len(paths)} sessions", apart), time_capture("One transcript", as_one)]
    table(("Capture and index", "Raw", "Speed", "Peak memory", "Archive", "Index"), rows)


def lean_copy(turns):
    """Only the records that give turns, which is much quicker to take in than the whole session."""
    for n, turn in enumerate(turns):
        role = turn.role if turn.role != "tool" else "assistant"
        message = {"role": role, "content": f"{turn.text[:2000]}\n{turn.output[-200:] * turn.failed}"}
        yield json.dumps({"type": role, "uuid": f"{turn.id}.{n}", "timestamp": turn.time, "message": message}) + "\n"


def searches(paths, most):
    sessions = [turns_of(path) for path in paths]
    prompts = {turn.text for turns in sessions for turn in turns if turn.kind == "prompt"}
    asked = sorted(text for text in prompts if 2 <= len(text.split()) <= 15 and not is_acknowledgement(text))
    queries, copies = random.Random(0).sample(asked, 200), ["".join(lean_copy(turns)).encode() for turns in sessions]
    rows, held, made = [], 0, 0
    with scratch_project() as ws:
        for size in (size for size in (100_000, 1_000_000) if size <= most):
            while held < size:
                files = []
                for made in range(made, made + max(20, min(2_000, (size - held) // 90))):  # noqa: B020
                    files.append(Path(ws.project.root).parent / f"copy{made}.jsonl")
                    files[-1].write_bytes(renamed(copies[made % len(copies)], made))
                made += 1
                capture(ws, map(str, files))
                for file in files:
                    file.unlink()
                with History(ws.project.folder) as index:
                    held = index.meta["turns"]
            times = []
            for query in queries:
                started = time.perf_counter()
                search(ws, query)
                times.append(1000 * (time.perf_counter() - started))
            rows.append((f"{held:,}", f"{median(times):.0f} ms", f"{quantiles(times, n=20)[-1]:.0f} ms"))
    table(("Turns searched", "Median", "95th percentile"), rows)


def main(folder, most=1_000_000):
    paths = [path for found in projects(folder).values() for path in found]
    captures(paths)
    searches(paths, int(most))


if __name__ == "__main__":
    main(*sys.argv[1:])
