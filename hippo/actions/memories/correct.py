"""Verdicts on memories: outcomes, superseding, rejecting, forgetting and restoring; also pinning and sharing."""

from __future__ import annotations

from hippo.actions.memories.remember import reject_value, rejection_of, remember
from hippo.errors import HippoError
from hippo.model.memories.memory import DORMANT, FORGOTTEN, LIVE, REJECTED, SUPERSEDED, Memory
from hippo.model.memories.mirror import LEGACY_KEY
from hippo.secrets import mask
from hippo.store import events, links, memories, mirrors
from hippo.words.text import clip, same_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from hippo.actions.workspace import Workspace
    from hippo.store.database import Store


def _change(ws: Workspace, given: str, why: str, change: Callable[[Store, Memory], object]) -> Memory:
    """Read, change, log and mirror one memory, under the write lock."""
    store = ws.store_of(ws.find(given))
    with store.write():
        memory = ws.find(given)
        change(store, memory)
        memories.update(store, memory)
        events.add(store, ws.now, "judged", ws.session, memory.id, why=why)
    mirrors.flush(store)
    return memory


def _set_status(ws: Workspace, memory: Memory, status: str, reason: str = "") -> None:
    memory.status, memory.reason, memory.revision = status, reason, memory.revision + 1
    memory.valid_to = 0.0 if status == LIVE else memory.valid_to or ws.now


def _require_standing(memory: Memory) -> None:
    if memory.status == SUPERSEDED:
        raise HippoError(f"{memory.id} was superseded by {memory.successor}.", "Correct that one instead.")
    if memory.status == REJECTED:
        raise HippoError(f"{memory.id} was rejected.", f"`hippo reject {memory.id} --undo` lifts that.")


def outcome(ws: Workspace, ids: Sequence[str], good: bool) -> list[Memory]:
    """Mark memories as having helped or misled; with no ids, those of this session's last recall."""
    if not ids:
        last = events.latest(ws.store, 1, "recalled", ws.session)
        ids = [name for event in last for name in event["ids"] if any(memories.get(s, name) for s in ws.stores())]
    if not ids:
        raise HippoError("The last recall of this session returned no memory, or there was none.", "Give the ids.")
    judged = {memory.id: memory for memory in map(ws.find, ids)}
    for memory in judged.values():
        store = ws.store_of(memory)
        # A bad mark has to silence a memory however often it helped before, and a good one has to lift that.
        margin = memory.bad - memory.good if good else memory.good - memory.bad
        marks = max(1, margin if good else margin + 1)
        with store.write():
            memories.reinforce(store, memory.id, good=marks * good, bad=marks * (not good))
            events.add(store, ws.now, "judged", ws.session, memory.id, why=f"marked {'good' if good else 'bad'}")
    return [ws.find(name) for name in judged]


def supersede(ws: Workspace, given: str, text: str, source: str = "user") -> tuple[Memory, Memory]:
    """Replace a memory with a corrected one, which takes over its pin, tags and scope. Returns (old, new)."""

    if (known := ws.find(given)).kind == "fact" and known.live:
        from hippo.actions.memories import facts

        if new := facts.revise(ws, known, text, source):
            return ws.find(known.id), new

    def replace(store: Store, old: Memory) -> None:
        _require_standing(old)
        if same_text(old.text, mask(text[: len(old.text) + 100])):
            raise HippoError(f"That is what {old.id} already says.", "Give the corrected text.")
        draft = Memory(text, source, pinned=old.pinned, tags=old.tags, importance=max(0.5, old.importance))
        if old.kind != "fact":  # a fact's roles would no longer be those of its text
            draft.kind, draft.cue = old.kind, old.cue * (not old.data)
        _set_status(ws, old, SUPERSEDED)
        memories.update(store, old, mirror=False)  # so that its successor is not taken for a repeat or a conflict
        old.successor = remember(ws, draft, store).memory.id
        links.add(store, old.successor, old.id, links.SUPERSEDES)

    old = _change(ws, given, "superseded", replace)
    return old, ws.find(old.successor)


def reject(ws: Workspace, given: str, reason: str) -> Memory:
    """Retire a memory and bar its value, whatever its case or punctuation."""

    def bar(store: Store, memory: Memory) -> None:
        _set_status(ws, memory, REJECTED, clip(mask(reason[:4000]), 500))
        reject_value(ws, store, memory)

    return _change(ws, given, "rejected", bar)


def unreject(ws: Workspace, given: str) -> Memory:
    def lift(store: Store, memory: Memory) -> None:
        if memory.status != REJECTED:
            raise HippoError(f"{memory.id} is not rejected.", "`hippo list --status rejected` shows those that are.")
        for other in memories.by_key(store, memory.key):
            if other.id != memory.id and other.status == REJECTED:
                _set_status(ws, other, DORMANT, FORGOTTEN)
                memories.update(store, other)
        if memory.key.startswith(LEGACY_KEY):  # only a digest was ever known, so there is no text to bring back
            _set_status(ws, memory, DORMANT, FORGOTTEN)
        else:
            _set_status(ws, memory, SUPERSEDED if memory.successor else LIVE)

    return _change(ws, given, "rejection undone", lift)


def forget(ws: Workspace, given: str) -> Memory:
    def retire(_: Store, memory: Memory) -> None:
        _require_standing(memory)
        _set_status(ws, memory, DORMANT, FORGOTTEN)

    return _change(ws, given, "forgotten", retire)


def restore(ws: Workspace, given: str) -> Memory:
    def revive(store: Store, memory: Memory) -> None:
        _require_standing(memory)
        _require_standing(rejection_of(store, memory) or memory)
        if memory.retired:
            _set_status(ws, memory, LIVE)
        memory.status, memory.reason, memory.successor, memory.valid_to = LIVE, "", "", 0.0
        memory.day, memory.bad, memory.uses = store.day, min(memory.bad, memory.good), memory.uses + 1

    return _change(ws, given, "restored", revive)


def pin(ws: Workspace, given: str, pinned: bool = True) -> Memory:
    def mark(_: Store, memory: Memory) -> None:
        if pinned and not memory.live:
            _require_standing(memory)
            raise HippoError(f"{memory.id} is dormant.", f"Run `hippo restore {memory.id}` first.")
        memory.pinned = pinned

    return _change(ws, given, "pinned" if pinned else "unpinned", mark)


def share(ws: Workspace, given: str) -> Memory:
    """Move its mirror to memories/, where git may see it."""

    def promote(_: Store, memory: Memory) -> None:
        if memory.scope == "global":
            raise HippoError(
                f"{memory.id} is global, and so in no repository.", "Remember it in this project to share it."
            )
        memory.shared = True

    return _change(ws, given, "shared", promote)
