"""A session in brief: its key ideas, which are its own most telling sentences, and its timeline."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import log, pow
from typing import NamedTuple

from hippo.shell.outcome import Commit
from hippo.shell.output import FAILED, NOT_RUN
from hippo.text import clip, count, markdown, one_line, sentences, shorten
from hippo.text.markdown import announces
from hippo.text.terms import terms

_IDEAS = 7
_MOST_SENTENCES = 20_000
_MOST_EVENTS = 2_000
_MARKUP = re.compile(r"^(?:[-*•>]|\d+[.)])\s+")
_SAID = {"prompt": "asked", "refusal": "refused a tool", "answer": "answered", "plan": "approved a plan"}


class Said(NamedTuple):
    """A passage of a session, as the index keeps it: masked. `time` is ISO 8601 in UTC, or empty."""

    kind: str
    role: str
    time: str
    ref: str
    text: str
    path: str = ""
    status: str = ""
    commits: tuple[Commit, ...] = ()


def plain_sentences(text: str) -> Iterator[str]:
    """The prose of a message: no code, tables, quotations or headings."""
    for line in markdown.prose(text).splitlines():
        if not line.startswith(("    ", "\t")) and not line.lstrip().startswith(("|", "#", ">", "<", "//", "$ ")):
            yield from sentences(_MARKUP.sub("", markdown.without_bold(line.strip())))


def _stands_alone(sentence: str, role: str) -> bool:
    if not 5 <= len(sentence.split()) <= 50 or len(sentence) >= 400 or sentence.endswith(":"):
        return False
    return role == "user" or not (announces(sentence) or sentence.endswith("?"))


def key_ideas(session: Sequence[Said], rarity: Callable[[str], float]) -> list[Said]:
    """The sentences that cover most of what the session keeps coming back to, in the order said."""
    mentions: Counter[str] = Counter()
    candidates: dict[str, Said] = {}
    for said in session:
        if said.role == "tool":
            continue
        mentions.update(dict.fromkeys(terms(said.text), 2 if said.role == "user" else 1))
        if len(candidates) < _MOST_SENTENCES:
            for sentence in plain_sentences(said.text):
                if _stands_alone(sentence, said.role):
                    candidates.setdefault(sentence, said._replace(text=sentence))
    terms_of = {sentence: sorted(set(terms(sentence))) for sentence in candidates}
    weights = {term: log(1 + times) * min(rarity(term), 7.0) for term, times in mentions.items() if term.isalpha()}

    def worth(sentence: str) -> float:
        found = terms_of[sentence]
        favour = 1.25 if candidates[sentence].kind == "prompt" else 1.0
        return round(favour * sum(weights.get(term, 0) for term in found) / pow(len(found) + 6, 0.7), 6)

    left = sorted(candidates, key=worth, reverse=True)[:300]
    chosen: set[str] = set()
    while left and len(chosen) < min(_IDEAS, 2 + len(candidates) // 6):
        best = max(left, key=worth)
        left.remove(best)
        chosen.add(best)
        for term in terms_of[best]:  # so that the next sentence is about something else
            weights[term] = weights.get(term, 0) / 4
    return [said for sentence, said in candidates.items() if sentence in chosen]


def _work(steps: list[Said]) -> list[Said]:
    """The edits and commands between two events, as one event or none."""
    files = list(dict.fromkeys(step.path for step in steps if step.kind == "edit"))
    commands = [step for step in steps if step.kind == "command" and step.status != NOT_RUN]
    failed = sum(step.status == FAILED for step in commands)
    parts = []
    if files:
        more = f" and {len(files) - 5} more" if len(files) > 5 else ""
        parts.append(f"edited {', '.join(files[:5])}{more}")
    if commands:
        failures = f" ({failed} failed)" if failed else ""
        parts.append(f"ran {count(len(commands), 'command')}{failures}")
    return [steps[0]._replace(text="; ".join(parts))] if parts else []


def _events_of(said: Said) -> list[str]:
    if said.kind == "command":
        return [one_line(f"committed {commit.hash} {clip(commit.subject, 100)}") for commit in said.commits]
    if said.role == "user":
        words = said.text.lstrip("# ").partition("\n")[0] if said.kind == "plan" else said.text
        return [f"{_SAID[said.kind]}: {shorten(words, 25)}"]
    if said.kind == "compaction":
        return ["context compacted"]
    return [said.text] if said.kind == "pull request" else []


def timeline(session: Sequence[Said]) -> list[Said]:
    """What the user said, what was done about it, and the commits, pull requests and compactions."""
    events: list[Said] = []
    steps: list[Said] = []
    for said in session:
        if said.kind in ("edit", "command"):
            steps.append(said)
        if texts := _events_of(said):
            events += _work(steps)
            events += [said._replace(text=text) for text in texts]
            steps = []
    events += _work(steps)
    if len(events) > _MOST_EVENTS:
        half = _MOST_EVENTS // 2
        events[half:-half] = [events[half]._replace(text=f"{count(len(events) - 2 * half, 'event')} left out")]
    return events
