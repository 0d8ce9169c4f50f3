"""The lock that sleep and the erasures share."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from hippo.base import Busy
from hippo.project import global_folder
from hippo.store.workspace import Workspace


@contextmanager
def one_at_a_time(ws: Workspace, seconds: float = -1) -> Iterator[None]:
    """The project's sleep lock, which dies with its holder."""
    try:
        with FileLock(os.path.join(ws.store.folder or global_folder(), "sleep.lock"), timeout=seconds):
            yield
    except Timeout:
        raise Busy("Another sleep is still running.", "Try again when it is done.") from None
