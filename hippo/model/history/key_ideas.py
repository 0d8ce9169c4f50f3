"""A session in brief: its key ideas, which are its own most telling sentences, and its timeline."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import log, pow
from typing import NamedTuple

from hippo.words.terms import terms
from hippo.words.text import clip, count, sentences, shorten

_IDEAS = 7
_MOST_SENTENCES = 20_000
_MOST_EVENTS = 2_000
_MARKUP = re.compile(r"^(?:[-*•>]|\d+[.)])\s+|\*\*")
_NARRATION = re.compile(
    r"(?i)(?:now|next|first|ok|okay|good|great|perfect)?[ ,.!]*(?:let me|let's|i'll|i will|i need to) "
)
_COMMIT = re.compile(r"^\[\S+ (?:\(root-commit\) )?([0-9a-f]{7,40})\] (.*)", re.MULTILINE)
_SAID = {"prompt": "asked", "refusal": "refused a tool", "answer": "answered", "plan": "approved a plan"}


class Said(NamedTuple):
    """A passage of a session, as the index keeps it: masked. `time` is ISO 8601 in UTC, or empty."""

    kind: str
    role: str
    time: str
    ref: str
    text: str


def plain_sentences(text: str) -> Iterator[str]:
    """The prose of a message: no code, tables, quotations or headings."""
    for outside in text.split("```")[::2]:
        for line in outside.splitlines():
            if not line.startswith(("    ", "\t")) and not line.lstrip().startswith(("|", "#", ">", "<", "//", "$ ")):
                yield from sentences(_MARKUP.sub("", line.strip()))


def key_ideas(session: Sequence[Said], rarity: Callable[[str], float]) -> list[Said]:
    """The sentences that cover most of what the session keeps coming back to, in the order said."""
    mentions: Counter[str] = Counter()
    candidates: dict[str, tuple[Said, list[str]]] = {}
    for said in (said for said in session if said.role != "tool"):
        mentions.update(dict.fromkeys(terms(said.text), 2 if said.role == "user" else 1))
        for sentence in plain_sentences(said.text) if len(candidates) < _MOST_SENTENCES else ():
            whole = 5 <= len(sentence.split()) <= 50 and len(sentence) < 400 and not sentence.endswith(":")
            if whole and (said.role == "user" or not (_NARRATION.match(sentence) or sentence.endswith("?"))):
                candidates.setdefault(sentence, (said._replace(text=sentence), sorted(set(terms(sentence)))))
    weights = {term: log(1 + times) * min(rarity(term), 7.0) * term.isalpha() for term, times in mentions.items()}

    def worth(sentence: str) -> float:
        said, found = candidates[sentence]
        favour = 1.25 if said.kind == "prompt" else 1.0
        return round(favour * sum(weights.get(term, 0) for term in found) / pow(len(found) + 6, 0.7), 6)

    left, chosen = sorted(candidates, key=worth, reverse=True)[:300], set[str]()
    while left and len(chosen) < min(_IDEAS, 2 + len(candidates) // 6):
        left.remove(best := max(left, key=worth))
        chosen.add(best)
        weights |= {term: weights.get(term, 0) / 4 for term in candidates[best][1]}  # said once is enough
    return [said for sentence, (said, _) in candidates.items() if sentence in chosen]


def _work(steps: list[Said]) -> Iterator[Said]:
    """The edits and commands between two events, as one."""
    files = list(dict.fromkeys(step.text.partition(" ")[2] for step in steps if step.kind == "edit"))
    commands = [step for step in steps if step.kind == "command"]
    failed = sum("\n→ failed" in step.text for step in commands)
    parts = [f"edited {', '.join(files[:5])}" + f" and {len(files) - 5} more" * (len(files) > 5)] * bool(files)
    parts += [f"ran {count(len(commands), 'command')}" + f" ({failed} failed)" * bool(failed)] * bool(commands)
    if parts:
        yield steps[0]._replace(text="; ".join(parts))


def timeline(session: Sequence[Said]) -> list[Said]:
    """What the user said, what was done about it, and the commits, pull requests and compactions."""
    events: list[Said] = []
    steps: list[Said] = []
    for said in session:
        steps += [said] * (said.kind in ("edit", "command"))
        if said.kind == "command":
            texts = [f"committed {name[:7]} {clip(subject, 100)}" for name, subject in _COMMIT.findall(said.text)]
        elif said.role == "user":
            words = said.text.lstrip("# ").partition("\n")[0] if said.kind == "plan" else said.text
            texts = [f"{_SAID[said.kind]}: {shorten(words, 25)}"]
        else:
            texts = [said.text or "context compacted"] * (said.kind in ("compaction", "pull request"))
        if texts:
            events += [*_work(steps), *(said._replace(text=text) for text in texts)]
            steps = []
    events += _work(steps)
    if len(events) > _MOST_EVENTS:
        half = _MOST_EVENTS // 2
        events[half:-half] = [events[half]._replace(text=f"{count(len(events) - 2 * half, 'event')} left out")]
    return events
