"""How long each page of the dashboard takes at 10,000 memories.

python -m tests.benchmarks.dashboard DATA_FOLDER

The memories are sentences of real sessions, given seeded ages, kinds and standings. The history is the project with the
most sessions, whose prompts and failures are fired at the hooks. Pages are fetched from the real command.
"""

import gzip
import html
import os
import random
import re
import statistics
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from hippo.memories import Memory, memory_table
from hippo.memories.remember import remember_all
from tests.benchmarks.corpus import projects, real_sentences, scratch_project, table, turns_of
from tests.benchmarks.replay import HIPPO, fire

MEMORIES, DAYS, RUNS = 10_000, 50, 7


def fill(ws, folder):
    chance, sessions = random.Random(0), projects(folder)
    texts = chance.sample(real_sentences([path for paths in sessions.values() for path in paths]), MEMORIES + 100)
    for day in range(DAYS):
        with ws.store.write():
            ws.store.set("day", day)
        given = {"created": time.time() - (DAYS - day) * 86_400}
        drafts = [
            Memory(
                text, "import", kind=chance.choice(["note", "lesson"]), importance=chance.randint(2, 9) / 10, **given
            )
            for text in texts[day::DAYS]
        ]
        list(remember_all(ws, drafts))
    replayed = max(sessions.values(), key=len)
    for path in replayed:
        session = path.name.split("-", 1)[1].split(".")[0]
        transcript = Path.home() / f"{session}.jsonl"
        transcript.touch()
        for n, turn in enumerate(turns_of(path)):
            if turn.kind == "prompt" and not turn.sidechain:
                fire(ws.project, session, "UserPromptSubmit", prompt=turn.text, transcript_path=str(transcript))
            elif turn.kind == "command" and turn.failed:
                failure = {"tool_name": "Bash", "tool_input": {"command": turn.text}, "tool_use_id": str(n)}
                fire(ws.project, session, "PostToolUseFailure", error=turn.output, **failure)
        transcript.write_bytes(gzip.decompress(path.read_bytes()))
        fire(ws.project, session, "SessionEnd", reason="other", transcript_path=str(transcript))
    subprocess.run([HIPPO, "sleep"], cwd=ws.project.root, check=True, capture_output=True)
    return len(replayed)


def measure(link):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    with opener.open(link) as first_page:
        root = first_page.url.rpartition("/")[0]
    rows = []

    def page(name, path):
        times = []
        for _ in range(RUNS):
            start = time.perf_counter()
            with opener.open(root + path) as answer:
                body = answer.read()
            times.append(1000 * (time.perf_counter() - start))
        rows.append([name, f"{statistics.median(times):.0f}", f"{max(times):.0f}", f"{len(body) / 1000:.0f}"])
        return body.decode()

    def first(body, start):
        found = re.search(rf'href="/[\w-]+({re.escape(start)}[^"#]*)', body.partition("<main")[2])
        return html.unescape(found[1])

    page("Rules", "/rules")
    one = first(page("Memories", "/"), "/memory")
    page("Memories, weakest first, last page", "/?order=weakest&page=999")
    page("Search", "/?q=session+tests+fail")
    page("Muse", "/?q=session+tests+fail&mode=muse")
    page("One memory", one)
    page("Map, inside the largest topic", first(page("Map", "/map"), "/map?topic"))
    page("Map, around one memory", one.replace("/memory?id", "/map?around"))
    page("Timeline", "/timeline")
    page("Standing", "/standing")
    page("History", "/history")
    page("Conversation", first(page("History search", "/history?q=the+tests+fail"), "/conversation"))
    page("Journal", "/journal")
    page("Review", "/review")
    page("Failures", "/failures")
    page("Context", "/context")
    return rows


def main(folder):
    with scratch_project() as ws:
        os.environ["HIPPO_PYTHON"] = sys.executable
        sessions = fill(ws, folder)
        print(
            f"{memory_table.counts(ws.store)['live']:,} live memories and {sessions} sessions; {RUNS} requests a page\n"
        )
        command = [HIPPO, "dashboard", "--no-open"]
        with subprocess.Popen(command, cwd=ws.project.root, stdout=subprocess.PIPE, text=True) as server:
            try:
                rows = measure(server.stdout.readline().strip())
            finally:
                server.terminate()
    table(["Page", "Median, ms", "Slowest, ms", "Size, kB"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
