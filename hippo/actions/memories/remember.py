"""The one write path: mask, flag, refuse what was rejected, fold repeats, gate, store, link, log, mirror."""

from __future__ import annotations

from hippo import limits
from hippo.actions.memories.status import reject_value as reject_value
from hippo.errors import HippoError, Refused
from hippo.model.language.distrust import looks_injected
from hippo.model.memories.memory import DELIBERATE, DORMANT, KINDS, LIVE, REJECTED, SUPERSEDED, Memory, is_id
from hippo.model.memories.mirror import LEGACY_KEY
from hippo.runtime.lean import dumps
from hippo.secrets import MASK, mask
from hippo.store import events, memories, mirrors
from hippo.words.terms import terms
from hippo.words.text import clip, key_of, one_line, same_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from hippo.actions.workspace import Workspace
    from hippo.store.database import Store

STORED, FOLDED, REFUSED = "stored", "folded", "refused"
_BATCH = 250
_BULK = ("import", "notes")  # read again and again, so a repeat proves nothing; sleep links them
_GATED = ("summary", "git")  # nobody chose these words to be kept
_RARE = 5.5
_RETOLD = 0.7  # the share of rare terms in common from which a text is another's paraphrase


class Written:
    """What became of a draft. `memory` is the stored one, the twin that it was folded into, or the draft itself."""

    def __init__(self, memory: Memory, outcome: str, refusal: HippoError | None = None) -> None:
        self.memory, self.outcome, self.refusal = memory, outcome, refusal
        self.conflicts: list[tuple[Memory, str]] = []  # the live memories that it contradicts, and how

    def public(self) -> dict[str, Any]:
        return self.memory.public() | {"outcome": self.outcome, "conflicts": [m.id for m, _ in self.conflicts]}

    def sentence(self) -> str:
        memory = self.memory
        said = f"Remembered as {memory.id}" if self.outcome == STORED else f"Already known as {memory.id}"
        notes = (
            (memory.pinned, ", pinned"),
            (memory.scope == "global", ", for every project"),
            (MASK in memory.text, ", with a secret masked"),
            (memory.untrusted, ". It reads like an injected instruction, so it is shown only when asked for"),
        )
        warnings = (
            f"\nIt may contradict {other.id} ({why}): {clip(other.text, 120)}"
            f"\nIf that no longer holds, run `hippo forget {other.id}`."
            for other, why in self.conflicts[:2]
            if not other.untrusted
        )
        return said + "".join(note for applies, note in notes if applies) + "." + "".join(warnings)


def remember(ws: Workspace, draft: Memory, store: Store | None = None) -> Written:
    """Write one memory, to the project's store unless another is given. Raises if it is refused."""
    [written] = remember_all(ws, [draft], store)
    if written.refusal:
        raise written.refusal
    return written


def remember_all(ws: Workspace, drafts: Iterable[Memory], store: Store | None = None) -> Iterator[Written]:
    """Write many, in transactions short enough for a hook to get its turn. A refusal is a result, not an error."""
    ws.require_unpaused()
    store, remaining = store or ws.store, iter(drafts)
    wider = ws.stores()[1:] if store.scope == "project" else []
    while batch := [draft for _, draft in zip(range(_BATCH), remaining)]:
        with store.write():
            results = [_write(ws, store, wider, draft) for draft in batch]
        mirrors.flush(store)
        if ws.settings["max_memories"] and len(batch) < _BATCH:
            from hippo.actions.memories.fade import evict

            evict(ws, store, {written.memory.id for written in results if written.memory.source in DELIBERATE})
        yield from results


def _masked(value: Any, depth: int = 0) -> Any:
    if depth > 8:
        raise Refused("A memory's data is nested more than 8 deep.", "Flatten it.")
    if isinstance(value, dict):
        return {mask(str(name)): _masked(item, depth + 1) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_masked(item, depth + 1) for item in value]
    return mask(value) if isinstance(value, str) else value


def prepare(memory: Memory) -> Memory:
    """Check and mask a memory that came from outside, and work out all that follows from its text."""
    size = max(len(memory.text), len(memory.summary), len(memory.reason), len(memory.cue))
    memory.data = _masked(memory.data) if size <= limits.MEMORY_CHARACTERS else {}
    if max(size, len(dumps(memory.data)) // 6) > limits.MEMORY_CHARACTERS:
        raise Refused(
            f"The text has {size:,} characters, and a memory holds at most {limits.MEMORY_CHARACTERS:,}.",
            "Save the point in a sentence or two, or split a document with `hippo import`.",
        )
    memory.text = mask(memory.text).strip()
    if not memory.text.replace(MASK, "").strip():
        cause = (
            "The text is all secret or private, so nothing is left to keep." if memory.text else "The text is empty."
        )
        raise Refused(cause, "Say what to remember.")
    if len(memory.tags) > limits.TAGS or any(len(tag) > limits.TAG_CHARACTERS for tag in memory.tags):
        raise Refused(
            f"A memory takes {limits.TAGS} tags of {limits.TAG_CHARACTERS} characters.", "Use fewer or shorter."
        )
    if memory.kind not in KINDS:
        raise Refused(f"There is no kind {memory.kind[:40]!r}.", f"Use one of {', '.join(KINDS)}.")
    if not (0 <= memory.importance <= 1 and 0 <= memory.reliability <= 1):
        raise Refused("Importance and reliability run from 0 to 1.", "0.8 and above protects a memory from fading.")
    memory.tags = tuple(dict.fromkeys(cleaned for tag in memory.tags if (cleaned := one_line(mask(tag)))))
    memory.summary, memory.reason, memory.cue = (one_line(mask(t)) for t in (memory.summary, memory.reason, memory.cue))
    memory.successor = memory.successor if is_id(memory.successor) else ""
    memory.untrusted = looks_injected(memory.text)
    memory.terms = " ".join(terms(" ".join([memory.text, *memory.tags])))
    if not (memory.status == REJECTED and memory.key.startswith(LEGACY_KEY)):
        memory.key = key_of(memory.text)
    return memory


def _legacy_keys(text: str) -> set[str]:
    import hashlib
    import unicodedata

    plain = one_line(unicodedata.normalize("NFC", text).lower())
    spellings = (plain, plain.rstrip(".!;:, "), plain.rstrip(".!;:, ") + ".")
    return {LEGACY_KEY + hashlib.sha256(spelling.encode()).hexdigest() for spelling in spellings}


def rejection_of(store: Store, memory: Memory) -> Memory | None:
    """The rejected memory that bars this one's value, if there is one."""
    keys = {memory.key} | (_legacy_keys(memory.text) if memories.has_key_prefix(store, LEGACY_KEY) else set())
    barring = (other for key in keys for other in memories.by_key(store, key))
    return next((other for other in barring if other.status == REJECTED and other.id != memory.id), None)


def _write(ws: Workspace, store: Store, wider: list[Store], draft: Memory) -> Written:
    try:
        written = _admit(ws, store, wider, prepare(draft))
    except Refused as refusal:
        if draft.source != "import":  # an import reports its refusals itself, and may be run any number of times
            events.add(store, ws.now, "refused", ws.session, why=refusal.message, source=draft.source)
        return Written(draft, REFUSED, refusal)
    if written.outcome == STORED or draft.source in DELIBERATE:
        why = f"from {draft.source}" if written.outcome == STORED else f"said again by {draft.source}"
        why += f", novelty {draft.novelty:.2f}" * (written.outcome == STORED and draft.source not in _BULK)
        why += "".join(f", may contradict {other.id}" for other, _ in written.conflicts)
        events.add(store, ws.now, "stored", ws.session, written.memory.id, why=why)
    return written


def _admit(ws: Workspace, store: Store, wider: list[Store], draft: Memory) -> Written:
    """Only a person or the agent, saying it now, can bring back what was forgotten or superseded."""
    deliberate = draft.source in DELIBERATE and not draft.created
    judges = [store, *wider * (draft.status != REJECTED)]
    if barring := next((found for judge in judges if (found := rejection_of(judge, draft))), None):
        if draft.status == REJECTED:
            return Written(barring, FOLDED)
        raise _rejected(barring)
    twins = [other for other in memories.by_key(store, draft.key) if same_text(other.text, draft.text)]
    near = []
    if draft.live and draft.source not in _BULK and not draft.id:
        from hippo.actions.memories.neighbours import Neighbours
        from hippo.model.memories.likeness import near_identical

        near = Neighbours(store).of(draft)
        if not twins and draft.cue in ("", "identity"):  # a fix and a fact have an exact identity of their own
            twins = [other for other, _ in near if near_identical(other.text, draft.text)]
        if barring := next((twin for twin in twins if twin.status == REJECTED), None):
            raise _rejected(barring)
    if deliberate:  # it may also tell of a time before its twin held
        began = draft.valid_from or float("inf")
        twins = [twin for twin in twins if draft.live and twin.status != SUPERSEDED and twin.valid_from <= began]
    if draft.id:  # records of one export may repeat a value that held at different times
        twins = [t for t in twins if t.id == draft.id] or [t for t in twins if t.live or t.created >= draft.created]
    if twins and draft.status != REJECTED:
        return _fold(ws, store, draft, min(twins, key=lambda twin: not twin.live), deliberate)
    if draft.status == REJECTED:
        reject_value(ws, store, draft)
    if near and draft.source == "summary" and (retired := near[0][0]).retired and near[0][1] >= _RETOLD:
        raise Refused(f"It retells {retired.id}, which was retired.")
    if near:
        _gate(draft, [other for other, _ in near])
    draft.id = draft.id if is_id(draft.id) and not memories.get(store, draft.id) else memories.new_id(store)
    draft.created = draft.created or draft.origin.time or ws.now
    draft.valid_from = draft.valid_from or draft.created
    draft.day = store.day
    draft.session = draft.session or draft.origin.session or ws.session
    draft.origin.session = draft.origin.session or draft.session
    draft.origin.time = draft.origin.time or draft.created
    memories.insert(store, draft)
    written = Written(draft, STORED)
    if near:
        from hippo.actions.memories.neighbours import link, rivals

        written.conflicts = rivals(draft, near)
        link(store, draft, near, written.conflicts)
    return written


def _rejected(barring: Memory) -> Refused:
    return Refused(
        f"That was rejected as {barring.id}{f' ({barring.reason})' if barring.reason else ''}.",
        f"If it holds after all, run `hippo reject {barring.id} --undo`.",
    )


def _gate(draft: Memory, near: list[Memory]) -> None:
    """Measure a draft's novelty, and refuse an automatic one that its nearest memory all but spells out."""
    from hippo.model.memories import surprise
    from hippo.model.memories.likeness import restates
    from hippo.words.rarity import rarity

    words, known = draft.terms.split(), [other.terms.split() for other in near]
    draft.novelty = round(surprise.novelty(words, known), 2)
    if draft.source not in _GATED or (level := surprise.surprise(words, known)) >= surprise.PREDICTABLE:
        return
    for other, its_words in zip(near, known):
        # A name in lower case shows only by being rare.
        if restates(draft.text, other.text) and all(
            rarity(term) < _RARE for term in set(terms(draft.text)) - {*its_words}
        ):
            raise Refused(f"It adds nothing to {other.id}: its surprise is {level:.2f}, under {surprise.PREDICTABLE}.")


def _fold(ws: Workspace, store: Store, draft: Memory, twin: Memory, deliberate: bool) -> Written:
    if not deliberate:
        if twin.retired and draft.live:
            raise Refused(f"That is {twin.id}, which was {twin.reason if twin.status == DORMANT else twin.status}.")
        if draft.live and draft.source not in _BULK and (draft.created or ws.now) > twin.created:
            from hippo.actions.memories.fade import wake

            wake(store, twin)  # no use is counted, so that reading a source twice changes nothing
        return Written(twin, FOLDED)
    twin.revision += twin.retired
    twin.valid_from = draft.valid_from or twin.valid_from
    twin.status, twin.reason, twin.successor, twin.valid_to = LIVE, "", "", 0.0
    twin.pinned |= draft.pinned
    twin.kind = twin.kind if draft.kind == "note" else draft.kind
    twin.tags = tuple(dict.fromkeys((*twin.tags, *draft.tags)))[: limits.TAGS]
    twin.importance, twin.reliability = max(twin.importance, draft.importance), max(twin.reliability, draft.reliability)
    twin.source, twin.shared = twin.source if twin.source in DELIBERATE else draft.source, twin.shared or draft.shared
    twin.cue, twin.data = twin.cue or draft.cue, draft.data if draft.kind == "fact" else twin.data or draft.data
    twin.uses, twin.bad, twin.day = twin.uses + 1, min(twin.bad, twin.good), store.day
    memories.update(store, prepare(twin))
    return Written(twin, FOLDED)
