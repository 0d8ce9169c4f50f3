"""The memories that come with a file, when an agent reads or changes it, or the user mentions it."""

from __future__ import annotations

import os

from hippo.base import Busy
from hippo.checks import globs
from hippo.memories import DELIBERATE, is_project_path, memory_table
from hippo.project.checkouts import Checkouts
from hippo.store import sessions
from hippo.text import clip
from hippo.text.context import inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories import Memory
    from hippo.memories.injection import Injection
    from hippo.store import Store

_MOST = 40  # read for one path; far more than fit


def _about(store: Store, path: str) -> list[Memory]:
    """The file's own, then its globs', then its folders'; of each, those saved on purpose first, then the newest."""
    names = path.split("/")
    folders = ["/".join(names[:depth]) for depth in range(len(names) - 1, 0, -1)]
    matching = [glob for glob in memory_table.globs(store) if is_project_path(path) and globs.matches(glob, path)]
    found: dict[str, Memory] = {}
    for anchor in (path, *matching, *folders):
        own = memory_table.about_path(store, anchor, _MOST)
        for memory in sorted(own, key=lambda memory: (memory.source not in DELIBERATE, -memory.created)):
            if not (memory.marked_bad or memory.is_commit_lesson):
                found.setdefault(memory.id, memory)
    return list(found.values())


def offer_for_file(injection: Injection, given: str, cwd: str) -> None:
    ws = injection.ws
    checkouts = Checkouts(ws.project.root)
    path = checkouts.relative(given, cwd)
    about = _about(ws.store, path)
    if not about:  # it may have been reached through a link
        path = checkouts.relative(os.path.realpath(os.path.join(cwd, given)))
        about = _about(ws.store, path)
    about = injection.unseen(about, path)
    if not about:
        return
    try:
        # The hooks of one batch of reads run at once, so what this one gives is recorded before another looks.
        with ws.store.write():
            injection.window.shown += sessions.window(ws.store, ws.session, injection.agent).shown
            _offer(injection, path, about)
            sessions.change_window(ws.store, ws.session, injection.agent, injection.window.change)
    except Busy:
        _offer(injection, path, about)


def _offer(injection: Injection, path: str, about: list[Memory]) -> None:
    """What did not fit is counted once, and comes at the next read if it fits then."""
    wanted = injection.unseen(about)
    if wanted and injection.window.notes.get("too_long") != " ".join(memory.id for memory in wanted):
        heading = f"Remembered about {inert(clip(path, 200))}:"
        before = len(injection.offered)
        injection.offer(heading, wanted, injection.ws.settings["budget"], "about a file")
        if len(injection.offered) == before:
            injection.window.note({"too_long": " ".join(memory.id for memory in wanted)})
