"""One memory in full: where it came from, how it stands, what it is linked to and what has happened to it."""

from __future__ import annotations

from hippo.checks.check import described
from hippo.history.excerpts import excerpt
from hippo.history.hits import label
from hippo.memories import is_id, lifecycle, links, memory_table, mirrors
from hippo.memories.memory_lines import line, marks
from hippo.memories.memory_table import find_memory
from hippo.memories.scopes import Readable
from hippo.rules.quotations import quotations, said_before
from hippo.store import events, sessions
from hippo.text import clip, count, day_of, one_line, short_id
from hippo.text.context import inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.history.hits import TurnHit
    from hippo.memories import Anchor, Memory
    from hippo.store import Store
    from hippo.store.workspace import Workspace

_QUOTED_WHOLE = 600  # characters; of a longer message only the part that the memory is about is printed


def show(
    ws: Workspace, reference: str, wait: bool = True, only_linked: bool = False
) -> tuple[dict[str, Any], list[str]]:
    """The data and the lines for a memory's id, a session's, or a turn's reference, which has a colon."""
    if ":" in reference:
        from hippo.history.search import around

        turn, lines = around(ws, reference, wait, only_linked)
        return dict(turn), lines
    from hippo.journal import journal_table, notes

    if entry := journal_table.get(ws.store, sessions.whole_id(ws.store, reference)):
        return notes.public(entry), [inert(text) for text in (notes.title(entry, dated=True), *notes.details(entry))]
    with Readable(ws) as stores:
        for store in stores[len(ws.stores()) :]:
            memory = memory_table.get(store, reference) if is_id(reference) else None
            if memory and not any(memory_table.get(own, reference) for own in ws.stores()):
                return _described(ws, store, memory, wait)
    memory = find_memory(ws, reference)
    return _described(ws, ws.store_of(memory.scope), memory, wait)


def origin_line(memory: Memory) -> str:
    origin = memory.origin
    parts = [day_of(origin.time or memory.created)]
    if origin.session:
        parts.append(f"session {short_id(origin.session)}")
    if origin.commit:
        parts.append(f"commit {origin.commit[:7]}")
    if origin.file:
        parts.append(f"file {origin.file}")
    if origin.branch:
        parts.append(f"branch {origin.branch}")
    if origin.head and origin.head != origin.commit:
        parts.append(f"at {origin.head[:7]}")
    return inert(", ".join(parts))


def _anchor_line(anchor: Anchor) -> str:
    fate = f", renamed to {anchor.renamed_to}" if anchor.renamed_to else ""
    if anchor.gone:
        fate += ", gone"
    return f"about      {inert(anchor.path + fate)}"


def quoted(turn: TurnHit, memory: Memory) -> str:
    text = one_line(turn["text"])
    if len(text) > _QUOTED_WHOLE:
        text = excerpt(text, memory.terms.split())
    return f"[{label(turn)}] {inert(text)}"


def _evidence_lines(memory: Memory, quotes: list[TurnHit], before: TurnHit | None) -> list[str]:
    lines = [f"origin     {origin_line(memory)}"]
    lines += [f"said       {quoted(turn, memory)}" for turn in quotes]
    found = {turn["ref"] for turn in quotes}
    lines += [
        f"cites      {inert(ref)}, which is not in the history here" for ref in memory.origin.refs if ref not in found
    ]
    if before:
        lines.append(f"saved      after {quoted(before, memory)}")
    if memory.checks:
        lines.append(f"refuses    {inert(described(memory.checks))}; {count(memory.refused, 'call')} so far")
    return lines + [_anchor_line(anchor) for anchor in memory.anchors]


def _described(ws: Workspace, store: Store, memory: Memory, wait: bool) -> tuple[dict[str, Any], list[str]]:
    setting = ws.settings["half_life"]
    quotes = quotations(ws, memory, wait)
    before = said_before(ws, memory, wait)
    standing = {
        "strength": lifecycle.strength(memory, store.day, setting),
        "half_life": lifecycle.half_life(memory, setting),
        "utility": lifecycle.utility(memory),
        "retention": lifecycle.retention(memory),
    }
    linked: list[dict[str, Any]] = [
        {"id": other.id, "relation": relation, "text": other.text, "marks": marks(other)}
        for name, relation, _ in links.around(store, memory.id)
        if relation != links.DECLINED and (other := memory_table.get(store, name))
    ][:20]
    past = events.latest(store, 10, memory=memory.id)
    mirror = mirrors.path_of(store, mirrors.name_of(memory))
    data = memory.public() | {name: round(value, 3) for name, value in standing.items()}
    ageing = f"it halves in {standing['half_life']:.0f} days with a prompt"
    if memory.rule:
        ageing = "a rule does not fade"
    elif memory.pinned or memory.scope == "global":
        ageing = f"a {'pinned' if memory.pinned else 'global'} memory does not fade"
    status = f"{memory.status} ({memory.reason})" if memory.reason else memory.status
    protection = "; protected from fading" if lifecycle.is_protected(memory) else ""
    kind = f"{memory.kind}, a rule" if memory.rule else memory.kind
    taught = f", taught {count(memory.taught, 'time')}" if memory.taught > 1 else ""
    lines = [
        line(memory)[2:],
        "",
        f"kind       {kind}, from {memory.source}{taught}" + "".join(f" #{tag}" for tag in memory.tags),
        *_evidence_lines(memory, quotes, before),
        f"status     {status} {memory.successor}".rstrip(),
        f"strength   {standing['strength']:.2f}; {ageing}",
        f"retention  {standing['retention']:.2f} = 0.4 × importance {memory.importance:.2f} + 0.3 × reliability "
        f"{memory.reliability:.2f} + 0.3 × utility {standing['utility']:.2f}{protection}",
        f"use        used {memory.uses}, good {memory.good}, bad {memory.bad}; novelty {memory.novelty:.2f}",
        f"mirror     {mirror}",
        *(
            f"{link['relation']:<10} [{', '.join([link['id'], *link['marks']])}] {clip(link['text'], 70)}"
            for link in linked
        ),
        *(f"{day_of(event['time'])} {event['kind']} {event.get('why', '')}".rstrip() for event in past),
    ]
    return data | {"links": linked, "events": past, "mirror": mirror, "quotes": quotes, "said_before": before}, lines
