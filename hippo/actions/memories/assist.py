"""What a turn calls for. It runs reads, and only suggests writes."""

from __future__ import annotations

from typing import Any

from hippo.actions.memories.muse import muse
from hippo.actions.memories.neighbours import Neighbours, rivals
from hippo.actions.memories.recall import check_query, recall
from hippo.actions.memories.search import offers
from hippo.actions.workspace import Workspace
from hippo.model.context import line
from hippo.model.language.requests import is_acknowledgement
from hippo.model.language.rules import rules_in
from hippo.model.memories.likeness import near_identical
from hippo.model.memories.memory import Memory
from hippo.secrets import mask
from hippo.words.terms import terms
from hippo.words.text import bare_words, sentences

_ASKING = frozenset("what which who where when why how does is are can did".split())
_STUCK = ("stuck", "brainstorm", "any ideas", "out of ideas", "what else", "another way", "alternatives")
# Beyond the rules that sleep would keep by itself, these are worth suggesting.
_FINDINGS = ("remember to", "we switched", "i prefer", "turns out", "the fix was", "no longer")
_DEEDS = {"answer": "Memory has an answer", "mention": "Worth knowing here", "muse": "Associations that may help"}


class Advice:
    """`reading` is answer, mention, muse or empty. A suggestion names a tool and its arguments."""

    def __init__(self) -> None:
        self.reading = ""
        self.memories: list[Memory] = []
        self.suggestions: list[dict[str, Any]] = []

    def public(self) -> dict[str, Any]:
        found = [memory.public() for memory in self.memories]
        return {"reading": self.reading, "memories": found, "suggestions": self.suggestions}

    def lines(self) -> list[str]:
        lines = [f"{_DEEDS[self.reading]}:", *map(line, self.memories)] if self.memories else []
        for one in self.suggestions:
            deed = " ".join(filter(None, (one["action"], one["id"])))
            lines.append(f'Suggested, not done: {deed} "{one["text"]}" ({one["why"]}).')
        return lines or ["This turn calls for nothing from memory."]


def _says(text: str, phrases: tuple[str, ...]) -> bool:
    spaced = f" {' '.join(bare_words(text))} "
    return any(f" {phrase} " in spaced for phrase in phrases)


def _suggestion(ws: Workspace, sentence: str) -> dict[str, Any] | None:
    draft = Memory(sentence, terms=" ".join(terms(sentence)))
    if sentence.endswith("?") or len(draft.terms.split()) < 2 or len(sentence) > 500:
        return None
    near = [pair for store in ws.stores() for pair in Neighbours(store).of(draft)]
    if any(near_identical(other.text, sentence) for other, _ in near):
        return None
    for other, why in rivals(draft, near):
        return {"action": "supersede", "id": other.id, "text": sentence, "why": f"it contradicts that memory: {why}"}
    if rules_in(sentence) or _says(sentence, _FINDINGS):
        return {"action": "remember", "id": "", "text": sentence, "why": "it sounds lasting, and is not yet known"}
    return None


def assist(ws: Workspace, message: str) -> Advice:
    """Nothing is stored, strengthened or woken."""
    check_query(message)
    advice = Advice()
    if is_acknowledgement(message):
        return advice
    said = sentences(mask(message)[:4000])[:20]
    questions = [s for s in said if s.endswith("?") or not _ASKING.isdisjoint(bare_words(s)[:1])]
    if _says(" ".join(said), _STUCK):
        subject = " ".join(word for word in bare_words(" ".join(said)) if not any(word in s.split() for s in _STUCK))
        advice.reading, advice.memories = "muse", [one.memory for one in muse(ws, subject or message, 6, waking=False)]
    elif questions:
        advice.reading, advice.memories = "answer", [hit.memory for hit in recall(ws, " ".join(questions), 5)[0]]
    if not advice.memories:
        advice.reading, advice.memories = "mention", [hit.memory for hit in offers(ws, message)]
    advice.memories = [memory for memory in advice.memories if not memory.untrusted]
    advice.reading *= bool(advice.memories)
    advice.suggestions = [found for s in said if s not in questions and (found := _suggestion(ws, s))][:3]
    return advice
