"""reflect and review. Each reads through the `read` gateway, and so in plan mode too."""

from __future__ import annotations

from hippo.base import HippoError
from hippo.store.workspace import Workspace
from hippo.text.context import SIGN
from hippo.tools.tool import ADDS, CHANGES, LIMIT, READS, SWITCH, TEXT, Tool, argument
from hippo.tools.upkeep_tools import run_command


def _reflect(
    ws: Workspace, after: str = "", known: bool = False, done: tuple[str, ...] = (), decline: tuple[str, ...] = ()
) -> str:
    from hippo.rules import reflect

    if sum(map(bool, (after, known, done or decline))) > 1:
        raise HippoError("after and known each go alone.", "Call it once for each.")
    if done or decline:
        return f"{SIGN} {reflect.close(ws, done, decline).sentence()}"
    if known:
        return reflect.known_text(reflect.known(ws))
    if reflect.awaits_backfill(ws):
        ws.make_store()
        if run_command(ws, "sleep")[0] is None:
            raise HippoError("This project's earlier sessions are still being read.", "Ask again in a minute.")
        ws.store.refresh()
    page = reflect.next_page(ws, after, wait=False)
    onward = f'\nFor the next page, give {{"after": "{page["page"]}"}}.' if page["remaining"] else ""
    return reflect.page_text(page) + onward


def _review(ws: Workspace, limit: int = 20, verdict: str = "", ids: tuple[str, ...] = (), text: str = "") -> str:
    from hippo.rules import review
    from hippo.rules.review import review_text

    if verdict:
        return f"{SIGN} {' '.join(review.settle(ws, verdict, ids, text))}"
    if ids or text:
        raise HippoError("Nothing was changed: there is no verdict.", "Give keep, reword, share or reject.")
    return review_text(review.review(ws, limit, wait=False))


_REVIEW = "The memories that need a person: new, unconfirmed, contradictory or stale, each with its evidence."
_VERDICT = argument("string", enum=["keep", "reword", "share", "reject"])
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
    Tool(
        "review",
        f"{_REVIEW} verdict settles ids; text is the new wording, or the reason to reject.",
        CHANGES,
        _review,
        {"limit": LIMIT, "verdict": _VERDICT, "ids": _TEXTS, "text": TEXT},
        reading_form=Tool("review", _REVIEW, READS, _review, {"limit": LIMIT}),
    ),
]
