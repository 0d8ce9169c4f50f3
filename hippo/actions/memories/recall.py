"""A deliberate recall of memories. Unlike an injection, it strengthens what it returns."""

from __future__ import annotations

from hippo import limits
from hippo.actions.memories.scopes import Readable
from hippo.actions.memories.search import Lookup
from hippo.errors import Busy, HippoError
from hippo.model.memories import ranking
from hippo.model.memories.memory import MERGED, SUPERSEDED
from hippo.store import events, links, memories
from hippo.words.rarity import UNSEEN, rarity
from hippo.words.terms import terms
from hippo.words.text import bare_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hippo.actions.workspace import Workspace
    from hippo.model.memories.memory import Memory
    from hippo.model.memories.ranking import Hit, Query
    from hippo.store.database import Store

_TERMS, _POSTINGS, _CANDIDATES = 48, 40_000, 200
_REPAIRS = 4
_BESIDE_THE_BEST = 0.5


def check_query(query: str) -> None:
    if not query.strip():
        raise HippoError("The query is empty.", "Say what to look for.")
    if len(query) > limits.QUERY_CHARACTERS:
        raise HippoError(f"A query holds at most {limits.QUERY_CHARACTERS:,} characters.", "Give a few telling words.")
    if "\0" in query:
        raise HippoError("The query is not text.", "Give a few telling words.")


def _repairs(stores: list[Store], query: str) -> dict[str, tuple[str, str]]:
    """(the term meant, the word typed) for each term that neither a memory nor common talk has.

    A query of one word has nothing else to be found by, so it is repaired even if its stem is a common one.
    """
    found: dict[str, tuple[str, str]] = {}
    words = [word for word in bare_words(query[:1000]) if 4 < len(word) < 25 and word.isascii() and word.isalpha()]
    unknown = {
        term: word
        for word in words
        for term in terms(word)
        if (rarity(term) == UNSEEN or word == query.strip().lower())
        and not any(memories.held_terms(store, [term]) for store in stores)
    }
    for term, word in list(unknown.items())[:_REPAIRS]:
        from hippo.model.language.spelling import likely_stems

        # Hardly anyone mistypes a first letter, and many real words differ only there.
        stems = [stem for stem in likely_stems(word) if len(stem) > 2 and word[0] in stem[:2]]
        if held := [stem for store in stores for stem in memories.held_terms(store, stems)]:
            found[term] = max(held, key=lambda stem: (len(stem), -rarity(stem))), word
    return found


def _add_meaning(ws: Workspace, stores: list[Store], text: str, query: Query, hits: list[Hit]) -> None:
    from hippo.actions.memories.meaning import similar_memories

    for store in stores:
        cosines = similar_memories(store, text, _CANDIDATES)
        found = {hit.memory.n: hit for hit in hits if hit.memory.scope == store.scope}
        for memory in memories.by_rows(store, cosines.keys() - found.keys()):
            found[memory.n] = ranking.Hit(memory, query, store.day, ws.settings["half_life"], ws.now)
            hits.append(found[memory.n])
        for row, cosine in cosines.items():
            found[row].add_meaning(cosine)


def search(ws: Workspace, stores: list[Store], text: str, candidates: int = _CANDIDATES) -> list[Hit]:
    """The memories of every status that answer a query, best first."""
    check_query(text)
    repairs = _repairs(stores, text)
    words = [repairs[term][0] if term in repairs else term for term in terms(text)[:2000]]
    lookup = Lookup(ws, stores, words, _TERMS, _POSTINGS // max(4, min(_TERMS, len({*words}))))
    query = lookup.query(words)
    for term, _ in repairs.values():
        if term in query.weights:
            query.weights[term] *= 0.8
    hits = lookup.hits([query], candidates)
    if ws.settings["semantic"]:
        _add_meaning(ws, stores, text, query, hits)
    for hit in hits:
        hit.repaired = dict(repairs.values())
    return ranking.best_first([hit for hit in hits if ranking.answers(hit, lookup.size)])


def _leads(store: Store, memory: Memory) -> list[tuple[Memory, str, float]]:
    """Where a memory leads in one hop: to what replaced it, and along links that somebody vouched for or must see."""
    if memory.live:
        wanted = {links.BRIDGE: "a bridge from", links.CONFLICTS: "a conflict with"}
        near = ((name, wanted[relation]) for name, relation, _ in links.around(store, memory.id) if relation in wanted)
        return [(other, how, 0.6) for name, how in near if (other := memories.get(store, name))][:5]
    for _ in range(20):  # mirrors may name each other in a ring
        replaced = memory.status == SUPERSEDED or memory.reason == MERGED
        if not (replaced and (successor := memories.get(store, memory.successor))):
            break
        memory = successor
    return [(memory, "the replacement of", 0.9)]


def _follow(ws: Workspace, stores: list[Store], hits: list[Hit], holds: Callable[[Memory], bool]) -> list[Hit]:
    found = {(hit.memory.scope, hit.memory.id): hit for hit in hits}
    for hit in hits[:3]:
        store = next(store for store in stores if store.scope == hit.memory.scope)
        for other, how, share in _leads(store, hit.memory) if not hit.memory.marked_bad else ():
            if holds(other) and (other.scope, other.id) not in found:
                led = ranking.Hit(other, ranking.Query([], {}, set()), store.day, ws.settings["half_life"], ws.now)
                led.relevance, led.brevity, led.through = share * hit.relevance, hit.brevity, f"{how} {hit.memory.id}"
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
                        memories.reinforce(store, memory.id, uses=1)
                if store is ws.store:
                    events.add(store, ws.now, "recalled", ws.session, ids=[memory.id for memory in own])
    except Busy:
        pass
