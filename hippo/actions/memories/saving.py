"""Saving a memory on purpose, with the turns that it cites and the files that it is about."""

from __future__ import annotations

from hippo import limits
from hippo.actions.memories.anchoring import anchor_to
from hippo.actions.memories.remember import remember
from hippo.errors import HippoError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hippo.actions.memories.remember import Written
    from hippo.actions.workspace import Workspace
    from hippo.model.memories.memory import Memory


def save(
    ws: Workspace,
    draft: Memory,
    everywhere: bool = False,
    refs: Sequence[str] = (),
    files: Sequence[str] = (),
    wait: bool = True,
) -> Written:
    """Nothing is saved if a reference or a file is unknown. `wait` allows a lost index to be rebuilt first."""
    ws.require_unpaused()
    if files and everywhere:
        raise HippoError("A global memory cannot be about one project's file.", "Save it in the project.")
    if len(files) > limits.FILES:
        raise HippoError(f"A memory can be about {limits.FILES} files.", "Name fewer, or save it as a rule.")
    anchors = [anchor_to(ws.project, given) for given in files]
    draft.anchors = tuple({anchor.path: anchor for anchor in anchors}.values())
    if refs:
        from hippo.actions.past.citations import cite

        cite(ws, draft, refs, wait)
    return remember(ws, draft, ws.global_store if everywhere else ws.store)
