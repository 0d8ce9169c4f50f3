"""Recording facts, each a memory with roles and a span of validity, and asking about them."""

from __future__ import annotations

from typing import NamedTuple

from hippo.base import HippoError
from hippo.memories import REJECTED, SUPERSEDED, Memory, hypervectors, links, memory_table, mirrors
from hippo.memories.conflicts import link_conflicts
from hippo.memories.hypervectors import CUE, ROLES, Fact
from hippo.memories.memory_lines import marks
from hippo.memories.memory_table import find_memory
from hippo.memories.remember import FOLDED, Written, remember
from hippo.memories.scopes import Readable
from hippo.memories.status import begin_superseding, set_status, wake
from hippo.secrets import findings, mask
from hippo.store import Store
from hippo.store.workspace import Workspace
from hippo.text import day_of, one_line
from hippo.text.context import inert
from hippo.text.dates import parse_moment

LONGEST_VALUE = 500
UNKNOWN = "No fact answers that."


def _checked(role: str, value: str) -> str:
    if len(value) > LONGEST_VALUE:
        raise HippoError(f"A fact's {role} holds at most {LONGEST_VALUE} characters.", "Use `hippo remember` for more.")
    if not (value := one_line(mask(value))):
        raise HippoError(f"The fact's {role} is empty.", "Give a word or a few.")
    return value


def _all(store: Store) -> list[Fact]:
    return [
        fact for fact in hypervectors.among(memory_table.by_cue_prefix(store, CUE)) if fact.memory.status != REJECTED
    ]


def _restated(memory: Memory) -> float:
    """The latest date on which its value was said to hold; 0 if it was said only once."""
    moment = memory.data.get("restated")
    return moment if isinstance(moment, float) else 0.0


def _once_held(fact: Fact) -> bool:
    """Whether it holds, or did until a later value took over."""
    return not fact.memory.retired or fact.memory.status == SUPERSEDED


class Recorded(NamedTuple):
    written: Written
    closed: list[Fact]  # the earlier values that it ends

    def sentence(self) -> str:
        memory = self.written.memory
        said = [self.written.sentence()]
        if not memory.live:
            said.append(f"It held until {day_of(memory.valid_to)}, when {memory.successor} took over.")
        said += [f"It closes {fact.memory.id} ({fact.object})." for fact in self.closed]
        return " ".join(said)


def record(
    ws: Workspace,
    roles: dict[str, str],
    time: float = 0.0,
    many: bool = False,
    by: str = "user",
    everywhere: bool = False,
) -> Recorded:
    """`roles` has a subject, a predicate and an object, and may have a source. `time` is when it began to hold."""
    data = {role: _checked(role, value) for role, value in roles.items() if value or role != "source"}
    if findings(f"{data['predicate'].replace(' ', '_')}: {data['object']}"):
        raise HippoError("That looks like a secret, so it was not saved.", "Record where it is kept instead.")
    if not 0 <= time <= ws.now + 1:
        raise HippoError("A fact cannot begin in the future, or before 1970.", "Give the day on which it became true.")
    draft = Memory(" ".join(data[role] for role in ROLES[:3]), by, kind="fact", valid_from=time or ws.now)
    draft.data = dict(data)
    draft.cue = CUE + hypervectors.key("subject", data["subject"])
    store = ws.global_store if everywhere else ws.store
    with store.write():
        new = Fact(draft)
        alike = [fact for fact in _all(store) if fact.same(new, "predicate")]
        if many or any(fact.many and not fact.memory.retired for fact in alike):
            draft.data["many"] = new.many = True
        others = [fact for fact in alike if fact.same(new, "subject") and _once_held(fact)]
        held = [fact for fact in others if fact.memory.held_at(draft.valid_from)]
        if known := next((fact.memory for fact in held if fact.same(new, "object")), None):
            recorded = Recorded(Written(known, FOLDED), [])
            if new.many:
                known.data["many"] = True
            if time > max(known.valid_from, _restated(known)):
                known.data["restated"] = time
            wake(ws, store, known)
            memory_table.update(store, known)
        else:
            recorded = _insert(ws, store, new, others, held)
            for old in recorded.closed:  # it was also said to hold at a later date, so it came back
                if draft.valid_from < (again := _restated(old.memory)) <= ws.now:
                    record(ws, {role: old.value(role) for role in ROLES[:3]}, again, False, by, everywhere)
    mirrors.flush(store)
    link_conflicts(ws)
    recorded.written.conflicts = find_memory(ws, recorded.written.memory.id).cautions.rivals
    return recorded


def _insert(ws: Workspace, store: Store, new: Fact, others: list[Fact], held: list[Fact]) -> Recorded:
    """Put a value in its place in time: it ends the one that held, and is ended by the next, if that is known."""
    began = new.memory.valid_from
    draft = new.memory
    closed = [] if new.many else held
    for fact in closed:
        if fact.memory.pinned and fact.memory.live:
            draft.pinned = True
        begin_superseding(ws, store, fact.memory)
    later = [f.memory for f in others if f.memory.valid_from > began and (not new.many or f.same(new, "object"))]
    following = min(later, key=lambda memory: memory.valid_from, default=None)
    if following:
        draft.status = SUPERSEDED
        draft.successor = following.id
        draft.valid_to = following.valid_from
    written = remember(ws, draft, store)
    new_id = written.memory.id
    if following:
        links.add(store, following.id, new_id, links.SUPERSEDES)
    for fact in closed:
        why = f"closed by the new value in {new_id}"
        set_status(ws, store, fact.memory, SUPERSEDED, successor=new_id, valid_to=began, why=why)
    return Recorded(written, closed)


def revise(ws: Workspace, old: Memory, text: str, by: str) -> Memory | None:
    """Record a corrected text as the fact's new value, if it keeps the subject and the predicate."""
    fact = hypervectors.of(old)
    if not fact or fact.many:
        return None
    opening = f"{fact.subject} {fact.predicate} ".lower()
    if not text.lower().startswith(opening):
        return None
    roles = {"subject": fact.subject, "predicate": fact.predicate, "object": text[len(opening) :]}
    recorded = record(ws, roles, by=by, everywhere=old.scope == "global")
    return recorded.written.memory if recorded.closed else None


def ask(ws: Workspace, role: str, known: dict[str, str], as_of: float = 0.0, past: bool = False) -> list[Fact]:
    """The facts that bind every known value to its role, newest first. It never answers from a merely similar one."""
    known = {name: _checked(name, value) for name, value in known.items() if value}
    for name in (role, *known):
        if name not in ROLES:
            raise HippoError(f"There is no role {name[:40]!r}.", f"Ask for one of {', '.join(ROLES)}.")
    if not known or role in known:
        raise HippoError(f"Asking for the {role} takes the value of another role.", "Give a subject, for one.")
    if "time" in known:
        known["time"] = day_of(parse_moment(known["time"]))
    with Readable(ws) as stores:
        found = [fact for store in stores for fact in _all(store) if not fact.memory.marked_bad]
    if not as_of and "object" in known and (role == "time" or "time" in known):  # when a value held is history
        found = [fact for fact in found if past or _once_held(fact)]
    elif not past:
        found = [f for f in found if (f.memory.held_at(as_of) if as_of else not f.memory.retired)]
    found = [fact for fact in found if all(fact.binds(name, value) for name, value in known.items())]
    return sorted(found, key=lambda fact: -fact.memory.valid_from)


def missing_role(known: dict[str, str]) -> str:
    """What a question that names no role is asking for."""
    return next((role for role in ("object", "subject", "predicate") if not known.get(role)), "time")


def answer_line(fact: Fact, role: str) -> str:
    memory = fact.memory
    span = f"{fact.time} to {day_of(memory.valid_to)}" if memory.valid_to else f"since {fact.time}"
    notes = ", ".join([memory.id, span, f"from {fact.source}", *marks(memory)])
    return inert(f"{fact.answer(role)}  ({memory.text}; {notes})")


def public(fact: Fact, role: str) -> dict[str, object]:
    return fact.memory.public() | {"answer": fact.answer(role), "roles": {name: fact.value(name) for name in ROLES}}
