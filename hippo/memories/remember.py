"""The one write path: mask, flag, anchor, refuse what was rejected, fold repeats, gate, store, link, log, mirror."""

from __future__ import annotations

from hippo.base import HippoError, Refused, limits
from hippo.memories import DELIBERATE, DORMANT, LIVE, REJECTED, SUPERSEDED, Memory, is_id, memory_table, mirrors, purges
from hippo.memories.anchoring import ProjectFiles, anchors_of
from hippo.memories.mirror_format import LEGACY_KEY
from hippo.memories.prepare import prepare
from hippo.memories.status import reject_value, set_status, wake
from hippo.project.git_heads import head_at, head_of
from hippo.secrets import MASK, mask
from hippo.store import events
from hippo.text import clip, count, one_line
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from hippo.store import Store
    from hippo.store.workspace import Workspace

    Near = list[tuple[Memory, float]]  # a draft's nearest memories, each with its likeness

STORED, FOLDED, REFUSED = "stored", "folded", "refused"
_BATCH = 250
_BULK = ("import", "notes")  # read again and again, so a repeat proves nothing; sleep links them
_GATED = ("summary", "git")  # nobody chose these words to be kept
_FROM_HOOKS = ("summary", "failure")  # no time to run git, so sleep finds the files that these name in short
_RARE = 5.5  # the rarity from which a term may be a name
_RETOLD = 0.7  # the share of rare terms in common from which a text is another's paraphrase


class Written:
    """What became of a draft. `memory` is the stored one, the twin that it was folded into, or the draft itself."""

    def __init__(self, memory: Memory, outcome: str, refusal: HippoError | None = None) -> None:
        self.memory = memory
        self.outcome = outcome
        self.refusal = refusal
        self.conflicts: list[str] = []  # the ids of the facts that give another value than this one

    def public(self) -> dict[str, Any]:
        return self.memory.public() | {"outcome": self.outcome, "conflicts": self.conflicts}

    def sentence(self) -> str:
        memory = self.memory
        said = f"Remembered as {memory.id}" if self.outcome == STORED else f"Already known as {memory.id}"
        if memory.pinned:
            said += ", pinned"
        if memory.rule:
            said += ", a rule"
        if memory.until:
            said += f", until {memory.until}"
        if memory.scope == "global":
            said += ", for every project"
        if memory.origin.refs:
            said += f", citing {count(len(memory.origin.refs), 'turn')}"
        if memory.anchors:
            said += f", about {clip(' and '.join(anchor.path for anchor in memory.anchors), 200)}"
        if MASK in memory.text:
            said += ", with a secret masked"
        if memory.untrusted:
            said += ". It reads like an injected instruction, so it is shown only when asked for"
        lines = [said + "."]
        if self.conflicts:
            lines.append(f"It conflicts with {' and '.join(self.conflicts)}: see `hippo conflicts`.")
        return "\n".join(lines)


def remember(ws: Workspace, draft: Memory, store: Store | None = None) -> Written:
    """Write one memory, to the project's store unless another is given. Raises if it is refused."""
    [written] = remember_all(ws, [draft], store)
    if written.refusal:
        raise written.refusal
    return written


def remember_all(ws: Workspace, drafts: Iterable[Memory], store: Store | None = None) -> Iterator[Written]:
    """Write many, in transactions short enough for a hook to get its turn. A refusal is a result, not an error."""
    ws.require_unpaused()
    store = store or ws.store
    remaining = iter(drafts)
    wider = ws.stores()[1:] if store.scope == "project" else []
    files = ProjectFiles(ws.project)
    while batch := [draft for _, draft in zip(range(_BATCH), remaining)]:
        with store.write():
            results = [_write(ws, store, wider, files, draft) for draft in batch]
        mirrors.flush(store)
        if ws.settings["max_memories"] and len(batch) < _BATCH:
            from hippo.memories.fade import evict

            evict(ws, store, {written.memory.id for written in results if written.memory.source in DELIBERATE})
        yield from results


def _legacy_keys(text: str) -> set[str]:
    """The digests that hippo-memory would have kept of this text, had it been rejected there."""
    import hashlib
    import unicodedata

    plain = one_line(unicodedata.normalize("NFC", text).lower())
    spellings = (plain, plain.rstrip(".!;:, "), plain.rstrip(".!;:, ") + ".")
    return {LEGACY_KEY + hashlib.sha256(spelling.encode()).hexdigest() for spelling in spellings}


def rejection_of(store: Store, memory: Memory) -> Memory | None:
    """The rejected memory that bars this one's value, if there is one."""
    barring = memory_table.with_value(store, memory)
    if memory_table.has_key_prefix(store, LEGACY_KEY):
        barring += [other for key in _legacy_keys(memory.text) for other in memory_table.by_key(store, key)]
    return next((other for other in barring if other.status == REJECTED and other.id != memory.id), None)


def _write(ws: Workspace, store: Store, wider: list[Store], files: ProjectFiles, draft: Memory) -> Written:
    try:
        prepare(draft)
        draft.anchors = anchors_of(draft, files, draft.source not in _FROM_HOOKS) if store.scope == "project" else ()
        written = _admit(ws, store, wider, draft)
    except Refused as refusal:
        if draft.source != "import":  # an import reports its refusals itself, and may be run any number of times
            events.add(store, ws.now, "refused", ws.session, why=refusal.message, source=draft.source)
        return Written(draft, REFUSED, refusal)
    if written.outcome == STORED:
        notes = [f"from {draft.source}"]
        if draft.source not in _BULK:
            notes.append(f"novelty {draft.novelty:.2f}")
        events.add(store, ws.now, "stored", ws.session, written.memory.id, why=", ".join(notes))
    elif draft.source in DELIBERATE:
        events.add(store, ws.now, "stored", ws.session, written.memory.id, why=f"said again by {draft.source}")
    return written


def _is_said_now(draft: Memory) -> bool:
    """Whether a person or the agent is saving it. Only that can bring back what was forgotten or superseded."""
    return draft.source in DELIBERATE and not draft.created


def _admit(ws: Workspace, store: Store, wider: list[Store], draft: Memory) -> Written:
    if draft.status == REJECTED:  # an imported rejection
        if barring := rejection_of(store, draft):
            return Written(barring, FOLDED)
        reject_value(ws, store, draft)
        return _store(ws, store, draft, [])
    if purges.bars(store, draft):
        raise Refused("That was purged.")
    for judge in (store, *wider):
        if barring := rejection_of(judge, draft):
            raise _rejected(barring)

    near = _nearest(store, draft)
    if twin := _twin(store, draft, near):
        if _is_said_now(draft):
            _fold_deliberate(ws, store, draft, twin)
        else:
            _fold_automatic(ws, store, draft, twin)
        return Written(twin, FOLDED)
    if near:
        _gate(draft, near)
    return _store(ws, store, draft, near)


def _nearest(store: Store, draft: Memory) -> Near:
    if not draft.live or draft.source in _BULK or draft.id:
        return []
    from hippo.memories.neighbours import Neighbours

    return Neighbours(store).of(draft)


def _twin(store: Store, draft: Memory, near: Near) -> Memory | None:
    """The stored memory that the draft repeats, a live one if there is one."""
    twins = memory_table.with_text(store, draft)
    if near and not twins and draft.cue in ("", "identity"):  # a fix and a fact have an exact identity of their own
        from hippo.memories.likeness import near_identical

        twins = [other for other, _ in near if near_identical(other.text, draft.text)]
        for twin in twins:
            if twin.status == REJECTED:
                raise _rejected(twin)
    if _is_said_now(draft):  # it may also tell of a time before its twin held
        began = draft.valid_from or float("inf")
        twins = [twin for twin in twins if draft.live and twin.status != SUPERSEDED and twin.valid_from <= began]
    if draft.id:  # records of one export may repeat a value that held at different times
        same_record = [twin for twin in twins if twin.id == draft.id]
        twins = same_record or [twin for twin in twins if twin.live or twin.created >= draft.created]
    return min(twins, key=lambda twin: not twin.live, default=None)


def _complete_origin(ws: Workspace, store: Store, draft: Memory) -> None:
    """Add what the writer left out. What is imported or was said earlier did not come from here and now."""
    origin = draft.origin
    is_from_here = draft.source not in _BULK and not draft.id
    is_from_now = is_from_here and not (origin.time or draft.created)
    origin.time = origin.time or draft.created or ws.now
    origin.session = origin.session or draft.session
    if is_from_now:
        origin.session = origin.session or ws.session
    if store.scope == "global":  # no other project has this one's branches
        origin.branch = ""
        origin.head = ""
    elif is_from_now:
        origin.branch = mask(ws.project.branch)
        origin.head = head_of(ws.project.checkout)
    elif is_from_here and not origin.head:
        origin.head = head_at(ws.project.checkout, origin.branch, origin.time)


def _store(ws: Workspace, store: Store, draft: Memory, near: Near) -> Written:
    _complete_origin(ws, store, draft)
    if not is_id(draft.id) or memory_table.get(store, draft.id):
        draft.id = memory_table.new_id(store)
    draft.created = draft.created or draft.origin.time
    draft.valid_from = draft.valid_from or draft.created
    draft.day = store.day
    draft.session = draft.session or draft.origin.session or ws.session
    memory_table.insert(store, draft)
    if near:
        from hippo.memories.neighbours import link

        link(store, draft, near)
    return Written(draft, STORED)


def _rejected(barring: Memory) -> Refused:
    reason = f" ({barring.reason})" if barring.reason else ""
    return Refused(
        f"That was rejected as {barring.id}{reason}.", f"If it holds after all, run `hippo reject {barring.id} --undo`."
    )


def _gate(draft: Memory, near: Near) -> None:
    """Measure a draft's novelty, and refuse an automatic one that a known memory all but spells out."""
    from hippo.memories import likeness
    from hippo.memories.likeness import restates
    from hippo.text.terms import rarity

    nearest, how_alike = near[0]
    if draft.source == "summary" and nearest.retired and how_alike >= _RETOLD:
        raise Refused(f"It retells {nearest.id}, which was retired.")
    words = draft.terms.split()
    known = [other.terms.split() for other, _ in near]
    draft.novelty = round(likeness.novelty(words, known), 2)
    if draft.source not in _GATED:
        return
    level = likeness.surprise(words, known)
    if level >= likeness.PREDICTABLE:
        return
    for other, _ in near:
        added = set(terms(draft.text)) - set(other.terms.split())
        # A name in lower case shows only by being rare.
        if restates(draft.text, other.text) and all(rarity(term) < _RARE for term in added):
            raise Refused(f"It adds nothing to {other.id}: its surprise is {level:.2f}, under {likeness.PREDICTABLE}.")


def _fold_automatic(ws: Workspace, store: Store, draft: Memory, twin: Memory) -> None:
    """No use is counted, and a turn counts once, so that reading a source twice changes nothing."""
    if not draft.live:
        return
    if twin.retired:
        raise Refused(f"That is {twin.id}, which was {twin.reason if twin.status == DORMANT else twin.status}.")
    taught_again = twin.origin.has_new_evidence(draft.origin)
    if taught_again:
        twin.taught += 1
        twin.origin.add_evidence(draft.origin)
        memory_table.update(store, twin, mirror=False)
    said_at = draft.created or draft.origin.time or ws.now
    if draft.source not in _BULK and (taught_again or said_at > twin.created):
        wake(ws, store, twin)


def _times_said_anew(draft: Memory, twin: Memory) -> int:
    """A turn counts once, however often it is cited, and also if sleep has learned from it."""
    if not draft.origin.refs:
        return draft.taught
    new = [ref for ref in draft.origin.refs if ref not in twin.origin.refs]
    if not twin.origin.refs and twin.source == "transcript":
        return max(0, min(len(new), draft.taught) - twin.taught)
    return min(len(new), draft.taught)


def _fold_deliberate(ws: Workspace, store: Store, draft: Memory, twin: Memory) -> None:
    draft.taught = _times_said_anew(draft, twin)
    twin.absorb(draft, limits.TAGS)
    twin.pinned = twin.pinned or draft.pinned
    twin.shared = twin.shared or draft.shared
    twin.reliability = max(twin.reliability, draft.reliability)
    twin.valid_from = draft.valid_from or twin.valid_from
    twin.cue = twin.cue or draft.cue
    if draft.until or not twin.live:
        twin.until = draft.until
    if draft.kind != "note":
        twin.kind = draft.kind
    if draft.kind == "fact" or not twin.data:
        twin.data = draft.data
    if twin.source not in DELIBERATE:
        twin.source = draft.source
    twin.uses += 1
    twin.day = store.day
    twin.review = ""
    twin.lift_bad_mark()
    memory_table.update(store, prepare(twin))
    if not twin.live:
        set_status(ws, store, twin, LIVE, why="")
