"""What a turn calls for. It runs reads, and only suggests writes."""

from __future__ import annotations

from typing import Any, NamedTuple

from hippo.memories import Memory
from hippo.memories.likeness import near_identical
from hippo.memories.memory_lines import line
from hippo.memories.muse import muse
from hippo.memories.neighbours import Neighbours
from hippo.memories.recall import check_query, recall
from hippo.memories.search import offers
from hippo.secrets import masked_start
from hippo.store.workspace import Workspace
from hippo.text import bare_words, has_phrase, sentences
from hippo.text.requests import is_small_talk
from hippo.text.terms import terms

_ASKING = frozenset("what which who where when why how does is are can did".split())
_STUCK = ("stuck", "brainstorm", "any ideas", "out of ideas", "what else", "another way", "alternatives")
_LASTING = (
    "always", "never", "from now on", "we decided", "we use", "remember to", "we switched", "i prefer", "turns out",
    "the fix was", "no longer",
)  # fmt: skip
_MUCH_ALIKE = 0.5
_HEADINGS = {"answer": "Memory has an answer", "mention": "Worth knowing here", "muse": "Associations that may help"}


class Suggestion(NamedTuple):
    action: str  # the name of a tool
    id: str  # the memory to act on, if any
    text: str
    why: str

    def line(self) -> str:
        action = f"{self.action} {self.id}".strip()
        return f'Suggested, not done: {action} "{self.text}" ({self.why}).'


class Advice(NamedTuple):
    reading: str  # "answer", "mention" or "muse"; empty if there are no memories
    memories: list[Memory]
    suggestions: list[Suggestion]

    def public(self) -> dict[str, Any]:
        return {
            "reading": self.reading,
            "memories": [memory.public() for memory in self.memories],
            "suggestions": [suggestion._asdict() for suggestion in self.suggestions],
        }

    def lines(self) -> list[str]:
        lines = [f"{_HEADINGS[self.reading]}:", *map(line, self.memories)] if self.memories else []
        lines += [suggestion.line() for suggestion in self.suggestions]
        return lines or ["This turn calls for nothing from memory."]


def _suggestion(ws: Workspace, sentence: str) -> Suggestion | None:
    draft = Memory(sentence, terms=" ".join(terms(sentence)))
    if sentence.endswith("?") or len(draft.terms.split()) < 2 or len(sentence) > 500:
        return None
    near = [pair for store in ws.stores() for pair in Neighbours(store).of(draft)]
    if any(near_identical(other.text, sentence) for other, _ in near):
        return None
    for other, likeness in near:
        if other.live and likeness >= _MUCH_ALIKE:
            return Suggestion("supersede", other.id, sentence, "it is much like that memory, and may replace it")
    if has_phrase(bare_words(sentence), _LASTING):
        return Suggestion("remember", "", sentence, "it sounds lasting, and is not yet known")
    return None


def assist(ws: Workspace, message: str) -> Advice:
    """Nothing is stored, strengthened or woken."""
    check_query(message)
    if is_small_talk(message):
        return Advice("", [], [])
    said = sentences(masked_start(message, 4000))[:20]
    questions = [sentence for sentence in said if _is_question(sentence)]
    reading, found = _look_up(ws, message, " ".join(said), questions)
    trusted = [memory for memory in found if not memory.untrusted]
    suggestions = (_suggestion(ws, sentence) for sentence in said if sentence not in questions)
    return Advice(reading if trusted else "", trusted, list(filter(None, suggestions))[:3])


def _is_question(sentence: str) -> bool:
    return sentence.endswith("?") or not _ASKING.isdisjoint(bare_words(sentence)[:1])


def _look_up(ws: Workspace, message: str, opening: str, questions: list[str]) -> tuple[str, list[Memory]]:
    """The kind of reading that the message calls for, and what that finds."""
    if has_phrase(bare_words(opening), _STUCK):
        stuck_words = " ".join(_STUCK).split()
        subject = " ".join(word for word in bare_words(opening) if word not in stuck_words)
        if associations := muse(ws, subject or message, 6, waking=False):
            return "muse", [association.memory for association in associations]
    elif questions:
        hits, _ = recall(ws, " ".join(questions), 5)
        if hits:
            return "answer", [hit.memory for hit in hits]
    return "mention", [hit.memory for hit in offers(ws, message)]
