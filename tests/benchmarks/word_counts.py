"""Rebuild hippo/word_counts.txt from folders of gzipped Claude Code transcripts.

python -m tests.benchmarks.word_counts HISTORY
"""

import gzip
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from hippo.terms import terms
from hippo.transcripts.claude import ClaudeReader


def main(folder):
    messages = set()
    for path in sorted(Path(folder).glob("*/*.jsonl.gz")):
        reader = ClaudeReader()
        with gzip.open(path) as lines:
            turns = (turn for line in lines for turn in reader.turns(json.loads(line)))
            messages |= {turn.text for turn in turns if turn.role != "tool"}
    counts = Counter(term for text in messages for term in set(terms(text)) if term.isalpha() and len(term) < 16)
    by_count = defaultdict(list)
    for term, count in counts.items():
        if count > 2:
            by_count[int(float(f"{count:.2g}"))].append(term)
    lines = [f"{count} {' '.join(sorted(by_count[count]))} " for count in sorted(by_count, reverse=True)]
    Path("hippo/word_counts.txt").write_text("\n".join([str(len(messages)), *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
