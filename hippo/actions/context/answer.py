"""Answering a question from memories and history together, for `hippo recall`, /recall and the MCP tool."""

from __future__ import annotations

from hippo.actions.memories.recall import check_query, note_recalled, recall
from hippo.actions.past import search as history
from hippo.actions.past.indexes import BeingIndexed
from hippo.model import context
from hippo.model.memories.memory import REJECTED, SUPERSEDED
from hippo.store import memories
from hippo.words.text import key_of, sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.actions.past.hits import TurnHit
    from hippo.actions.workspace import Workspace
    from hippo.model.memories.ranking import Hit

POLICIES = ("relevance", "user-newest", "latest")
_WEAK_BESIDE_NOTHING = 3
_MOST_CHECKED = 20


class Answer:
    """`text` is for a model: it fits the budget, and holds just these memories and turns."""

    def __init__(self) -> None:
        self.memories: list[Hit] = []
        self.withheld: list[Hit] = []
        self.turns: list[TurnHit] = []
        self.turn_lines: list[str] = []
        self.omitted = 0
        self.indexing = ""  # says so, if history cannot be searched yet
        self.text = ""


def answer(
    ws: Workspace,
    query: str,
    limit: int = 8,
    budget: int = 0,
    history_only: bool = False,
    wait: bool = True,
    **filters: Any,
) -> Answer:
    """`filters` are those of `history.search`, with dates as text. A session or a file asks about history alone."""
    found = Answer()
    narrowed = bool(filters.get("session") or filters.get("file"))
    with_memories = not (history_only or narrowed)
    for name in ("since", "as_of"):
        filters[name] = _moment(filters.get(name), end_of_day=name == "as_of")
    if query or not narrowed:
        check_query(query)
    if with_memories:
        hits, found.withheld = recall(ws, query, limit, filters.get("as_of", 0.0))
        found.memories = [hit for hit in hits if hit.memory.created >= filters.get("since", 0.0)]
        if filters.get("policy", POLICIES[0]) != POLICIES[0]:
            found.memories.sort(key=lambda hit: -hit.memory.created)
    try:
        found.turns = history.search(ws, query, limit, wait=wait, **filters)
    except BeingIndexed as error:
        found.indexing = str(error)
    if with_memories:  # a weak match is worth reading only when there is nothing better
        strong = [turn for turn in found.turns if not turn["weak"]]
        found.turns = strong if strong or found.memories else found.turns[:_WEAK_BESIDE_NOTHING]
    _mark_retired(ws, found.turns)
    _fit(found, budget or 1 << 30)
    if with_memories:
        note_recalled(ws, found.memories)
    return found


def _moment(given: str | None, end_of_day: bool) -> float:
    if not given:
        return 0.0
    from hippo.words.dates import parse_moment

    return parse_moment(given, end_of_day)


def _mark_retired(ws: Workspace, turns: list[TurnHit]) -> None:
    """History is not rewritten, but a turn that states a value which has since been retired says so."""
    for turn in turns[:_MOST_CHECKED]:
        keys = {key_of(sentence) for sentence in sentences(turn["text"][:1000])}
        same = [memory for key in keys for memory in memories.by_key(ws.store, key)]
        if same and not any(memory.live for memory in same) and same[-1].status in (REJECTED, SUPERSEDED):
            turn["retired"] = f"since {same[-1].status} as {same[-1].id}"


def withheld_note(found: Answer) -> str:
    ids = ", ".join(hit.memory.id for hit in found.withheld[:5])
    return f"Withheld because marked bad: {ids}." if ids else ""


def _fit(found: Answer, budget: int) -> None:
    matched = len(found.memories) + len(found.turns)
    note = "\n".join(filter(None, [withheld_note(found), found.indexing]))
    budget -= len(note) + 2
    lines = [context.line(hit.memory) for hit in found.memories]
    turn_lines = [history.line(turn) for turn in found.turns]
    share = max(2 * budget // 3, budget - sum(len(line) + 1 for line in turn_lines) - 150)
    first, kept = context.block("Memories:", lines, share if found.turns else budget, "raise the budget")
    if not kept:
        first, kept = context.block("Memories:", lines, budget, "raise the budget")
    found.memories = [found.memories[at] for at in kept]
    heading = "From past conversations (`hippo show REF` opens one):"
    second, kept = context.block(heading, turn_lines, budget - len(first), "raise the budget")
    found.turns = [found.turns[at] for at in kept]
    found.turn_lines = [turn_lines[at] for at in kept]
    found.omitted = matched - len(found.memories) - len(found.turns)
    parts = [part for part in (first, second) if part]
    if not parts and matched:
        parts = [f"{context.SIGN} What matches does not fit the budget."]
    elif not parts and found.indexing:
        note = f"{context.SIGN} {note}"
    elif not parts:
        parts = [f"{context.SIGN} Nothing in memory or history matches that."]
    found.text = "\n".join([*parts, note] if note else parts)
