"""What the benchmarks of memories share: real sentences and prompts, and a scratch project to put memories in."""

import gzip
import json
import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from hippo.agents.claude_reader import ClaudeReader
from hippo.memories import Memory
from hippo.memories.consolidate import consolidate
from hippo.memories.remember import remember_all
from hippo.project import locate
from hippo.store.workspace import Workspace
from hippo.text import sentences


def projects(folder):
    """The transcripts of each project, oldest first."""
    found = sorted(path for path in (Path(folder) / "history").iterdir() if path.is_dir())
    return {path.name: sorted(path.glob("*.jsonl.gz")) for path in found}


def as_continuation(path):
    """A session's bytes, to be put after another's. A first prompt with no parent would read as a rewind."""
    return gzip.decompress(path.read_bytes()).replace(b'"parentUuid":null', b'"parentUuid":"earlier"')


def turns_of(path):
    reader = ClaudeReader()
    with gzip.open(path) as lines:
        return [turn for line in lines for turn in reader.turns(json.loads(line))]


def real_sentences(paths):
    replies = (turn.text for path in paths for turn in turns_of(path) if turn.kind == "reply")
    return sorted({sentence for text in replies for sentence in sentences(text) if 40 < len(sentence) < 200})


def filler(folder, rng):
    """The sentences of all the sessions, shuffled, to bring a store up to size."""
    found = real_sentences(path for paths in projects(folder).values() for path in paths)
    rng.shuffle(found)
    return found


def labelled(folder):
    """The lessons by name, and prompts with the names of the lessons that they call for."""
    files = (Path(folder) / "retrieval" / name for name in ("lessons.json", "prompts.json"))
    return [json.loads(path.read_text(encoding="utf-8")) for path in files]


@contextmanager
def scratch_project():
    with tempfile.TemporaryDirectory() as root:
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("CLAUDE", "CODEX", "XDG_"))}
        kept |= {"HOME": root, "HIPPO_HOME": f"{root}/.hippo", "HIPPO_WORKER": "0"}
        with mock.patch.dict(os.environ, kept, clear=True):
            subprocess.run(["git", "init", "-q", f"{root}/project"], check=True)
            ws = Workspace(locate(f"{root}/project"))
            try:
                yield ws
            finally:
                ws.close()


def fill(ws, texts):
    """Import texts and sleep on them. Returns the id of each."""
    ids = [written.memory.id for written in remember_all(ws, (Memory(text, "import") for text in texts))]
    consolidate(ws, ws.store)
    return ids


def table(heading, rows):
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print()


def share(part, whole):
    return f"{100 * part / whole:.1f}%"
