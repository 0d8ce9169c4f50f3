"""A hook's writes: gathered while it runs and made in one transaction at its end.

A hook never waits long behind another writer. If the store is busy, its writes go to a spool file in the user's
folder (where no clone can plant one), and whoever next gets the lock makes them.
"""

from __future__ import annotations

import os
import time

from hippo.errors import Busy, HippoError
from hippo.files import read_text, remove, write_text
from hippo.project import hippo_home
from hippo.runtime.lean import digest, dumps, loads
from hippo.store import events, sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.actions.workspace import Workspace

    Write = list[Any]  # the name of a write, then its arguments, all JSON


def _spool(ws: Workspace) -> str:
    return os.path.join(hippo_home(), "spool", digest(ws.project.root))


def _make(ws: Workspace, name: str, *given: Any) -> None:
    store = ws.store
    if name == "session":
        sessions.save(store, given[0])
    elif name == "meta":
        store.set(*given)
    elif name == "event":
        events.add(store, *given[:4], **given[4])
    elif name == "day":
        store.refresh()
        if store.meta.get("today") != given[0]:  # another date, not a later one: a clock that jumps adds one day
            store.set("day", store.day + 1)
            store.set("today", given[0])
    else:
        from hippo.actions.learning.fixes import make_write

        make_write(ws, name, *given)


def commit(ws: Workspace, writes: list[Write]) -> None:
    """Make the writes now, after any that are spooled; or spool them too."""
    try:
        apply_spooled(ws)
        make_all(ws, writes)
    except Busy:
        os.makedirs(_spool(ws), 0o700, exist_ok=True)
        write_text(os.path.join(_spool(ws), f"{time.time_ns()}-{os.getpid()}.json"), dumps([ws.session, writes]))


def make_all(ws: Workspace, writes: list[Write]) -> None:
    with ws.store.write():
        for write in writes:
            _make(ws, *write)


def _spooled(ws: Workspace) -> list[str]:
    try:
        names = os.listdir(_spool(ws))
    except OSError:
        return []
    return [os.path.join(_spool(ws), name) for name in sorted(names) if name.endswith(".json")]


def _read(path: str) -> tuple[str, list[Write]]:
    try:
        session, writes = loads(read_text(path))
    except (OSError, ValueError, TypeError):
        return "", []
    return session, writes


def apply_spooled(ws: Workspace) -> None:
    for path in _spooled(ws):
        name, own = os.path.basename(path), ws.session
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
            from hippo import log

            log.record("spool", ws.project.root, error)
        finally:
            ws.session = own
        remove(path)


def current_session(ws: Workspace) -> sessions.Session:
    """This session as its last hook left it, even if that hook's writes are still in the spool."""
    for path in reversed(_spooled(ws)):
        session, writes = _read(path)
        for write in writes if session == ws.session else ():
            if write[0] == "session":
                return sessions.Session(write[1])
    return sessions.get(ws.store, ws.session) or sessions.new(ws.session, ws.now)
