"""What sleeps have done since a session last heard of it, as one sentence, and what they learned."""

from __future__ import annotations

from hippo.base.lean import dumps, loads
from hippo.text import clip, count, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories import Memory

# what was done: (verb, singular, plural). Archiving happens every time, so it is not reported.
_REPORTED = {
    "restored": ("restored", "memory from the backup", "memories from the backup"),
    "fixes": ("learned", "fix", "fixes"),
    "notes": ("imported", "of Claude Code's notes", "of Claude Code's notes"),
    "commits": ("learned from", "commit", "commits"),
    "synced": ("read", "changed mirror", "changed mirrors"),
    "merged": ("merged", "repeat", "repeats"),
    "faded": ("let", "weak memory go dormant", "weak memories go dormant"),
    "evicted": ("let", "memory over the cap go dormant", "memories over the cap go dormant"),
    "expired": ("erased", "session older than `archive_days`", "sessions older than `archive_days`"),
    "conflicts": ("found", "conflict (`hippo conflicts`)", "conflicts (`hippo conflicts`)"),
    "stale": ("found", "memory whose file is gone (`hippo review`)", "memories whose files are gone (`hippo review`)"),
}
_QUOTED = 3
_WORDS_QUOTED = 20


def _counts(report: str) -> dict[str, int]:
    try:
        return {name: int(number) for name, number in loads(report).items() if name in _REPORTED}
    except (ValueError, TypeError, AttributeError, OverflowError):
        return {}


def added(report: str, done: dict[str, int]) -> str:
    """The stored report with one more sleep's counts in it; empty if there is nothing to report."""
    before = _counts(report)
    total = {name: number for name in _REPORTED if (number := before.get(name, 0) + done.get(name, 0))}
    return dumps(total) if total else ""


def phrases(done: dict[str, int]) -> list[str]:
    return [f"{verb} {count(done[name], *nouns)}" for name, (verb, *nouns) in _REPORTED.items() if done.get(name)]


def sentence(report: str) -> str:
    said = phrases(_counts(report))
    return f"The last sleep {', '.join(said)}." if said else ""


def learned_lines(learned: list[Memory]) -> list[str]:
    """A few of the memories, the user's own rules first. `learned` has the newest first."""
    chosen = sorted(learned, key=lambda memory: not memory.rule)[:_QUOTED]
    return [f"  {memory.id}  {clip(shorten(memory.text, _WORDS_QUOTED), 400)}" for memory in chosen]
