"""The wording that the tools' results share."""

from __future__ import annotations

from hippo.model.context import SIGN, block, inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hippo.actions.workspace import Workspace


def signed(lines: Iterable[str]) -> str:
    """The lines, marked as hippo's, with any markup in them made harmless."""
    return "\n".join([SIGN, *map(inert, lines)])


def listing(ws: Workspace, heading: str, lines: list[str], nothing: str) -> str:
    """As many whole lines as the recall budget holds, or the sentence `nothing`."""
    return block(heading, lines, ws.settings["recall_budget"], "ask for less")[0] or f"{SIGN} {nothing}"
