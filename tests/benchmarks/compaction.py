"""What the agent still has after each real compaction: with the summary alone, and with the hand-over.

    python -m tests.benchmarks.compaction DATA_FOLDER

The facts are found by patterns of this file's own, not by hippo's readers. The tests are by substring, so a paraphrase
counts as lost. The summary keeps a prompt if it quotes any six words of it; hippo only if it has all of it (up to 25
words) or its first 15 words.
"""

import re
import sys
from collections import defaultdict
from statistics import median

from tests.benchmarks.boxes import scratch_box, session_in
from tests.benchmarks.corpus import projects, table
from tests.benchmarks.records import SHELLS, blocks, prompts, text_of, tool_calls

TEST = re.compile(r"\b(go test|mise run test|pytest|mix test|cargo test|(npm|pnpm|bun)( run)? test|vitest)")


def words(text):
    return re.findall(r"\w+", text.lower())


def facts(before, stretch):
    """(kind, text) of everything worth having after this compaction."""
    earlier = {p for p in prompts(before) if len(words(p)) >= 4}
    found = {("prompt before an earlier compaction", p) for p in earlier}
    found |= {("prompt of this stretch", p) for p in prompts(stretch) if len(words(p)) >= 4 and p not in earlier}
    last_test = None
    for _, tool, given, failed, output in tool_calls(before + stretch):
        command = given.get("command", "") if tool in SHELLS else ""
        if failed and (said := re.search(r"(?s)the user said:\s*(?!\s|The user wants)(.+?)(\n\nNote:|$)", output)):
            found.add(("reason given with a refusal", said[1]))
        if tool in ("Edit", "Write", "MultiEdit") and not failed:
            found.add(("edited file", re.split(r"[\\/]", given["file_path"])[-1]))
        if "git commit" in command:
            found |= {("commit", sha) for sha in re.findall(r"(?m)^\[\S+ ([0-9a-f]{7})", output)}
        elif not failed and "<<" not in command and (test := TEST.search(command)):
            last_test = re.split(r" 2>&1| \| |&&|;|\n", command[test.start() :])[0]
    branch = next((r["gitBranch"] for r in reversed(stretch) if r.get("gitBranch")), "main")
    found |= {("feature branch", branch)} if branch not in ("main", "master", "HEAD") else set()
    return found | ({("last test command", last_test)} if last_test else set())


def holds(text, fact, any_run=False):
    haystack, need = " ".join(words(text)), words(fact)
    runs = (
        [need[i : i + 6] for i in range(max(1, len(need) - 5))] if any_run else [need if len(need) <= 25 else need[:15]]
    )
    return any(" ".join(run) in haystack for run in runs)


def replay(session, records):
    """(the summary, the hand-over, the facts) of each compaction."""
    written, seen = 0, set()
    with scratch_box() as box:
        for end in (at for at, record in enumerate(records) if record.get("isCompactSummary")):
            nearby = range(end - 1, max(written, end - 6), -1)
            cut = next((at for at in nearby if records[at].get("subtype") == "compact_boundary"), end)
            if cut - written >= 20 and records[end]["uuid"] not in seen:
                seen.add(records[end]["uuid"])
                summary = text_of(blocks(records[end]))
                box.append(session, records[written:cut])
                yield summary, box.compact(session, summary), facts(records[:written], records[written:cut])
                written = cut


def main(folder):
    tally, sizes = defaultdict(list), []
    for path in (path for project in projects(folder).values() for path in project):
        for summary, block, found in replay(*session_in(path)):
            sizes.append(len(block))
            for kind, fact in found:
                alone = holds(summary, fact, any_run=kind.startswith(("prompt", "reason")))
                tally[kind].append((alone, alone or holds(block, fact)))
    rows = [[kind, len(kept), *(f"{sum(c) / len(c):.0%}" for c in zip(*kept))] for kind, kept in sorted(tally.items())]
    table(["Kept after a compaction", "Count", "Summary alone", "With hippo"], rows)
    print(f"{len(sizes)} compactions; median hand-over {median(sizes):,.0f} characters, longest {max(sizes):,}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
