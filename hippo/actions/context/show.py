"""One memory in full: how it stands, what it is linked to and what has happened to it."""

from __future__ import annotations

from hippo.actions.memories.scopes import Readable
from hippo.model.context import line, marks
from hippo.model.memories import lifecycle
from hippo.model.memories.memory import is_id
from hippo.store import events, links, memories, mirrors
from hippo.words.text import clip, day_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.actions.workspace import Workspace
    from hippo.model.memories.memory import Memory
    from hippo.store.database import Store


def show(ws: Workspace, reference: str, wait: bool = True) -> tuple[dict[str, Any], list[str]]:
    """The data and the lines for a memory's id, or for a turn's reference, which has a colon."""
    if ":" in reference:
        from hippo.actions.past.search import around

        turn, lines = around(ws, reference, wait)
        return dict(turn), lines
    with Readable(ws) as stores:
        for store in stores[len(ws.stores()) :]:
            memory = memories.get(store, reference) if is_id(reference) else None
            if memory and not any(memories.get(own, reference) for own in ws.stores()):
                return _described(store, memory, ws.settings["half_life"])
    memory = ws.find(reference)
    return _described(ws.store_of(memory), memory, ws.settings["half_life"])


def _described(store: Store, memory: Memory, setting: int) -> tuple[dict[str, Any], list[str]]:
    standing = {
        "strength": lifecycle.strength(memory, store.day, setting),
        "half_life": lifecycle.half_life(memory, setting),
        "utility": lifecycle.utility(memory),
        "retention": lifecycle.retention(memory),
    }
    linked: list[dict[str, Any]] = [
        {"id": other.id, "relation": relation, "text": other.text, "marks": marks(other)}
        for name, relation, _ in links.around(store, memory.id)
        if relation != links.DECLINED and (other := memories.get(store, name))
    ][:20]
    past = events.latest(store, 10, memory=memory.id)
    mirror = mirrors.path_of(store, mirrors.name_of(memory))
    data = memory.public() | {name: round(value, 3) for name, value in standing.items()}
    ageing = f"it halves in {standing['half_life']:.0f} days with a prompt"
    if memory.pinned or memory.scope == "global":
        ageing = f"a {'pinned' if memory.pinned else 'global'} memory does not fade"
    status = f"{memory.status} ({memory.reason})" if memory.reason else memory.status
    protection = "; protected from fading" if lifecycle.is_protected(memory) else ""
    lines = [
        line(memory)[2:],
        "",
        f"kind       {memory.kind}, from {memory.source}" + "".join(f" #{tag}" for tag in memory.tags),
        f"status     {status} {memory.successor}".rstrip(),
        f"strength   {standing['strength']:.2f}; {ageing}",
        f"retention  {standing['retention']:.2f} = 0.4 × importance {memory.importance:.2f} + 0.3 × reliability "
        f"{memory.reliability:.2f} + 0.3 × utility {standing['utility']:.2f}{protection}",
        f"use        recalled {memory.uses}, good {memory.good}, bad {memory.bad}; novelty {memory.novelty:.2f}",
        f"mirror     {mirror}",
        *(
            f"{link['relation']:<10} [{', '.join([link['id'], *link['marks']])}] {clip(link['text'], 70)}"
            for link in linked
        ),
        *(f"{day_of(event['time'])} {event['kind']} {event.get('why', '')}".rstrip() for event in past),
    ]
    return data | {"links": linked, "events": past, "mirror": mirror}, lines
