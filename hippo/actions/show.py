"""One memory in full: how it stands, what it is linked to and what has happened to it."""

from __future__ import annotations

from hippo.model import lifecycle
from hippo.model.context import line
from hippo.store import events, links, memories, mirrors
from hippo.text import clip, day_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.actions.workspace import Workspace


def show(ws: Workspace, reference: str) -> tuple[dict[str, Any], list[str]]:
    """The data and the lines for a memory's id, or for a turn's reference, which has a colon."""
    if ":" in reference:
        from hippo.actions.history import around

        return around(ws, reference)
    memory = ws.find(reference)
    store, setting = ws.store_of(memory), ws.settings["half_life"]
    standing = {
        "strength": lifecycle.strength(memory, store.day, setting),
        "half_life": lifecycle.half_life(memory, setting),
        "utility": lifecycle.utility(memory),
        "retention": lifecycle.retention(memory),
    }
    linked = [
        {"id": other.id, "relation": relation, "text": other.text}
        for name, relation, _ in links.around(store, memory.id)
        if (other := memories.get(store, name))
    ]
    past = events.latest(store, 10, memory=memory.id)
    mirror = mirrors.path_of(store, mirrors.name_of(memory))
    data = memory.public() | {name: round(value, 3) for name, value in standing.items()}
    lines = [
        line(memory)[2:],
        "",
        f"kind       {memory.kind}, from {memory.source}" + "".join(f" #{tag}" for tag in memory.tags),
        f"status     {memory.status}{f' ({memory.reason})' * bool(memory.reason)} {memory.successor}".rstrip(),
        "strength   {strength:.2f}; it halves in {half_life:.0f} days with a prompt".format(**standing),
        f"retention  {standing['retention']:.2f} = 0.4 × importance {memory.importance:.2f} + 0.3 × reliability "
        f"{memory.reliability:.2f} + 0.3 × utility {standing['utility']:.2f}"
        + "; protected from fading"
        * lifecycle.is_protected(memory),
        f"use        recalled {memory.uses}, good {memory.good}, bad {memory.bad}; novelty {memory.novelty:.2f}",
        f"mirror     {mirror}",
        *(f"{link['relation']:<10} {link['id']}  {clip(link['text'], 70)}" for link in linked),
        *(f"{day_of(event['time'])} {event['kind']} {event.get('why', '')}".rstrip() for event in past),
    ]
    return data | {"links": linked, "events": past, "mirror": mirror}, lines
