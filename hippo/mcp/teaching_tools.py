"""reflect and review. Each reads through the `read` gateway, and so in plan mode too."""

from __future__ import annotations

from hippo.actions.workspace import Workspace
from hippo.errors import HippoError
from hippo.mcp.tool import ADDS, READS, SWITCH, TEXT, Tool, argument
from hippo.model.context import SIGN


def _reflect(
    ws: Workspace, after: str = "", known: bool = False, done: tuple[str, ...] = (), decline: tuple[str, ...] = ()
) -> str:
    from hippo.actions.learning import proposals, reflect

    if sum(map(bool, (after, known, done or decline))) > 1:
        raise HippoError("after and known each go alone.", "Call it once for each.")
    if done or decline:
        return f"{SIGN} {proposals.close(ws, done, decline).sentence()}"
    if known:
        return proposals.known_text(proposals.known(ws))
    page = reflect.next_page(ws, after, wait=False)
    onward = f'\nFor the next page, give {{"after": "{page["page"]}"}}.' if page["remaining"] else ""
    return reflect.page_text(page) + onward


_TEXTS = argument("array", items=TEXT)
_REFLECT = "A page of the user's unread words, to find lessons in. known lists what is held or was turned down."
TOOLS = [
    Tool(
        "reflect",
        f"{_REFLECT} done marks pages as read; decline keeps proposals from being made again.",
        ADDS,
        _reflect,
        {"after": TEXT, "known": SWITCH, "done": _TEXTS, "decline": _TEXTS},
        reading_form=Tool("reflect", _REFLECT, READS, _reflect, {"after": TEXT, "known": SWITCH}),
    ),
]
