"""Telling a question about the work itself (when, what is open, which pull requests) from one about its content."""

from __future__ import annotations

from hippo.sessions.story import is_routine
from hippo.text import bare_words, has_phrase
from hippo.text.periods import DAY, periods_in
from hippo.text.terms import terms

OPEN, PULL_REQUESTS, FILES, COMMITS, WHEN, WORK = "open", "pull requests", "files", "commits", "when", "work"

# The first kind that has one of its phrases in the question is the one asked for.
_ASKING_FOR = {
    PULL_REQUESTS: (
        "which pr", "what pr", "the pr", "prs", "which pull request", "what pull request", "the pull request",
        "pull requests", "which mr", "mrs", "merge requests",
    ),
    OPEN: (
        "unfinished", "outstanding", "pending", "incomplete", "unresolved", "still open", "left open", "is open",
        "what's open", "open items", "open tasks", "open work", "loose ends", "left to do", "is left", "what's left",
        "was left", "remains", "remaining", "todo", "todos", "to-do", "put off", "postponed", "deferred", "not done",
        "not finished", "leave open", "half done", "in progress", "still need",
    ),
    FILES: ("which files", "what files", "which file", "what file"),
    COMMITS: ("which commits", "what commits", "which commit", "what commit", "i commit", "we commit"),
    WHEN: ("when did", "when was", "when were", "which day", "what day", "which session", "what session"),
    WORK: (
        "did i do", "did we do", "have i done", "have we done", "work on", "worked on", "working on", "what happened",
        "was done", "got done", "get done", "i doing", "we doing", "been doing", "where were we", "left off",
        "leave off", "stand-up", "standup", "recap", "journal",
    ),
}  # fmt: skip
_VAGUE = frozenset(
    terms(
        "session sessions conversation show list anything any all recently recent lately far project repo currently "
        "happen changed touched edited modified made created raised submitted summary summarise summarize branch "
        "accomplish items tasks me tell there before previous earlier end still"
    )
)


class WorkQuestion:
    """`subject` has the words that narrow it; without any, the journal is the whole answer."""

    def __init__(self, kind: str, subject: str, period: tuple[float, float] | None) -> None:
        self.kind = kind
        self.subject = subject
        self.period = period

    @property
    def is_bounded(self) -> bool:
        """Whether it asks for all of something, and not for the latest work."""
        return self.period is not None or self.kind in (OPEN, PULL_REQUESTS)


def work_question(query: str, now: float) -> WorkQuestion | None:
    words = bare_words(query[:500])
    periods, dates = periods_in(query, now)
    kind = next((kind for kind, phrases in _ASKING_FOR.items() if has_phrase(words, phrases)), "")
    rest = f" {' '.join(word for word in words if word not in dates)} "
    for phrase in _ASKING_FOR.get(kind, ()):
        rest = rest.replace(f" {phrase} ", " ")
    telling = [word for word in rest.split() if any(not (is_routine(t) or t in _VAGUE) for t in terms(word))]
    if not kind and (telling or not periods or set(terms(rest)) - _VAGUE - {"work", "done"}):
        return None
    period = None
    if periods:
        period = (min(start for start, _ in periods), max(end for _, end in periods))
        if "since" in words:
            period = (period[0], now + DAY)
    return WorkQuestion(kind or WORK, " ".join(word for word in telling if word != "since"), period)
