"""A hook's writes: gathered while it runs and made in one transaction at its end. `store.writes` names their fields.

A hook never waits long behind another writer. If the store is busy, its writes go to a spool file in the user's
folder (where no clone can plant one), and whoever next gets the lock makes them.
"""

from __future__ import annotations

import os
import time

from hippo.base import Busy, HippoError, Unwritable
from hippo.base.files import remove, write_text
from hippo.base.lean import dumps, loads
from hippo.project import spool_folder
from hippo.store import events, sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store.sessions import Window
    from hippo.store.workspace import Workspace
    from hippo.store.writes import Write

_MOST_SPOOLED = 100


def _spool(ws: Workspace) -> str:
    return spool_folder(ws.project.root)


def _make(ws: Workspace, write: Write) -> None:
    store = ws.store
    if write["kind"] == "visit":
        sessions.note_visit(store, write["visit"])
    elif write["kind"] == "context":
        sessions.change_window(store, write["session"], write["agent"], write["change"])
    elif write["kind"] == "meta":
        store.set(write["key"], write["value"])
    elif write["kind"] == "event":
        events.add(store, write["time"], write["event"], write["session"], write["memory"], **write["detail"])
    elif write["kind"] == "day":
        store.refresh()
        if store.meta.get("today") != write["date"]:  # another date, not a later one: a clock that jumps adds one day
            store.set("day", store.day + 1)
            store.set("today", write["date"])
    elif write["kind"] == "caught_up":
        from hippo.memories import quotes

        quotes.mark_shown(store, write["digests"])
    elif write["kind"] == "failure":
        from hippo.fixes.failures import log_failure

        log_failure(ws, write)
    elif write["kind"] == "ledger":
        from hippo.sessions.follow import save_and_learn

        save_and_learn(ws, write)
    else:
        from hippo.sessions.summary_lessons import keep_lessons

        keep_lessons(ws, write)


def commit(ws: Workspace, writes: list[Write]) -> None:
    """Make the writes now, after any that are spooled; or spool them too."""
    try:
        apply_spooled(ws)
        make_all(ws, writes)
    except Busy as error:
        if isinstance(error, Unwritable):  # that may last for good, and each hook reads the whole spool
            for old in _spooled(ws)[:-_MOST_SPOOLED]:
                remove(old)
        os.makedirs(_spool(ws), 0o700, exist_ok=True)
        path = os.path.join(_spool(ws), f"{time.time_ns()}-{os.getpid()}.json")
        write_text(path, dumps({"session": ws.session, "writes": writes}))


def make_all(ws: Workspace, writes: list[Write]) -> None:
    with ws.store.write():
        for write in writes:
            _make(ws, write)


def _spooled(ws: Workspace) -> list[str]:
    try:
        names = os.listdir(_spool(ws))
    except OSError:
        return []
    return [os.path.join(_spool(ws), name) for name in sorted(names) if name.endswith(".json")]


def _read(path: str) -> tuple[str, list[Write]]:
    """The session and its writes. A file that is gone or damaged has none."""
    try:
        with open(path, "rb") as file:
            content = loads(file.read().decode())
        if isinstance(content, dict):
            return content["session"], content["writes"]
        from hippo.store.upgrade import upgraded_writes

        return content[0], upgraded_writes(content[1], os.stat(path).st_mtime)
    except (OSError, ValueError, LookupError, TypeError):
        return "", []


def apply_spooled(ws: Workspace) -> None:
    own_session = ws.session
    for path in _spooled(ws):
        name = os.path.basename(path)
        try:
            with ws.store.write():
                # The file can only be removed after the commit, so the commit notes that it has been made.
                ws.store.refresh()
                made = str(ws.store.meta.get("spooled", "")).split()
                if name not in made:
                    ws.session, writes = _read(path)
                    make_all(ws, writes)
                    ws.store.set("spooled", " ".join([*made[-40:], name]))
        except Busy:
            raise
        except (HippoError, LookupError, TypeError, ValueError) as error:  # one bad file must not jam all later writes
            from hippo.project import log

            log.record("spool", ws.project.root, error)
        finally:
            ws.session = own_session
        remove(path)


def current_window(ws: Workspace, agent: str) -> Window:
    """The agent's context as its last hook left it, even if that hook's writes are still in the spool."""
    pending = [write for path in _spooled(ws) for write in _read(path)[1]]
    window = sessions.window(ws.store, ws.session, agent)
    for write in pending:
        if write["kind"] == "context" and (write["session"], write["agent"]) == (ws.session, agent):
            window.apply(write["change"])
    return window
