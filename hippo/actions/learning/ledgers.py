"""Saving a ledger that has read more of its transcript, together with all that those lines taught."""

from __future__ import annotations

from hippo.model.sessions.ledger import FORMAT
from hippo.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.workspace import Workspace
    from hippo.actions.writes import LedgerWrite


def save_and_learn(ws: Workspace, write: LedgerWrite) -> None:
    """It runs inside `deferred`'s transaction."""
    name = write["name"]
    if sessions.ledger_offset(ws.store, name) != write["from_offset"]:
        return  # another process read these bytes first, and has drawn the same lessons
    if write["ledger"]["format"] != FORMAT:  # an earlier release left it in the spool
        from hippo.model.sessions.old_ledger import upgraded

        write["ledger"] = upgraded(write["ledger"])
    session = name.partition("/")[0]
    if write["forked_from"]:
        _copy_working(ws, write["forked_from"], name)
    if write["findings"]:
        from hippo.actions.learning.fixes import learn_from

        learn_from(ws, session, write["ledger"], write["findings"])
    sessions.save_ledger(ws.store, name, write["ledger"])


def _copy_working(ws: Workspace, parent: str, fork: str) -> None:
    working = sessions.working(ws.store, parent)
    if working and not sessions.working(ws.store, fork):
        if forked_from := sessions.get(ws.store, parent):
            working["ticks"] += forked_from.prompts  # the fork counts its prompts from zero
        sessions.save_working(ws.store, fork, working, ws.settings["max_sessions"])
