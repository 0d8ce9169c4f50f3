"""A deliberate recall of memories. Unlike an injection, it strengthens what it returns."""

from __future__ import annotations

from hippo.base import Busy, HippoError, limits
from hippo.history import vocabulary
from hippo.memories import links, memory_table, ranking
from hippo.memories.scopes import Readable
from hippo.memories.search import Lookup
from hippo.store import events
from hippo.text import bare_words
from hippo.text.languages import Wording, other_forms
from hippo.text.misspelling import intended_term, may_be_misspelt
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hippo.memories import Memory
    from hippo.memories.ranking import Hit, Query
    from hippo.store import Store
    from hippo.store.workspace import Workspace

_TERMS = 48
_POSTINGS = 40_000  # rows, shared among the terms
_CANDIDATES = 200
_REPAIRS = 4
_REPAIRED = 0.8  # the share of its weight that a repaired word keeps
_ONE_WORD = 5  # letters
_BESIDE_THE_BEST = 0.5  # the share of the best relevance that another match needs
_LINKED = 0.6  # the share of a match's relevance that goes to a linked memory
_REPLACEMENT = 0.9  # and the share that goes to its replacement


def check_query(query: str) -> None:
    if not query.strip():
        raise HippoError("The query is empty.", "Say what to look for.")
    if len(query) > limits.QUERY_CHARACTERS:
        raise HippoError(f"A query holds at most {limits.QUERY_CHARACTERS:,} characters.", "Give a few telling words.")
    if "\0" in query:
        raise HippoError("The query is not text.", "Give a few telling words.")


class _Repair:
    """A misspelt `word`, the term that it gives, and the term that was probably intended."""

    def __init__(self, word: str, typed: str, intended: str) -> None:
        self.word = word
        self.typed = typed
        self.intended = intended


def _repairs(stores: list[Store], query: str) -> list[_Repair]:
    def held(wanted: list[str]) -> dict[str, int]:
        return {term: 1 for store in stores for term in memory_table.held_terms(store, wanted)}

    unknown = {}
    for word in bare_words(query[:1000]):
        for term in terms(word):
            if may_be_misspelt(word, term, alone=word == query.strip().lower()) and not held([term]):
                unknown[term] = word
    repairs = [_Repair(word, term, intended_term(word, held)) for term, word in list(unknown.items())[:_REPAIRS]]
    return [repair for repair in repairs if repair.intended]


def _inflections(stores: list[Store], typed: list[str], wording: Wording) -> dict[str, str]:
    """From each other form that a memory has of a query's word, to the query's term."""

    def starting_with(start: str) -> list[str]:
        return [term for store in stores for term in vocabulary.of_memories(store, start)]

    wanted = list(dict.fromkeys(typed))[:_TERMS]
    return {form: term for term in wanted for form in other_forms(term, wording, starting_with) if form not in typed}


def _add_meaning(ws: Workspace, stores: list[Store], text: str, query: Query, hits: list[Hit]) -> None:
    from hippo.memories.meaning import similar_memories

    for store in stores:
        cosines = similar_memories(store, text, _CANDIDATES)
        found = {hit.memory.n: hit for hit in hits if hit.memory.scope == store.scope}
        for memory in memory_table.by_rows(store, cosines.keys() - found.keys()):
            found[memory.n] = ranking.Hit(memory, query, store.day, ws.settings["half_life"], ws.now)
            hits.append(found[memory.n])
        for row, cosine in cosines.items():
            found[row].add_meaning(cosine)


def search(ws: Workspace, stores: list[Store], text: str, candidates: int = _CANDIDATES) -> list[Hit]:
    """The memories of every status that answer a query, best first."""
    check_query(text)
    wording = Wording(text)
    # A short query is one word, whose letters may only look like grammar.
    typed = terms(text if len(text.strip()) <= _ONE_WORD else wording.content)[:2000]
    inflected = _inflections(stores, typed, wording)
    repairs = [repair for repair in _repairs(stores, wording.content) if repair.typed not in inflected.values()]
    intended = {repair.typed: repair.intended for repair in repairs}
    words = [intended.get(term, term) for term in typed]
    rows_each = _POSTINGS // max(4, min(_TERMS, len(set(words))))
    lookup = Lookup(ws, stores, words, _TERMS, rows_each, inflected)
    query = lookup.query(words)
    for term in intended.values():
        if term in query.weights:
            query.weights[term] *= _REPAIRED
    hits = lookup.hits([query], candidates)
    if ws.settings["semantic"]:
        _add_meaning(ws, stores, text, query, hits)
    for hit in hits:
        hit.repaired = {repair.intended: repair.word for repair in repairs}
    return ranking.best_first([hit for hit in hits if ranking.answers(hit, lookup.size)])


def _neighbours(store: Store, memory: Memory) -> list[tuple[Memory, str]]:
    """Where a memory leads in one hop, and how: to its replacement, or across accepted bridges and conflicts."""
    if not memory.live:
        return [(memory_table.current(store, memory), "the replacement of")]
    wanted = {links.BRIDGE: "a bridge from", links.CONFLICTS: "a conflict with"}
    near = ((name, wanted[relation]) for name, relation, _ in links.around(store, memory.id) if relation in wanted)
    return [(other, how) for name, how in near if (other := memory_table.get(store, name))][:5]


def _follow(ws: Workspace, stores: list[Store], hits: list[Hit], holds: Callable[[Memory], bool]) -> list[Hit]:
    """The hits, with the memories that the best three lead to."""
    found = {(hit.memory.scope, hit.memory.id): hit for hit in hits}
    for hit in hits[:3]:
        if hit.memory.marked_bad:
            continue
        store = next(store for store in stores if store.scope == hit.memory.scope)
        for other, how in _neighbours(store, hit.memory):
            if holds(other) and (other.scope, other.id) not in found:
                led = ranking.Hit(other, ranking.Query([], {}, set()), store.day, ws.settings["half_life"], ws.now)
                led.relevance = hit.relevance * (_LINKED if hit.memory.live else _REPLACEMENT)
                led.brevity = hit.brevity
                led.through = f"{how} {hit.memory.id}"
                found[other.scope, other.id] = led
    return ranking.best_first(list(found.values()))


def recall(ws: Workspace, query: str, limit: int = 10, as_of: float = 0.0) -> tuple[list[Hit], list[Hit]]:
    """The memories that answer the query, best first, and those withheld because they are marked bad."""

    def holds(memory: Memory) -> bool:
        return memory.held_at(as_of) if as_of else memory.live

    with Readable(ws) as stores:
        hits = _follow(ws, stores, search(ws, stores, query, max(_CANDIDATES, 2 * limit)), holds)
    hits = [hit for hit in hits if holds(hit.memory)]
    usable = [hit for hit in hits if not hit.memory.marked_bad]
    bar = _BESIDE_THE_BEST * max((hit.relevance for hit in usable), default=0)
    withheld = [hit for hit in hits[:limit] if hit.memory.marked_bad and hit.relevance >= bar]
    return [hit for hit in usable if hit.relevance >= bar or hit.coverage > 0.99][:limit], withheld


def note_recalled(ws: Workspace, hits: list[Hit]) -> None:
    """Strengthen what was really shown, and log it for `outcome`. An answer is never lost to a busy store."""
    if ws.settings["paused"]:
        return
    stores = ws.stores()
    own = [hit.memory for hit in hits if any(hit.memory.scope == store.scope for store in stores)]
    try:
        for store in stores:
            with store.write():
                for memory in own:
                    if memory.scope == store.scope and memory.live:
                        memory_table.reinforce(store, memory.id, uses=1)
                if store is ws.store:
                    events.add(store, ws.now, "recalled", ws.session, ids=[memory.id for memory in own])
    except Busy:
        pass
