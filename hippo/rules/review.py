"""The one list of memories that need a person, each with its evidence, and the verdicts that take one off it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from hippo.base import HippoError
from hippo.memories import DELIBERATE, GOOD, LIVE, Memory, branch_notes, correct, links, memory_table, mirrors
from hippo.memories.branch_notes import Tip
from hippo.memories.memory_lines import line, what_became_of
from hippo.memories.memory_table import find_memory
from hippo.memories.status import set_status
from hippo.rules.quotations import quotations, said_before
from hippo.rules.show import origin_line, quoted
from hippo.store import events
from hippo.store.workspace import Workspace
from hippo.text import count
from hippo.text.context import SIGN, inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.history.hits import TurnHit

CONTRADICTORY, STALE, UNCONFIRMED, NEW = KINDS = ("contradictory", "stale", "unconfirmed", "new")  # most urgent first
_UNCONFIRMED_UNDER = 0.4
_KEPT = 0.8  # the reliability of a memory that a person has kept
_LEARNED = {
    "transcript": "learned from your words",
    "failure": "learned from a failed command",
    "git": "learned from a commit",
    "summary": "listed in a compaction's summary",
    "agent": "saved by the agent",
    "user": "not shared yet",
}
_MOST_QUOTES = 2
_MOST_RIVALS = 3


class Reason(NamedTuple):
    kind: str  # one of KINDS
    detail: str


class Item(NamedTuple):
    memory: Memory
    reasons: list[Reason]  # the most urgent first
    rivals: list[Memory]  # the memories that it contradicts
    quotes: list[TurnHit]  # the user's words that taught it, or else those just before it was saved

    def public(self) -> dict[str, object]:
        return self.memory.public() | {
            "reasons": [reason._asdict() for reason in self.reasons],
            "conflicts": [rival.public() for rival in self.rivals],
            "quotes": self.quotes,
        }


class Review(NamedTuple):
    items: list[Item]
    remaining: int  # those beyond the limit


def review(ws: Workspace, limit: int = 20, wait: bool = True) -> Review:
    """The most urgent first, then the newest. It changes nothing. Two that contradict each other are one item."""
    tips = branch_notes.tips(ws.store)
    candidates = [memory for store in ws.stores() for memory in branch_notes.review_candidates(store)]
    found = [(memory, reasons) for memory in candidates if (reasons := _reasons(memory, tips))]
    found.sort(key=lambda pair: (KINDS.index(pair[1][0].kind), -pair[0].created, -pair[0].n))
    items = []
    for memory, reasons in found[:limit]:
        rivals = [rival for store in ws.stores() for rival in memory_table.by_ids(store, memory.cautions.older_rivals)]
        quotes = quotations(ws, memory, wait)
        if not quotes and (before := said_before(ws, memory, wait)):
            quotes = [before]
        items.append(Item(memory, reasons, rivals, quotes))
    return Review(items, len(found) - len(items))


def _reasons(memory: Memory, tips: dict[str, Tip]) -> list[Reason]:
    if memory.awaits_review:
        return [
            Reason(UNCONFIRMED, f"{memory.review or 'nobody has kept it'}; no session is given it until it is kept")
        ]
    reasons = []
    if memory.cautions.older_rivals:
        reasons.append(Reason(CONTRADICTORY, f"it conflicts with {' and '.join(memory.cautions.older_rivals)}"))
    if memory.review:
        gone = [what_became_of(anchor) for anchor in memory.anchors if anchor.gone]
        kind = UNCONFIRMED if memory.source == "failure" and not gone else STALE
        reasons.append(Reason(kind, ", ".join(gone) or memory.review))
    if memory.rule and memory.bad > memory.good:
        reasons.append(Reason(UNCONFIRMED, "it was marked bad, but a rule holds until it is retired"))
    if memory.from_repository and (memory.rule or memory.pinned) and not memory.cautions.not_checked_out:
        return [*reasons, Reason(NEW, "it came with the repository's files; keeping it makes it your own")]
    if memory.mark:  # somebody has judged it
        return reasons
    tip = tips.get(memory.cautions.branch)
    if tip and tip.deleted and tip.commit:
        reasons.append(Reason(STALE, f"its branch {tip.branch} was deleted, and is not known to be merged here"))
    if memory.reliability < _UNCONFIRMED_UNDER:
        reasons.append(Reason(UNCONFIRMED, _LEARNED.get(memory.source, "its source was unsure of it")))
    elif _is_unseen(memory):
        reasons.append(Reason(NEW, _LEARNED[memory.source]))
    return reasons


def _is_unseen(memory: Memory) -> bool:
    """Whether no person has chosen it."""
    if memory.from_repository:
        return False
    if memory.source in DELIBERATE and memory.scope == "project" and not memory.shared:
        return True  # it was saved on a quotation
    if memory.source == "agent":
        return not (memory.pinned or memory.origin.refs)
    return memory.source in _LEARNED and not memory.vouched_for


def settle(ws: Workspace, verdict: str, ids: Sequence[str], text: str = "") -> list[str]:
    """Give a verdict, and say what came of it. `text` is the new wording, or the reason for a rejection."""
    if not ids:
        raise HippoError(f"Say which memory to {verdict}.", "`hippo review` shows ids.")
    chosen = list({memory.id: memory for memory in (find_memory(ws, given) for given in ids)}.values())
    for memory in chosen:
        if not (memory.live or memory.awaits_review):
            raise HippoError(f"{memory.id} is {memory.status}, so nothing was changed.", "`hippo review` shows ids.")
    if verdict == "reject":
        return [f"{correct.reject(ws, memory.id, text).id} is rejected." for memory in chosen]
    if verdict == "reword":
        if len(chosen) > 1 or not text.strip():
            raise HippoError("Rewording takes one id and the new text.")
        _, new = correct.supersede(ws, chosen[0].id, text, rewording=True)
        _keep(ws, new)
        return [f"{chosen[0].id} is reworded as {new.id}."]
    if verdict == "share":
        for memory in chosen:
            _keep(ws, correct.share(ws, memory.id))
        return [f"Shared {count(len(chosen), 'memory', 'memories')}, in .hippo/memories/."]
    return _keep_all(ws, chosen)


def _keep_all(ws: Workspace, chosen: list[Memory]) -> list[str]:
    """Keeping both sides of a conflict at once says that both hold."""
    for one, other in combinations(chosen, 2):
        if other.id in one.cautions.rivals or one.id in other.cautions.rivals:
            store = ws.store_of(one.scope) if one.scope == other.scope else ws.store
            with store.write():
                links.remove(store, one.id, other.id, links.CONFLICTS)
                links.add(store, one.id, other.id, links.DECLINED)
    said = [f"Kept {count(len(chosen), 'memory', 'memories')}."]
    for memory in chosen:
        if memory.scope == "project" and memory.source in DELIBERATE and not memory.shared:
            correct.share(ws, memory.id)  # it was saved on a quotation, and has waited for this
        _keep(ws, memory)
        for rival in find_memory(ws, memory.id).cautions.rivals:
            said.append(f"{memory.id} still conflicts with {rival}: reject one, or keep the two together if both hold.")
    return said


def _keep(ws: Workspace, chosen: Memory) -> None:
    store = ws.store_of(chosen.scope)
    with store.write():
        memory = find_memory(ws, chosen.id)
        rewrites_mirror = memory.reliability < _KEPT
        memory.reliability = max(memory.reliability, _KEPT)
        memory.review = ""
        memory.lift_bad_mark()
        memory.mark = GOOD
        memory.from_repository = False
        if memory.awaits_review and mirrors.recorded_stamp(store, mirrors.name_of(memory)) == mirrors.AWAY:
            mirrors.record(store, mirrors.name_of(memory), "")  # it was given no file until now
        memory.day = store.day
        memory_table.update(store, memory, mirror=rewrites_mirror)
        if memory.awaits_review:
            set_status(ws, store, memory, LIVE, why="")
        events.add(store, ws.now, "judged", ws.session, memory.id, why="kept in review")
    mirrors.flush(store)


def _entry(item: Item) -> list[str]:
    lines = [line(item.memory)]
    lines += [f"  {reason.kind}: {inert(reason.detail)}" for reason in item.reasons]
    lines += [f"  against: {line(rival)[2:]}" for rival in item.rivals[:_MOST_RIVALS]]
    lines += [f"  said: {quoted(turn, item.memory)}" for turn in item.quotes[-_MOST_QUOTES:]]
    return [*lines, f"  origin: {origin_line(item.memory)}"]


def review_text(found: Review) -> str:
    if not (found.items or found.remaining):
        return f"{SIGN} No memory needs review."
    lines = [f"{SIGN} {count(len(found.items) + found.remaining, 'memory needs', 'memories need')} review:"]
    for item in found.items:
        lines += _entry(item)
    if found.remaining:
        lines.append(f"({found.remaining:,} more come once these are settled, or with a higher limit.)")
    return "\n".join(lines)
