"""Time and memory on large input: sleep, a transcript never seen before, and input at ten times its usual size.

python -m tests.benchmarks.scale DATA_FOLDER
"""

import itertools
import json
import random
import sys
import time

from hippo.base import limits
from hippo.secrets import mask
from hippo.secrets.rules import RULES
from tests.benchmarks.boxes import cli_command, hook_command, import_texts, measured, scratch_box
from tests.benchmarks.corpus import as_continuation, projects, real_sentences, table
from tests.support import user

GOAL = "Move the invoice exporter from CSV to Parquet"


def row(name, result):
    return [name, f"{result[0]:.2f}", f"{result[1]:.0f}"]


def hook(box, event, **fields):
    return measured(box, hook_command(event), box.payload(event, **fields))


def sleeps(sentences):
    rng = random.Random(1)
    with scratch_box() as box:
        import_texts(box, (" ".join(rng.sample(sentences, 2)) for _ in range(10_000)))
        yield row("`sleep`, 10,000 new memories", measured(box, cli_command("sleep")))
        yield row("`sleep`, nothing new", measured(box, cli_command("sleep")))


def transcripts(paths):
    for megabytes in (10, 100):
        with scratch_box() as box:
            path = box.append("s1", user(GOAL))
            with path.open("ab") as file:
                for source in itertools.takewhile(lambda _, m=megabytes: file.tell() < m << 20, itertools.cycle(paths)):
                    file.write(as_continuation(source))
            yield row(f"PreCompact, {megabytes} MB never seen", hook(box, "PreCompact", trigger="auto"))
            assert GOAL in box.fire("SessionStart", source="compact")
            box.append("s1", user("now add a progress bar"))
            yield row("the same, one record later", hook(box, "PreCompact", trigger="auto"))


def inputs(sentences):
    prose = " ".join(sentences * 20)
    with scratch_box() as box:
        import_texts(box, sentences[:1000])
        for size in (10_000, 100_000, 1_000_000, limits.HOOK_INPUT_BYTES + 1):
            name = "past the limit" if size > limits.HOOK_INPUT_BYTES else f"{size:,} characters"
            yield row(f"A prompt, {name}", hook(box, "UserPromptSubmit", prompt=prose[:size]))
        for size in (2000, 20_000, 2_000_000):
            name = "past the limit" if size > limits.MEMORY_CHARACTERS else f"{size:,} characters"
            yield row(f"`remember`, {name}", measured(box, cli_command("remember", "-"), prose[:size].encode()))
    for size in (1000, 10_000):
        with scratch_box() as box:
            lines = (
                json.dumps({"text": f"{sentence} ({n})"})
                for n, sentence in zip(range(size), itertools.cycle(sentences))
            )
            (box.home / "in.jsonl").write_text("\n".join(lines))
            yield row(f"`import`, {size:,} memories", measured(box, cli_command("import", box.home / "in.jsonl")))


def masking():
    """The slowest of the texts that keep starting a secret and never finish one."""
    openings = [hint + tail for hints, _ in RULES.values() for hint in hints for tail in ("", "=", "a:", ' "', "@")]
    openings += ["eyJ", "SG.a", "AKIA", "-----BEGIN PRIVATE KEY", "curl -u ", "://a:@", "--token ", "Bearer "]
    for size in (100_000, 1_000_000):
        slowest = 0
        for opening in openings:
            text, started = opening * (size // len(opening)), time.process_time()
            mask(text)
            slowest = max(slowest, time.process_time() - started)
        yield [f"Masking {size:,} characters of near-secrets", f"{slowest:.2f}", ""]


def main(folder):
    paths = [path for project in projects(folder).values() for path in project]
    sentences = real_sentences(paths)
    table(["Work", "Seconds", "Peak MB"], [*sleeps(sentences), *transcripts(paths), *inputs(sentences), *masking()])


if __name__ == "__main__":
    main(*sys.argv[1:])
