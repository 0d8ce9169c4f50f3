"""What real sessions would have been told, from what hippo learned in the same project's earlier sessions.

python -m tests.benchmarks.replay DATA_FOLDER [--show]

The start and prompt hooks are fired in process, and each session ends with a sleep. `--show` prints every match.
A project whose CLAUDE.md is among the data is replayed again with that imported first.
"""

import gzip
import os
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path

from hippo.hooks.runner import respond
from hippo.memories import memory_table
from hippo.store import events
from hippo.store.workspace import Workspace
from hippo.text import clip
from hippo.upkeep.sleep import sleep
from tests.benchmarks.corpus import projects, scratch_project, table, turns_of

HIPPO = Path(__file__).resolve().parents[2] / "bin/hippo"
MATCHES = "matches the prompt"


def fire(project, session, event, **fields):
    ws = Workspace(project, session)
    try:
        respond(ws, event, fields, "plugin", "")
    finally:
        ws.close()


def replay(paths, show, guide=None):
    """A count for each session, and the live memories at the end."""
    counts = []
    with scratch_project() as ws:
        os.environ.update(HIPPO_ARCHIVE="0", HIPPO_PYTHON=sys.executable)
        if guide:
            subprocess.run([HIPPO, "import", "--claude", guide], cwd=ws.project.root, check=True, capture_output=True)
        for path in paths:
            session, count = path.name.split("-", 1)[1].split(".")[0], Counter()
            transcript = os.path.join(os.environ["HOME"], f"{session}.jsonl")
            fire(ws.project, session, "SessionStart", source="startup", transcript_path=transcript)
            for turn in turns_of(path):
                if turn.kind == "prompt" and not turn.sidechain:
                    before = events.latest(ws.store, 1, "injected", session)
                    fire(ws.project, session, "UserPromptSubmit", prompt=turn.text)
                    after = events.latest(ws.store, 1, "injected", session)
                    spoke = after != before and after[0]["why"] == MATCHES
                    count.update(prompts=1, spoken_to=spoke)
                    if spoke and show:
                        told = memory_table.by_ids(ws.store, after[0]["ids"])
                        print(f"> {clip(turn.text, 200)}", *(f"    {clip(m.text, 220)}" for m in told), sep="\n")
            for event in events.latest(ws.store, -1, "injected", session):
                count.update(all=event["characters"], matches=event["characters"] * (event["why"] == MATCHES))
            with open(transcript, "ab") as file:
                file.write(gzip.decompress(path.read_bytes()))
            fire(ws.project, session, "SessionEnd", reason="other")
            sleeper = Workspace(ws.project)
            sleep(sleeper)
            sleeper.close()
            counts.append(count)
        return counts, memory_table.counts(ws.store).get("live", 0)


def main(folder, *flags):
    rows = []
    runs = [(name, paths, None) for name, paths in projects(folder).items()]
    for name, paths, _ in list(runs):
        guides = Path(folder).resolve().glob(f"imports/markdown/{name}.CLAUDE.md*")
        runs += [(f"{name}, with its CLAUDE.md", paths, guide) for guide in guides]
    for name, paths, guide in runs:
        counts, learned = replay(paths, "--show" in flags, guide)
        total, sizes = sum(counts, Counter()), [count["all"] for count in counts]
        figures = (statistics.mean(sizes), statistics.median(sizes), max(sizes), total["matches"] / len(counts))
        spoken = f"{total['spoken_to']} of {total['prompts']:,}"
        rows.append([name, len(counts), learned, spoken, *(f"{figure:,.0f}" for figure in figures)])
    heading = ["Project", "Sessions", "Memories", "Prompts given a match"]
    table([*heading, "Characters a session", "Median", "Most", "Of the mean, matches"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
