"""What one mirror changes in the store, once it has been read."""

from __future__ import annotations

from hippo.base import Refused
from hippo.base.lean import digest
from hippo.memories import DELETED, DORMANT, LIVE, REJECTED, UNREVIEWED, Memory, has_verdict, memory_table, mirrors
from hippo.memories.mirror_format import FORMAT, Mirrored
from hippo.memories.status import link_to_successor, reject_value, set_status
from hippo.store import Store, events
from hippo.store.workspace import Workspace
from hippo.text import same_value

_WORDS = ("text", "summary", "cue", "data", "key", "terms", "untrusted")
_STANDING = ("kind", "tags", "importance", "pinned", "checks", "until")


def take(ws: Workspace, store: Store, found: Mirrored, name: str) -> bool:
    """Whether the memory is new or has changed. `name` says where it was found, for the log. No mirror is written."""
    from hippo.memories.remember import rejection_of

    if found.id in store.meta.get("purged", "").split():
        return False  # git has brought the file back
    memory = memory_table.get(store, found.id)
    before = memory.public() if memory else None
    if memory:
        _merge(ws, store, memory, found)
    else:
        memory = found
        memory.from_repository = store.scope == "project"
        _add(ws, store, memory)
    if memory.live and (barring := rejection_of(store, memory)) and barring.revision >= memory.revision:
        set_status(ws, store, memory, REJECTED, reason=barring.reason, revision=memory.revision, mirror=False, why="")
    if memory.replaced:
        break_ring(ws, store, memory)
    corrected = memory.status == REJECTED and _keep_correction(ws, store, memory, found.edit, name)
    if memory.public() == before:
        return corrected
    if memory.status == REJECTED:
        reject_value(ws, store, memory, mirror=False)
    events.add(store, ws.now, "stored", memory=memory.id, why=f"{'changed' if before else 'found'} in {name}")
    return True


def break_ring(ws: Workspace, store: Store, memory: Memory) -> None:
    """Two branches each replaced one memory by the other. The later choice stands, the same in every clone."""
    ring = [memory]
    while ring[-1].replaced and ring[-1].successor != memory.id:
        following = memory_table.get(store, ring[-1].successor)
        if not following or any(following.id == other.id for other in ring):
            return
        ring.append(following)
    if len(ring) > 1 and ring[-1].replaced:
        last_replaced = max(ring, key=lambda one: (int(one.valid_to), one.id))
        chosen = next(one for one in ring if one.id == last_replaced.successor)
        why = "live again: merged branches had left no version"
        set_status(ws, store, chosen, LIVE, revision=chosen.revision, mirror=False, why=why)


def _add(ws: Workspace, store: Store, memory: Memory) -> None:
    memory.created = memory.created or ws.now
    memory.valid_from = memory.valid_from or memory.created
    memory.origin.time = memory.created
    memory.day = store.day
    if memory.retired:
        memory.valid_to = memory.valid_to or ws.now
    memory_table.insert(store, memory, mirror=False)
    link_to_successor(store, memory)


def _version(memory: Memory) -> str:
    """Stands for what a memory tells an agent to do."""
    return digest(str((memory.text, memory.rule, memory.pinned, sorted(memory.checks.items()))))


def _merge(ws: Workspace, store: Store, memory: Memory, found: Mirrored) -> None:
    """The file's words win. Its status wins unless it predates a verdict, as the mirror on an old branch does."""
    own_version = memory.own_version if memory.from_repository else _version(memory)
    predates_verdict = found.revision < memory.revision and memory.reason != DELETED
    same_rejection = found.status == REJECTED and found.revision == memory.revision
    if memory.status == REJECTED and (predates_verdict or same_rejection) and not same_value(found.text, memory.text):
        # What was rejected stays rejected, and no other words are.
        if same_rejection:
            found.edit = found.edit or found.text
    else:
        for field in _WORDS:
            setattr(memory, field, getattr(found, field))
    for field in _STANDING:
        setattr(memory, field, getattr(found, field))
    _merge_newer_fields(memory, found)
    if store.scope == "project" and found.shared:  # anybody's commit may have changed it
        memory.from_repository = _version(memory) != own_version
        memory.own_version = own_version
    memory.shared |= found.shared
    if has_verdict(found) and not has_verdict(memory) and found.revision == memory.revision:
        memory.revision += 1  # retired by hand: the same mirror without that edit must not undo it
    memory.revision = max(memory.revision, found.revision)
    if predates_verdict or not (has_verdict(found) or memory.retired):
        memory_table.update(store, memory, mirror=False)
        return
    set_status(
        ws,
        store,
        memory,
        found.status,
        reason="" if found.status == LIVE else found.reason,
        successor=found.successor,
        valid_to=found.valid_to,
        revision=memory.revision,
        mirror=False,
        why="",
    )


def _merge_newer_fields(memory: Memory, found: Mirrored) -> None:
    """A field that the file lacks was removed on purpose, unless 0.1.0 wrote the file and did not know it."""
    is_complete = found.format >= FORMAT
    memory.unknown_fields = found.unknown_fields
    if is_complete or found.rule:
        memory.rule = found.rule
    if is_complete or found.anchors:
        known = {anchor.path: anchor for anchor in memory.anchors}  # with what sleep has found out about them
        given = [known.pop(anchor.path, anchor) for anchor in found.anchors]
        for anchor in given:
            anchor.named = False
        memory.anchors = (*given, *(anchor for anchor in known.values() if anchor.named))
    memory.origin.commit = memory.origin.commit or found.origin.commit
    memory.origin.file = memory.origin.file or found.origin.file
    memory.origin.branch = memory.origin.branch or found.origin.branch


def _keep_correction(ws: Workspace, store: Store, rejected: Memory, edit: str, name: str) -> bool:
    """One person rejected a memory and another corrected it: the correction becomes a memory of its own.

    The edit may only reword what was rejected, so it waits in review, and is given to no session before that.
    """
    if not edit:
        return False
    from hippo.memories.prepare import prepare

    draft = Memory(edit, rejected.source, kind=rejected.kind, tags=rejected.tags, importance=rejected.importance)
    try:
        prepare(draft)
    except Refused:
        return False
    draft.id = f"m{digest(rejected.id + draft.text, 4)}"  # the same in every clone
    is_known = memory_table.get(store, draft.id) or memory_table.with_value(store, draft)
    if is_known or draft.id in store.meta.get("purged", "").split():
        return False
    draft.pinned = rejected.pinned
    draft.rule = rejected.rule
    draft.anchors = rejected.anchors
    draft.shared = rejected.shared
    draft.from_repository = store.scope == "project"
    draft.status = DORMANT
    draft.reason = UNREVIEWED
    draft.review = f"it was edited on one branch while {rejected.id}, its earlier text, was rejected on another"
    _add(ws, store, draft)
    mirrors.record(store, mirrors.name_of(draft), mirrors.AWAY)
    events.add(store, ws.now, "stored", memory=draft.id, why=f"found in {name}, as a correction of {rejected.id}")
    return True
