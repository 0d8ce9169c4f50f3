"""Which commits hold a lesson: those that state a cause or a constraint. The log itself keeps all the rest.

It goes by English grammar, not by subject matter. A changelog tells what the commit does, or what the old code did.
A constraint is in the present tense and is not about the commit, so it is still true afterwards.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from hippo.text import markdown, sentences
from hippo.text.terms import terms

_MOST_CHARACTERS = 450  # of the body
_MOST_SENTENCES = 3
_OPENING = 2  # sentences; a body states the problem first, and goes on to describe its solution

# A ticket or an emoji, then a conventional commit's "type(scope): ". Every part is optional.
_PREFIX = re.compile(r"(?:\[[^\]]{1,30}\]\s*|[A-Z]{2,10}-\d+:?\s+|[^\w\s]{1,4}\s*)?(?:(\w+)(?:\([^)]*\))?!?:\s+)?")
_NO_CHANGE_IN_BEHAVIOUR = ("docs", "doc", "style", "release")  # conventional types
_FIX = re.compile(r"(fix(e[sd])?|hotfix|bugfix|prevent|avoid|work ?around|resolve[sd]?|stop)\b", re.I)
_UNDOING = re.compile(r"\b(revert(s|ed)?|undo|roll(ed)? ?back|back out|restore|put back)\b", re.I)
_SWITCH_OF_TOOL = re.compile(r"(migrated?|switch(ed)?) from\b.{1,80}\bto\b", re.I)
_TRAILER = re.compile(
    r"[A-Za-z]+(-[A-Za-z]+)+: |(?i:(fixes|closes|resolves|refs?|see|cc|link|issue|bug):? *(#|http|[A-Z]+-\d))"
    r"|This reverts commit [0-9a-f]+\.?$|\(cherry picked from|\W*Generated with |-{3,}$|#"
)
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7,64})[.,]?\s*")
# A squash lists each subject as a starred paragraph. In a list of any other form, an item that undoes counts as one.
_SQUASHED_SUBJECT = re.compile(
    r"(?:(?:\A|\n\n)\* (?=.+(?:\n\n|\Z))"
    r"|\n[-*] (?=(?:\S+: )?(?:revert|undo|roll back|back out)\b))(.+)",
    re.I,
)

_QUOTED = re.compile(r'`[^`]*`|"[^"]*"')
_CLAUSE_BREAK = re.compile(r"[;:] | [—–-] | \(|\) |,? (?=(?:because|since|but|which)\b)|, (?=so\b)", re.I)
# What follows one of these is a condition, a purpose or a description, and is not claimed to be so.
_NOT_CLAIMED = re.compile(
    r"\b(if|when|whenever|unless|until|while|where|whether|that|ensur\w+|to (prevent|avoid))\b|^so (?!a |an )", re.I
)
_ABOUT_THE_CHANGE = re.compile(r"\b(now|this (commit|change|patch|pr|fix))\b|^(this|these|also)\b", re.I)
_PAST = re.compile(r"\b(was|were|did|had|would|could)(n't)?\b|\b(previously|used to)\b", re.I)
_LIMIT = re.compile(
    r"\w.* ((is|are|does|do|has|have)(n't| not| never| no)|can(not|'t| not| only| never)|won't|(will|may) not"
    r"|must|(has|have|needs?) to|requires?|expects|rejects|refuses|ignores|lacks|depends? on|(only|never) \w+s"
    r"|fails|breaks|hangs|crashes)\b",
    re.I,
)
# A subject of a few words, then a verb in the present tense.
_PRESENT = re.compile(r"(?:\S+ ){1,4}(?:is|are|has|have|can|may|[a-z]+[^\Wsu]s) \S")
_REASON = re.compile(r"\b(?:because|caused by|due to)\b([^,;]*)", re.I)
_NAME_IN_CODE = re.compile(r"\b[a-z]+[A-Z][a-z]+|\w\(\)")  # camelCase, or a call
_REFERS_BACK = re.compile(r"(this|that|these|it|they|otherwise|however|but|so)\b", re.I)


class _Message(NamedTuple):
    """A commit's message, or one of those that a squash lists."""

    subject: str
    sentences: list[str]

    @property
    def kind(self) -> str:
        """Its conventional type, such as "fix"; empty if it has none."""
        prefix = _PREFIX.match(self.subject)
        return prefix[1].lower() if prefix and prefix[1] else ""

    @property
    def action(self) -> str:
        """The subject without its prefix."""
        return _PREFIX.sub("", self.subject, count=1)

    @property
    def is_revert(self) -> bool:
        return self.kind == "revert" or self.action.lower().startswith("revert")

    @property
    def is_fix(self) -> bool:
        return bool(_FIX.fullmatch(self.kind) or _FIX.match(self.action))


def reverted_by(body: str) -> str:
    """The hash of the commit that this body says it reverts; empty if none."""
    found = _REVERTED.search(body)
    return found[1] if found else ""


def lesson_of(subject: str, body: str) -> str:
    """The commit as a memory's text; empty if it teaches nothing."""
    opening, *listed = _SQUASHED_SUBJECT.split(body[:20_000].replace("\r\n", "\n").strip())
    squashed = [_message(*pair) for pair in zip(listed[::2], listed[1::2])]
    messages = [_message(subject, opening), *squashed]
    lessons = (_lesson(_still_standing(messages, at)) for at in range(len(messages)))
    return next(filter(None, lessons), "")


def _message(subject: str, body: str) -> _Message:
    subject = re.sub(r"\s?\(#\d+\)$", "", subject.strip()[:300]).rstrip(".")
    return _Message(subject, _prose(body))


def _prose(body: str) -> list[str]:
    """The body's sentences, unwrapped, without trailers, code and pasted output."""
    paragraphs = [""]
    for line in markdown.prose(body.replace("’", "'")).split("\n"):
        stripped = line.strip()
        if not stripped or line.startswith(("    ", "\t")) or _TRAILER.match(line):
            paragraphs.append("")
        elif stripped.startswith(("- ", "* ")):
            paragraphs.append(stripped[2:])
        else:
            paragraphs[-1] += " " + _REVERTED.sub("", stripped)
    found = [sentence for paragraph in paragraphs for sentence in sentences(paragraph)]
    return [sentence for sentence in found if len(sentence.split()) > 2 and len(sentence) <= _MOST_CHARACTERS]


def _still_standing(messages: list[_Message], at: int) -> _Message:
    """One message of a squash, without what a later one undid or worked on again."""
    message = messages[at]
    kept = message.sentences
    for position in range(at + 1, len(messages)):
        later = messages[position]
        if later.subject == message.subject:  # a squash often takes its title from its first commit
            continue
        topic = _topic(later)
        if later.is_revert or _UNDOING.search(later.action):
            touched = [n for n in range(position) if topic & _all_terms(messages[n])]
            if at in (touched or [position - 1]):
                return _Message("", [])
        elif len(topic & set(terms(message.action))) > 1 and at > 0:
            return _Message("", [])
        kept = [sentence for sentence in kept if len(topic & set(terms(sentence))) < 2]
    return _Message(message.subject, kept)


def _topic(message: _Message) -> set[str]:
    return set(terms(_UNDOING.sub("", message.action)))


def _all_terms(message: _Message) -> set[str]:
    return set(terms(" ".join([message.action, *message.sentences])))


def _lesson(message: _Message) -> str:
    if message.kind in _NO_CHANGE_IN_BEHAVIOUR or message.action.startswith(("fixup!", 'Revert "Revert')):
        return ""
    kept = _within_limits(_explanation(message))
    if kept or _SWITCH_OF_TOOL.match(message.action) or (message.is_fix and _names_a_cause(message.action)):
        return " ".join([f"{message.subject}.", *kept])
    return ""


def _explanation(message: _Message) -> list[str]:
    """The sentences that give a cause or a constraint, each with the one before it if it leans on that."""
    if message.is_revert:  # whatever it says is why something that was tried does not work
        return message.sentences
    if _SWITCH_OF_TOOL.match(message.action):  # what is so of either tool is why
        return [sentence for sentence in message.sentences[:1] if _PRESENT.match(_claim(sentence))]
    chosen: list[str] = []
    for at, sentence in enumerate(message.sentences):
        if _explains(sentence, message.is_fix, in_opening=at < _OPENING):
            if at and _REFERS_BACK.match(sentence) and message.sentences[at - 1] not in chosen:
                chosen.append(message.sentences[at - 1])
            chosen.append(sentence)
    return chosen


def _explains(sentence: str, in_a_fix: bool, in_opening: bool) -> bool:
    """The opening of a fix may give a limit or a reason. Elsewhere either alone is likely to describe the design."""
    plain = _QUOTED.sub("X", sentence)
    clauses = [clause.strip() for clause in _CLAUSE_BREAK.split(plain)]
    if _ABOUT_THE_CHANGE.search(clauses[0]):
        clauses = [clause for clause in clauses[1:] if clause.startswith(("because", "since", "which"))]
    has_limit = any(_LIMIT.match(_claim(clause)) for clause in clauses)
    has_reason = any(_PRESENT.match(_claim(reason)) for reason in _reasons(clauses))
    if in_a_fix and in_opening:
        return has_limit or has_reason or _names_a_cause(plain)
    return (in_a_fix or in_opening) and has_limit and bool(_reasons(clauses))


def _reasons(clauses: list[str]) -> list[str]:
    """The clauses that are given as the reason for another."""
    found = []
    for at, clause in enumerate(clauses):
        word, _, rest = clause.partition(" ")
        if word.lower() in ("because", "since"):
            found.append(rest)
        elif word == "so" and at and not rest.startswith("that "):
            found.append(clauses[at - 1])
    return found


def _claim(clause: str) -> str:
    """The part of a clause that says how things are; empty if it tells of the past, the commit or the code."""
    claimed = _NOT_CLAIMED.split(clause, maxsplit=1)[0]
    if _PAST.search(claimed) or _ABOUT_THE_CHANGE.search(claimed) or _NAME_IN_CODE.search(claimed):
        return ""
    return claimed


def _names_a_cause(sentence: str) -> bool:
    """Whether it gives a cause that says more than "because of a bug", and is not a slip in code that is now mended."""
    found = _REASON.search(sentence)
    if not found or _NAME_IN_CODE.search(sentence) or _ABOUT_THE_CHANGE.search(found[1]):
        return False
    return len(terms(found[1])) > 1


def _within_limits(chosen: list[str]) -> list[str]:
    kept: list[str] = []
    for sentence in chosen[:_MOST_SENTENCES]:
        if sum(map(len, kept)) + len(sentence) > _MOST_CHARACTERS or sentence.endswith(":"):
            break
        kept.append(sentence if sentence.endswith((".", "!", "?")) else sentence + ".")
    return kept
