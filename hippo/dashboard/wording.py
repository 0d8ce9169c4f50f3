"""The templates' filters."""

from __future__ import annotations

import shlex
import time
from collections.abc import Callable
from datetime import date

from hippo.checks.check import PARTS
from hippo.dashboard import markup
from hippo.history.excerpts import excerpt
from hippo.memories.memory_lines import marks
from hippo.text import clip, count, short_id, shorten, word_count
from hippo.text.dates import parse_moment
from hippo.text.distrust import looks_injected

_MOST_LINES = 6
_SOURCES = {
    "user": "you",
    "agent": "the agent",
    "import": "an import",
    "notes": "Claude Code’s notes",
    "transcript": "your corrections",
    "failure": "a fixed failure",
    "git": "a commit",
    "summary": "a compaction summary",
}
_CAUSES = {
    "pinned": "pinned memories",
    "recent": "recent memories",
    "identity": "working identity",
    "pointer": "pointer to unfinished work",
    "hand-over": "hand-over after a compaction",
}


def _local(moment: float | str) -> time.struct_time:
    return time.localtime(min(1e11, max(0.0, parse_moment(moment) if isinstance(moment, str) else moment)))


def short_day(day: date) -> str:
    return f"{day.day} {day:%b}"


def long_day(moment: float | str) -> str:
    day = date(*_local(moment)[:3])
    return f"{short_day(day)} {day.year}"


def opening(text: str, words: int) -> str:
    """The text as it is if it is short. Otherwise its first lines, each shortened."""
    lines = text.splitlines()
    if word_count(text) <= words and len(text) <= 20 * words and len(lines) <= _MOST_LINES:
        return text
    shown = lines[:_MOST_LINES]
    kept = []
    for line in shown:
        indent = line[: len(line) - len(line.lstrip())]
        kept.append(indent + shorten(line, max(8, words // len(shown))))
    if len(lines) > len(shown):
        kept.append(f"… {count(len(lines) - len(shown), 'more line')}")
    return "\n".join(kept)


FILTERS: dict[str, Callable[..., object]] = {
    "literal": markup.literal,
    "inline": markup.inline,
    "markdown": markup.markdown,
    "opening": opening,
    "check_part": lambda part: PARTS.get(part, part),
    "quoted": shlex.quote,
    "short_id": short_id,
    "clip": clip,
    "shorten": shorten,
    "excerpt": excerpt,
    "marks": marks,
    "looks_injected": looks_injected,
    "counted": count,
    "day": long_day,
    "clock": lambda moment: time.strftime("%H:%M", _local(moment)),
    "number": lambda number: f"{round(number):,}",
    "percent": lambda share: f"{100 * share:.0f}%",
    "at": lambda share: f"{100 * share:.2f}%",
    "decimal": lambda number: f"{number:.2f}",
    "cause": lambda why: _CAUSES.get(why, why),
    "origin": lambda source: _SOURCES.get(source, source),
}
