"""Reading and writing memories, and their search index."""

from __future__ import annotations

import os
import time

from hippo.base import HippoError
from hippo.base.lean import dumps, loads
from hippo.memories import BAD, EDITABLE, FIELDS, GOOD, Anchor, Memory, Origin, cautions
from hippo.store import switches
from hippo.text import clip, key_of, same_text, same_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

    from hippo.store import Store
    from hippo.store.workspace import Workspace

_SELECT = f"SELECT {', '.join(FIELDS)} FROM memories"
_WRITTEN = FIELDS[1:]
_RULE_ORDER = "taught DESC, source IN ('user', 'agent') DESC, created DESC, n DESC"  # as `rule_order`
_LONGEST_CHAIN = 100  # of successors; hand-edited mirrors may name each other in a ring


def _memory(store: Store, row: Sequence[Any]) -> Memory:
    memory = Memory.__new__(Memory)
    fields = memory.__dict__
    fields.update(zip(FIELDS, row))
    memory.tags = tuple(fields["tags"].split("\n")) if fields["tags"] else ()
    memory.data = loads(fields["data"]) if fields["data"] else {}
    memory.checks = loads(fields["checks"]) if fields["checks"] else {}
    memory.pinned = bool(memory.pinned)
    memory.shared = bool(memory.shared)
    memory.untrusted = bool(memory.untrusted)
    memory.rule = bool(memory.rule)
    memory.from_repository = bool(memory.from_repository)
    memory.origin = _read_origin(fields["origin"], memory)
    memory.anchors = tuple(Anchor(**anchor) for anchor in loads(fields["anchors"])) if fields["anchors"] else ()
    memory.scope = store.scope
    return memory


def _read_origin(stored: str, memory: Memory) -> Origin:
    if not stored:  # format 1 knew no more than this
        commit = memory.data.get("commit", "") if memory.source == "git" else ""
        return Origin(session=memory.session, commit=str(commit))
    origin = Origin(**loads(stored))
    origin.turns = tuple(origin.turns)
    origin.refs = tuple(origin.refs)
    return origin


def _known_fields(record: Origin | Anchor) -> dict[str, object]:
    return {name: getattr(record, name) for name in record.__slots__ if getattr(record, name)}


def _row(memory: Memory) -> list[object]:
    packed = {
        "tags": "\n".join(memory.tags),
        "data": dumps(memory.data) if memory.data else "",
        "checks": dumps(memory.checks) if memory.checks else "",
        "origin": dumps(_known_fields(memory.origin)),
        "anchors": dumps([_known_fields(anchor) for anchor in memory.anchors]) if memory.anchors else "",
    }
    return [packed[name] if name in packed else getattr(memory, name) for name in _WRITTEN]


def select(store: Store, clause: str, given: Sequence[Any] = ()) -> list[Memory]:
    """For the modules of this package; actions ask through the named functions."""
    return cautions.attach(store, [_memory(store, row) for row in store.rows(f"{_SELECT} {clause}", given)])


def get(store: Store, memory_id: str) -> Memory | None:
    return next(iter(select(store, "WHERE id = ?", (memory_id,))), None)


def starting_with(store: Store, prefix: str) -> list[Memory]:
    return select(store, "WHERE id >= ? AND id < ? ORDER BY id LIMIT 5", (prefix, prefix + "~"))


def by_rows(store: Store, rows: Iterable[int]) -> list[Memory]:
    return select(store, f"WHERE n IN ({','.join(str(int(n)) for n in rows)})")


def by_ids(store: Store, ids: Iterable[str]) -> list[Memory]:
    return [memory for memory_id in ids if (memory := get(store, memory_id))]


def has_all(store: Store, ids: Iterable[str]) -> bool:
    return all(store.value("SELECT 1 FROM memories WHERE id = ?", (memory_id,)) for memory_id in ids)


def by_key(store: Store, key: str) -> list[Memory]:
    return select(store, "WHERE key = ? ORDER BY n", (key,))


def with_text(store: Store, memory: Memory) -> list[Memory]:
    """The memories of any status that have the same text as this one, which has to have its key."""
    return [other for other in by_key(store, memory.key) if same_text(other.text, memory.text)]


def with_value(store: Store, memory: Memory) -> list[Memory]:
    """The other memories that a rejection of this one covers: the same words, however spaced or punctuated."""
    others = [other for other in by_key(store, memory.key) if other.id != memory.id]
    if memory.key != key_of(memory.text):  # an imported rejection that has only a digest, and no text to compare
        return others
    return [other for other in others if same_value(other.text, memory.text)]


def about_path(store: Store, path: str, limit: int = -1) -> list[Memory]:
    """The newest live memories that are anchored to a file, under its first name or the one that it was renamed to."""
    anchored = "id IN (SELECT memory FROM memory_paths WHERE path = ?)"
    return select(store, f"WHERE {anchored} AND status = 'live' ORDER BY n DESC LIMIT ?", (path, limit))[::-1]


def any_about_a_file(store: Store) -> bool:
    sql = "SELECT 1 FROM memory_paths p CROSS JOIN memories m ON m.id = p.memory WHERE m.status = 'live' LIMIT 1"
    return bool(store.value(sql))


def live_texts(store: Store, after: int = 0) -> list[tuple[int, str, bool]]:
    """(row, text, whether it has anchors) of the live memories after a row. Reading them whole is much slower."""
    return store.rows("SELECT n, text, anchors != '' FROM memories WHERE n > ? AND status = 'live'", (after,))


def by_cue(store: Store, cue: str) -> list[Memory]:
    return select(store, "WHERE cue > '' AND cue = ? ORDER BY n", (cue,))


def by_cue_prefix(store: Store, prefix: str) -> list[Memory]:
    return select(store, "WHERE cue > '' AND cue >= ? AND cue < ? ORDER BY n", (prefix, prefix + "\U0010ffff"))


def any_confirmed_lesson(store: Store) -> bool:
    """Whether a learned fix has worked more often than it has failed."""
    return bool(store.value("SELECT 1 FROM memories WHERE cue > '' AND cue >= 'fix:' AND cue < 'fix;' AND good > bad"))


def current(store: Store, memory: Memory) -> Memory:
    """The memory, or the last of those that have superseded or absorbed it."""
    for _ in range(_LONGEST_CHAIN):
        successor = get(store, memory.successor) if memory.replaced else None
        if not successor:
            break
        memory = successor
    return memory


def _in_force(found: list[Memory]) -> list[Memory]:
    return [memory for memory in found if not memory.cautions.not_checked_out]


def rules(store: Store, limit: int = -1) -> list[Memory]:
    """The live rules, the most often taught first."""
    return _in_force(select(store, f"WHERE rule AND status = 'live' ORDER BY {_RULE_ORDER} LIMIT ?", (limit,)))


def with_checks(store: Store) -> list[Memory]:
    return select(store, "WHERE checks != '' AND status = 'live' AND rule AND NOT untrusted ORDER BY n")


def standing_versions(store: Store) -> list[tuple[str, str]]:
    """The id and the text of each rule and pin in force. Reading them whole is much slower."""
    live = "SELECT id, text, from_repository FROM memories WHERE status = 'live' AND"
    rows = store.rows(f"{live} rule UNION {live} pinned")
    return [(name, text) for name, text, came in rows if not came or cautions.is_checked_out(store, name)]


def repositorys_mirrors(store: Store) -> list[tuple[str, str]]:
    """The name and recorded stamp of the mirror of each rule and pin that is as a commit left it."""
    came = "SELECT 'memories/' || id || '.md' FROM memories WHERE from_repository AND status = 'live' AND"
    return store.rows(f"SELECT path, stamp FROM mirrors WHERE path IN ({came} rule UNION {came} pinned)")


def ended_before(store: Store, day: str) -> list[Memory]:
    return select(store, "WHERE until != '' AND status = 'live' AND until < ?", (day,))


def turned_down(store: Store) -> list[Memory]:
    """What was rejected, superseded, forgotten or declined."""
    return select(store, "WHERE status IN ('rejected', 'superseded') OR reason IN ('forgotten', 'declined')")


def count_refusal(store: Store, memory_id: str) -> None:
    store.db.execute("UPDATE memories SET refused = refused + 1 WHERE id = ?", (memory_id,))


def globs(store: Store) -> list[str]:
    """The paths that memories are about and that may be globs."""
    return [path for (path,) in store.rows("SELECT DISTINCT path FROM memory_paths WHERE path GLOB '*[*?{]*'")]


def learned_after(store: Store, row: int, limit: int) -> list[Memory]:
    """The newest live memories after a row that hippo learned unasked."""
    learned = "source IN ('transcript', 'failure', 'git', 'summary') AND status = 'live' AND NOT untrusted"
    return select(store, f"WHERE n > ? AND {learned} ORDER BY n DESC LIMIT ?", (row, limit))


def pinned(store: Store) -> list[Memory]:
    return _in_force(select(store, "WHERE pinned AND status = 'live' ORDER BY n"))


def latest_deliberate(store: Store, limit: int) -> list[Memory]:
    clause = (
        "WHERE source IN ('user', 'agent') AND status = 'live' AND bad <= good"
        " AND NOT (pinned OR rule OR untrusted OR from_repository)"
    )
    return select(store, f"{clause} AND cue != 'identity' ORDER BY created DESC, n DESC LIMIT ?", (limit,))


def listed(
    store: Store, status: str = "live", tag: str = "", kind: str = "", limit: int = -1, only_rules: bool = False
) -> list[Memory]:
    """Pins first, then newest first; rules alone come in their own order. An empty status, tag or kind means any."""
    ending = f"AND rule ORDER BY {_RULE_ORDER}" if only_rules else "ORDER BY pinned DESC, created DESC, n DESC"
    return select(
        store,
        "WHERE ?1 IN ('', status) AND ?2 IN ('', kind) AND (?3 = '' OR instr(char(10) || tags || char(10), "
        f"char(10) || ?3 || char(10))) {ending} LIMIT ?4",
        (status, kind, tag, limit),
    )


def every(store: Store, status: str = "", after: int = 0) -> Iterator[Memory]:
    """Oldest first, a page at a time, so that the caller may write as it goes."""
    while page := select(store, "WHERE n > ? AND ? IN ('', status) ORDER BY n LIMIT 500", (after, status)):
        yield from page
        after = page[-1].n


def lessons_holding(store: Store, one: Sequence[str], another: Sequence[str]) -> list[Memory]:
    """The newest live lessons that a person or the agent wrote, with a term of each of the two lists."""
    if not (one and another):
        return []
    query = " AND ".join("(" + " OR ".join(f'"{term}"' for term in terms) + ")" for terms in (one, another))
    among = "n IN (SELECT rowid FROM memory_terms(?) ORDER BY rowid DESC LIMIT 200)"
    wanted = "kind = 'lesson' AND status = 'live' AND source IN ('user', 'agent', 'import')"
    return select(store, f"WHERE {among} AND {wanted} ORDER BY n DESC LIMIT 20", (query,))


def last_row(store: Store) -> int:
    return int(store.value("SELECT max(n) FROM memories") or 0)


def counts(store: Store) -> dict[str, int]:
    """How many memories have each status."""
    return dict(store.rows("SELECT status, count(*) FROM memories GROUP BY status"))


def has_key_prefix(store: Store, prefix: str) -> bool:
    return bool(store.value("SELECT 1 FROM memories WHERE key > ? AND key < ? LIMIT 1", (prefix, prefix + "~")))


def new_id(store: Store) -> str:
    """Random, so that two branches never make the same file."""
    while True:
        made = "m" + os.urandom(4).hex()
        if not store.value("SELECT 1 FROM memories WHERE id = ?", (made,)):
            return made


def insert(store: Store, memory: Memory, mirror: bool = True) -> None:
    sql = f"INSERT INTO memories({', '.join(_WRITTEN)}, unmirrored) VALUES ({'?, ' * len(_WRITTEN)}?)"
    memory.n = store.db.execute(sql, [*_row(memory), mirror]).lastrowid or 0
    memory.scope = store.scope
    store.note_change("memories", memory.id)
    _index_terms(store, memory)
    _index_paths_and_turns(store, memory)


def _note_edits(store: Store, memory: Memory) -> None:
    for stored in store.rows(f"SELECT edited, {', '.join(EDITABLE)} FROM memories WHERE n = ?", (memory.n,)):
        row = dict(zip(_WRITTEN, _row(memory)))
        changed = [name for name, before in zip(EDITABLE, stored[1:]) if row[name] != before]
        memory.edited = dumps(loads(stored[0] or "{}") | dict.fromkeys(changed, time.time())) if changed else stored[0]


def update(store: Store, memory: Memory, mirror: bool = True, is_edit: bool = True) -> None:
    """Write every field. Read the memory in the same transaction. Pass `mirror=False` if no mirrored field changed.

    To change a status, use `actions.memories.status.set_status`.
    """
    if is_edit:
        _note_edits(store, memory)
    if store.value("SELECT terms != ? FROM memories WHERE n = ?", (memory.terms, memory.n)):
        _unindex_terms(store, memory)
        _index_terms(store, memory)
    columns = ", ".join(f"{name} = ?" for name in _WRITTEN)
    sql = f"UPDATE memories SET {columns}, unmirrored = unmirrored OR ? WHERE n = ?"
    store.db.execute(sql, [*_row(memory), mirror, memory.n])
    store.note_change("memories", memory.id)
    _unindex_paths_and_turns(store, memory)
    _index_paths_and_turns(store, memory)


def set_mark(store: Store, memory: Memory, good: bool) -> None:
    """A bad mark outweighs however often a memory helped before, and a good one lifts that."""
    if good:
        reinforce(store, memory.id, good=max(1, memory.bad - memory.good))
    else:
        reinforce(store, memory.id, bad=max(1, memory.good - memory.bad + 1))
    for marked in by_ids(store, [memory.id]):
        marked.mark = GOOD if good else BAD
        update(store, marked, mirror=False)


def reinforce(store: Store, memory_id: str, uses: int = 0, good: int = 0, bad: int = 0) -> None:
    """Count a use or an outcome. All but a bad one restore the memory's strength."""
    store.db.execute(
        "UPDATE memories SET uses = uses + ?, good = good + ?, bad = bad + ?3, day = CASE ?3 WHEN 0 THEN ? ELSE day END"
        " WHERE id = ?",
        (uses, good, bad, store.day, memory_id),
    )


def _index_terms(store: Store, memory: Memory) -> None:
    store.db.execute("INSERT INTO memory_terms(rowid, terms) VALUES (?, ?)", (memory.n, memory.terms))


def _unindex_terms(store: Store, memory: Memory) -> None:
    sql = "INSERT INTO memory_terms(memory_terms, rowid, terms) SELECT 'delete', n, terms FROM memories WHERE n = ?"
    store.db.execute(sql, (memory.n,))


def _index_paths_and_turns(store: Store, memory: Memory) -> None:
    # A folder that a text merely names says too little about each file in it.
    anchors = [anchor for anchor in memory.anchors if not (anchor.folder and anchor.named)]
    if anchors and memory.live and store.scope == "project":
        # Only on: this transaction may yet be rolled back, and a switch that is wrongly off loses memories.
        switches.turn(store, switches.FILES, True)
    if memory.checks and memory.live:
        from hippo.checks.check import add_hints

        add_hints(store, [memory.checks])
    for anchor in anchors:
        for path in filter(None, (anchor.path, anchor.renamed_to)):
            store.db.execute("INSERT OR IGNORE INTO memory_paths VALUES (?, ?)", (path, memory.id))
    for turn_id in filter(None, memory.origin.turns):
        store.db.execute("INSERT OR IGNORE INTO memory_turns VALUES (?, ?)", (turn_id, memory.id))


def _unindex_paths_and_turns(store: Store, memory: Memory) -> None:
    store.db.execute("DELETE FROM memory_paths WHERE memory = ?", (memory.id,))
    store.db.execute("DELETE FROM memory_turns WHERE memory = ?", (memory.id,))


def delete(store: Store, memory: Memory) -> None:
    _unindex_terms(store, memory)
    _unindex_paths_and_turns(store, memory)
    store.db.execute("DELETE FROM memories WHERE n = ?", (memory.n,))
    store.db.execute("DELETE FROM quotes WHERE memory = ?", (memory.id,))
    store.db.execute("DELETE FROM links WHERE ? IN (a, b)", (memory.id,))


def postings(store: Store, term: str, limit: int) -> list[int]:
    """The rows that hold a term, newest first."""
    joined = store.value(
        "SELECT group_concat(rowid) FROM (SELECT rowid FROM memory_terms(?) ORDER BY rowid DESC LIMIT ?)",
        (f'"{term}"', limit),
    )
    return loads(f"[{joined}]") if joined else []


def unprotected(store: Store, importance: float, day: int) -> Iterator[Memory]:
    """The unprotected memories under this importance and not used after `day`, with only the fields of ageing."""
    from hippo.memories.lifecycle import is_protected

    names = "n id kind importance reliability day uses good bad rule taught source shared mark".split()
    clause = "WHERE status = 'live' AND NOT pinned AND importance < ? AND day <= ?"
    for row in store.rows(f"SELECT {', '.join(names)} FROM memories {clause}", (importance, day)):
        memory = Memory.__new__(Memory)
        memory.__dict__.update(zip(names, row))
        if not is_protected(memory):
            yield memory


def set_novelty(store: Store, memory: Memory, novelty: float) -> None:
    store.db.execute("UPDATE memories SET novelty = ? WHERE id = ?", (novelty, memory.id))


def held_terms(store: Store, terms: Sequence[str]) -> list[str]:
    """Those of the terms that some memory holds."""
    return [term for term in terms if store.value("SELECT 1 FROM memory_terms(?) LIMIT 1", (f'"{term}"',))]


def find_memory(ws: Workspace, given: str) -> Memory:
    """The memory with this id, or the only one whose id starts so."""
    wanted = clip(given, 80).lower()
    found = [m for store in ws.stores() for m in starting_with(store, wanted)] if wanted else []
    exact = [memory for memory in found if memory.id == wanted]
    if exact or len(wanted) < 4:
        found = exact[:1]
    if len(found) > 1:
        raise HippoError(f"{wanted!r} could be {' or '.join(m.id for m in found)}.", "Give more of the id.")
    if not found:
        raise HippoError(f"There is no memory {wanted!r}.", "`hippo list` shows ids. Linked memories are read-only.")
    return found[0]
