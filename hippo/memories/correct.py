"""Verdicts on memories: outcomes, superseding, rejecting, forgetting and restoring; also pinning and sharing."""

from __future__ import annotations

from hippo.base import HippoError
from hippo.memories import (
    DORMANT,
    FORGOTTEN,
    LEARNED,
    LIVE,
    REJECTED,
    RULE_FILES,
    SUPERSEDED,
    Memory,
    links,
    memory_table,
    mirrors,
    quotes,
)
from hippo.memories.conflicts import link_conflicts
from hippo.memories.memory_table import find_memory
from hippo.memories.mirror_format import LEGACY_KEY
from hippo.memories.remember import rejection_of, remember
from hippo.memories.status import begin_superseding, reject_value, set_status
from hippo.secrets import masked_start
from hippo.store import events
from hippo.text import clip, day_of, same_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from hippo.memories.remember import Written
    from hippo.store import Store
    from hippo.store.workspace import Workspace


def _change(ws: Workspace, given: str, change: Callable[[Store, Memory], None], approved: bool = True) -> Memory:
    """Read one memory and change it under the write lock, then write its mirror."""
    store = ws.store_of(find_memory(ws, given).scope)
    with store.write():
        memory = find_memory(ws, given)
        change(store, memory)
    mirrors.flush(store)
    if memory.kind == "fact":
        link_conflicts(ws)
    if memory.rule and approved and RULE_FILES in ws.store.meta:
        from hippo.memories.rule_blocks import renew_blocks

        renew_blocks(ws)
    return memory


def _save(ws: Workspace, store: Store, memory: Memory, why: str) -> None:
    memory_table.update(store, memory)
    events.add(store, ws.now, "judged", ws.session, memory.id, why=why)


def _require_standing(memory: Memory) -> None:
    """Raise if the memory was superseded or rejected."""
    if memory.status == SUPERSEDED:
        raise HippoError(f"{memory.id} was superseded by {memory.successor}.", "Correct that one instead.")
    if memory.status == REJECTED:
        raise HippoError(f"{memory.id} was rejected.", f"`hippo reject {memory.id} --undo` lifts that.")


def _one_more_would_silence(memory: Memory) -> bool:
    return memory.source in LEARNED or memory.bad > memory.good


def outcome(ws: Workspace, ids: Sequence[str], good: bool) -> list[Memory]:
    """Mark memories as having helped or misled; with no ids, those of this session's last recall.

    Not all of several matches need have misled, so none of them is silenced unless it is named.
    """
    is_guess = not ids
    if not ids:
        last = events.latest(ws.store, 1, "recalled", ws.session)
        ids = [name for event in last for name in event["ids"] if any(memory_table.get(s, name) for s in ws.stores())]
    if not ids:
        raise HippoError("The last recall of this session returned no memory, or there was none.", "Give the ids.")
    judged = {memory.id: memory for memory in (find_memory(ws, given) for given in ids)}
    for memory in judged.values():
        store = ws.store_of(memory.scope)
        if is_guess and not good and len(judged) > 1 and _one_more_would_silence(memory):
            continue
        with store.write():
            memory_table.set_mark(store, memory, good)
            events.add(store, ws.now, "judged", ws.session, memory.id, why=f"marked {'good' if good else 'bad'}")
    return [find_memory(ws, name) for name in judged]


def outcome_lines(judged: list[Memory], good: bool) -> list[str]:
    lines = []
    for memory in judged:
        said = f"Marked {'good' if good else 'bad'}"
        if not good and memory.bad <= memory.good:
            said = "Not marked, as only one of several may have misled; name it"
        elif not good and (memory.pinned or memory.rule):
            said += ", but a rule or pin is given until you forget it"
        elif not good:
            said += ", and withheld" if memory.marked_bad else "; a second mark by its id withholds it"
        lines.append(f"{said}: {memory.id}  {clip(memory.text, 60)}")
    return lines


def supersede(
    ws: Workspace, given: str, text: str, source: str = "user", rewording: bool = False
) -> tuple[Memory, Memory]:
    """Replace a memory with a corrected one. Returns (old, new).

    A `rewording` says the same in better words, so it also keeps the origin, the check and the end date, and is no more
    shared than the old one.
    """
    old = find_memory(ws, given)
    if old.kind == "fact" and old.live:
        from hippo.memories import facts

        if new := facts.revise(ws, old, text, source):
            return find_memory(ws, old.id), new
    draft = Memory(text, source)
    if rewording:
        for field in ("shared", "origin", "checks", "until", "refused"):
            setattr(draft, field, getattr(old, field))
        draft.valid_from = ws.now
    new = replace(ws, old.id, draft).memory
    if rewording:
        store = ws.store_of(new.scope)
        with store.write():
            for quote in quotes.of(store, old.id):
                quotes.add(store, new.id, quote)
    return find_memory(ws, old.id), find_memory(ws, new.id)


def replace(ws: Workspace, given: str, draft: Memory, approved: bool = True, stays_a_rule: bool = True) -> Written:
    """Save a draft in place of a memory, whose pin, tags, files and scope it takes over.

    Unless somebody has `approved`, nothing changes that git could see, until the new one is kept or shared.
    """
    results = []

    def change(store: Store, old: Memory) -> None:
        _require_standing(old)
        if same_text(old.text, masked_start(draft.text, len(old.text) + 100)):
            raise HippoError(f"That is what {old.id} already says.", "Give the corrected text.")
        draft.pinned = draft.pinned or old.pinned
        draft.rule = draft.rule or (old.rule and stays_a_rule)
        draft.tags = draft.tags or old.tags
        draft.importance = max(draft.importance, old.importance)
        draft.taught = max(draft.taught, old.taught)
        draft.anchors = draft.anchors or tuple(anchor for anchor in old.anchors if anchor.named or not anchor.gone)
        if old.kind != "fact" and draft.kind == "note":  # a fact's roles would no longer be those of its text
            draft.kind = old.kind
        if old.kind != "fact" and not old.data:  # otherwise the cue finds a fix, which the new text does not have
            draft.cue = old.cue
        begin_superseding(ws, store, old)
        results.append(remember(ws, draft, store))
        successor = results[0].memory.id
        set_status(ws, store, old, SUPERSEDED, successor=successor, why="superseded", mirror=approved or not old.shared)

    _change(ws, given, change, approved)
    return results[0]


def reject(ws: Workspace, given: str, reason: str) -> Memory:
    """Retire a memory and bar its value, whatever its case or punctuation."""

    def bar(store: Store, memory: Memory) -> None:
        set_status(ws, store, memory, REJECTED, reason=clip(masked_start(reason, 4000), 500), why="rejected")
        reject_value(ws, store, memory)

    return _change(ws, given, bar)


def unreject(ws: Workspace, given: str) -> Memory:
    why = "rejection undone"

    def lift(store: Store, memory: Memory) -> None:
        if memory.status != REJECTED:
            raise HippoError(f"{memory.id} is not rejected.", "`hippo list --status rejected` shows those that are.")
        for other in memory_table.with_value(store, memory):
            if other.status == REJECTED:
                set_status(ws, store, other, DORMANT, reason=FORGOTTEN, why=why)
        if memory.key.startswith(LEGACY_KEY):  # only a digest was ever known, so there is no text to bring back
            set_status(ws, store, memory, DORMANT, reason=FORGOTTEN, why=why)
        else:
            set_status(ws, store, memory, SUPERSEDED if memory.successor else LIVE, why=why)

    return _change(ws, given, lift)


def forget(ws: Workspace, given: str) -> Memory:
    def retire(store: Store, memory: Memory) -> None:
        _require_standing(memory)
        set_status(ws, store, memory, DORMANT, reason=FORGOTTEN, why="forgotten")

    return _change(ws, given, retire)


def restore(ws: Workspace, given: str) -> Memory:
    def revive(store: Store, memory: Memory) -> None:
        latest = memory_table.current(store, memory)
        has_lost_its_successor = memory.status == SUPERSEDED and (latest.replaced or latest.retired)
        if not has_lost_its_successor:
            _require_standing(memory)
        if barring := rejection_of(store, memory):
            _require_standing(barring)
        memory.day = store.day
        memory.uses += 1
        if memory.until < day_of(ws.now):
            memory.until = ""
        memory.lift_bad_mark()
        set_status(ws, store, memory, LIVE, why="restored")

    return _change(ws, given, revive)


def pin(ws: Workspace, given: str, pinned: bool = True) -> Memory:
    def mark(store: Store, memory: Memory) -> None:
        if pinned and not memory.live:
            _require_standing(memory)
            raise HippoError(f"{memory.id} is dormant.", f"Run `hippo restore {memory.id}` first.")
        memory.pinned = pinned
        _save(ws, store, memory, "pinned" if pinned else "unpinned")

    return _change(ws, given, mark)


def amend(ws: Workspace, given: str, check: dict[str, list[str]], until: str) -> Memory:
    """Set a rule's check and its last day."""

    def change(store: Store, memory: Memory) -> None:
        if (memory.checks, memory.until) != (check, until):
            memory.checks = check
            memory.until = until
            _save(ws, store, memory, "its check or end date was changed")

    return _change(ws, given, change)


def share(ws: Workspace, given: str) -> Memory:
    """Move its mirror to memories/, where git may see it."""

    def promote(store: Store, memory: Memory) -> None:
        if memory.scope == "global":
            raise HippoError(
                f"{memory.id} is global, and so in no repository.", "Remember it in this project to share it."
            )
        memory.shared = True
        if not mirrors.stamp_on_disk(store, mirrors.name_of(memory)):
            mirrors.record(store, mirrors.name_of(memory), "")  # so that it is written, wherever else it may be
        _save(ws, store, memory, "shared")
        for earlier in replaced_by(store, memory):  # its mirror may have waited for this
            memory_table.update(store, earlier)

    return _change(ws, given, promote)


def replaced_by(store: Store, memory: Memory) -> list[Memory]:
    linked = memory_table.by_ids(store, [name for name, _, _ in links.around(store, memory.id)])
    return [earlier for earlier in linked if earlier.status == SUPERSEDED and earlier.successor == memory.id]
