"""Which sessions only the archive still has."""

from __future__ import annotations

import os
from collections.abc import Iterable

from hippo import agents
from hippo.history.lookup import look_up
from hippo.store.sessions import get
from hippo.store.workspace import Workspace
from hippo.text import short_id


def hint(ws: Workspace, sessions: Iterable[str]) -> list[str]:
    """A line for the user, if the agents no longer have one of these sessions and the archive does."""
    names = [name for name in dict.fromkeys(sessions) if len(name) == 36][:20]
    followed = [known.id for name in names if (known := get(ws.store, name)) and os.path.exists(known.transcript)]
    gone = [name for name in names if name not in followed and not any(host.copies_of(name) for host in agents.every())]
    archived = look_up(ws, lambda index: [name for name in gone if index.sessions_from(name)]) if gone else None
    if not archived:
        return []
    named = ", ".join(map(short_id, archived[:5]))
    return [f"The agent no longer has its copy of {named}. `hippo reopen {short_id(archived[0])}` puts one back."]
