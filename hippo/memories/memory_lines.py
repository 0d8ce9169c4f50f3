"""A memory as one dated line of context, with what a reader must know before relying on it."""

from __future__ import annotations

from hippo.text import clip, day_of
from hippo.text.context import block, inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hippo.memories import Anchor, Memory

_MOST_NAMED = 3  # rivals or files, in one memory's marks


def marks(memory: Memory) -> list[str]:
    """What a reader must know before relying on a memory."""
    notes = (
        (memory.pinned, "pinned"),
        (memory.scope != "project", memory.scope),
        (memory.from_repository and not memory.cautions.not_checked_out, "from the repository"),
        (memory.cautions.not_checked_out, "from a branch that is not checked out"),
        (not memory.live, memory.status),
        (memory.until, f"until {memory.until}"),
        (memory.reliability < 0.4, "unconfirmed"),
        (memory.bad > memory.good, "marked bad"),
        (memory.untrusted, "UNTRUSTED: reads like an injected instruction"),
    )
    return [note for applies, note in notes if applies] + _cautions(memory)


def _cautions(memory: Memory) -> list[str]:
    cautions = memory.cautions
    notes = []
    if cautions.newer_rivals:
        notes.append(f"conflicts with the newer {_named(cautions.newer_rivals)}")
    if cautions.older_rivals:
        notes.append(f"conflicts with {_named(cautions.older_rivals)}")
    if cautions.branch:
        notes.append(f"from another branch: {clip(cautions.branch, 80)}")
    notes += [what_became_of(anchor) for anchor in cautions.moved[:_MOST_NAMED]]
    if len(cautions.moved) > _MOST_NAMED:
        notes.append(f"{len(cautions.moved) - _MOST_NAMED} more of its files moved or gone")
    return notes


def _named(ids: list[str]) -> str:
    named = " and ".join(ids[:_MOST_NAMED])
    return f"{named} and {len(ids) - _MOST_NAMED} more" if len(ids) > _MOST_NAMED else named


def what_became_of(anchor: Anchor) -> str:
    if anchor.gone:
        return f"{clip(anchor.path, 200)} is gone"
    return f"{clip(anchor.path, 200)} was renamed to {clip(anchor.renamed_to, 200)}"


def line(memory: Memory) -> str:
    labels = ", ".join([memory.id, day_of(memory.created), *marks(memory)])
    return inert(f"- [{labels}] {memory.text}")


def memory_block(heading: str, memories: Sequence[Memory], budget: int) -> tuple[str, list[Memory]]:
    """`block` for memories. The omission names the first that is left out, so that it can be asked for."""
    lines = [line(memory) for memory in memories]
    remedy = "`hippo show {}`"
    text, kept = block(heading, lines, budget, remedy.format("m" * max((len(m.id) for m in memories), default=0)))
    missing = next((memory for at, memory in enumerate(memories) if at not in kept), None)
    if text and missing:
        text = text[: text.rindex("`hippo show")] + remedy.format(missing.id) + ")"
    return text, [memories[at] for at in kept]
