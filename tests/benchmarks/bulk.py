"""Bulk work beside an older release: the first sleep, the first push, forgetting a session and `checkpoint show`.

    python -m tests.benchmarks.bulk DATA_FOLDER [OLDER [SESSIONS]]

OLDER is a folder that holds the older release, or a commit of this repository. The sessions are the real ones of
DATA_FOLDER/history, repeated under new ids and dates if there are too few. They are abridged, so each is brought to
four times its size: where a tool's result was cut, it gets text from the files that the sessions read, and the record
gets the second copy of it that Claude Code writes. CPU counts every child. Memory is the peak of all the processes
together (their proportional set sizes), so it needs Linux.
"""

import gzip
import hashlib
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import uuid
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hippo.secrets import findings
from tests.benchmarks.boxes import box_in
from tests.benchmarks.corpus import projects, table
from tests.support import ROOT

_OLDER = "99ba2e5"  # 0.2.0
_TIMES_THE_SIZE = 4
_CUT = "[abridged]"
_YEAR = re.compile(rb'"timestamp": ?"(\d{4})')
_ID = re.compile(rb'"([0-9a-f]{8})(-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12})"')


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def results_in(record):
    content = record.get("message", {}).get("content") if record.get("type") == "user" else None
    blocks = content if isinstance(content, list) else []
    return [block for block in blocks if block.get("type") == "tool_result" and isinstance(block.get("content"), str)]


def records_in(data):
    return [json.loads(line) for line in data.splitlines()]


def file_bodies(paths):
    """The numbered listings among the tools' results, but for those that would hold every session back from a push."""
    records = (record for path in paths for record in records_in(gzip.decompress(path.read_bytes())))
    texts = (block["content"] for record in records for block in results_in(record))
    listings = {text.replace(_CUT, "") for text in texts if "→" in text[:12]}
    return sorted(text for text in listings if not findings(text))


def padded(data, bodies, rng, folder):
    records = records_in(data)
    cut = [(record, block) for record in records for block in results_in(record) if _CUT in block["content"]]
    for record, block in cut:
        wanted = len(data) * (_TIMES_THE_SIZE - 1) // len(cut) // 2
        pieces = []
        while wanted > 0:
            pieces.append(rng.choice(bodies))
            wanted -= len(pieces[-1].encode())
        block["content"] = block["content"].replace(_CUT, "\n".join(pieces), 1)
        if not isinstance(record.get("toolUseResult"), dict):
            record["toolUseResult"] = {}
        record["toolUseResult"]["stdout"] = block["content"]
    launched = next((record["cwd"] for record in records if "cwd" in record), folder)
    text = "".join(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in records)
    return text.replace(json.dumps(launched)[1:-1], folder).encode("utf-8", "replace")


def renamed(data, copy):
    return _ID.sub(lambda found: b'"%08x%b"' % (int(found[1], 16) ^ copy, found[2]), data)


def a_year_earlier(data, times):
    """A record without an id is known by its time, so a copy at the same time would read as a fork."""
    return _YEAR.sub(lambda found: b'"timestamp":"%d' % (int(found[1]) - times), data)


def write_sessions(folder, box, count):
    """Into the box's folder of transcripts, the first as the oldest. Returns their paths."""
    paths = [path for found in projects(folder).values() for path in found]
    rng = random.Random(0)
    rng.shuffle(paths)
    bodies = file_bodies(paths)
    box.transcripts.mkdir(parents=True)
    written = []
    for n in range(count):
        data = renamed(gzip.decompress(paths[n % len(paths)].read_bytes()), n // len(paths))
        data = a_year_earlier(data, n // len(paths))
        written.append(box.transcript(uuid.UUID(int=rng.getrandbits(128))))
        written[-1].write_bytes(padded(data, bodies, rng, str(box.project)))
        os.utime(written[-1], (time.time() - (count - n) * 3600,) * 2)
    return written


def megabytes_of(pid):
    """Of a process and all below it."""
    total = 0
    with suppress(OSError, TypeError):
        total += int(re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) / 1024
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(map(megabytes_of, children.read_text().split()))
    return total


def cost_of(release, box, *args):
    started = time.perf_counter()
    command = ["sh", str(release / "bin/hippo"), *map(str, args)]
    peak = 0
    with (
        subprocess.Popen(command, cwd=box.project, stdout=subprocess.DEVNULL) as process,
        ThreadPoolExecutor() as aside,
    ):
        ending = aside.submit(lambda: (os.wait4(process.pid, 0), time.perf_counter()))
        while not ending.done():
            peak = max(peak, megabytes_of(process.pid))
            time.sleep(0.2)
    (_, status, usage), ended = ending.result()
    assert status == 0 or args[0] == "push", args  # a push that holds a session back says so by its status
    return Cost(ended - started, usage.ru_utime + usage.ru_stime, peak)


def floor_of(paths):
    """CPU seconds to read the bytes, hash them as the archive and git do, and compress them."""
    started = time.process_time()
    for path in paths:
        data = path.read_bytes()
        hashlib.sha256(data).digest()
        hashlib.sha1(data).digest()
        zlib.compress(data, 1)
    return time.process_time() - started


def long_session(box, paths, name, times):
    """These sessions as one, so many times over. A first prompt with no parent would read as a rewind."""
    data = b"".join(path.read_bytes() for path in paths).replace(b'"parentUuid":null', b'"parentUuid":"earlier"')
    with box.transcript(name).open("wb") as file:
        file.writelines(renamed(data, times << 8 | copy) for copy in range(times))
    return box.transcript(name)


def costs_of(release, root, folder, count):
    """(the cost of each piece of work, the floor, the megabytes of transcripts)"""
    with box_in(root) as box:
        paths = write_sessions(folder, box, count)
        remote = root / "remote"
        box.git("init", "-q", "--bare", remote)
        cost_of(release, box, "status")  # the launcher finds its Python, and the modules are compiled
        usual = sorted(paths, key=lambda path: path.stat().st_size)[count // 2]
        costs = {
            "First sleep": cost_of(release, box, "sleep"),
            "First push": cost_of(release, box, "push", remote),
            "Forget one session": cost_of(release, box, "forget", "--session", usual.stem),
        }
        return costs, floor_of(paths), sum(path.stat().st_size for path in paths) / 1e6


def checkpoint_costs(release, root, folder):
    costs = {}
    with box_in(root) as box:
        paths = write_sessions(folder, box, 5)
        long = [long_session(box, paths, uuid.UUID(int=times), times) for times in (1, 10)]
        cost_of(release, box, "sleep")
        for path in long:
            title = f"`checkpoint show`, {path.stat().st_size / 1e6:.0f} MB"
            costs[title] = cost_of(release, box, "checkpoint", "show", "--session", path.stem)
    return costs


def unpacked(older, root):
    if os.path.isdir(older):
        return Path(older).resolve()
    root.mkdir()
    packed = subprocess.run(["git", "archive", older], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x"], cwd=root, input=packed, check=True)
    return root


def compared(old, new):
    return (
        f"{old.wall:.1f} → {new.wall:.1f} s ({new.wall / old.wall:.2f})",
        f"{old.cpu:.1f} → {new.cpu:.1f} s ({new.cpu / old.cpu:.2f})",
        f"{old.megabytes:.0f} → {new.megabytes:.0f} MB",
    )


def main(folder, older=_OLDER, count=600):
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        release = unpacked(older, root / "release")
        old, _, _ = costs_of(release, root / "old", folder, int(count))
        new, floor, megabytes = costs_of(ROOT, root / "new", folder, int(count))
        old |= checkpoint_costs(release, root / "old-long", folder)
        new |= checkpoint_costs(ROOT, root / "new-long", folder)
    heading = (f"{count} sessions, {megabytes:.0f} MB", "Wall, older → now", "CPU", "Peak memory")
    table(heading, [(name, *compared(before, now)) for (name, now), before in zip(new.items(), old.values())])
    print(f"Reading, hashing and compressing the same bytes takes {floor:.1f} s of CPU.")
    print(f"The first sleep takes {new['First sleep'].cpu / floor:.1f} times that.")


if __name__ == "__main__":
    main(*sys.argv[1:])
