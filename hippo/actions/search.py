"""The one read path for memories: candidates from the index, then a rerank. It writes nothing."""

from __future__ import annotations

from hippo.model import ranking
from hippo.model.requests import is_acknowledgement
from hippo.rarity import rarity
from hippo.store import memories
from hippo.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.workspace import Workspace
    from hippo.model.ranking import Hit


def search(ws: Workspace, query: str, postings: int = 20_000, candidates: int = 200) -> list[Hit]:
    """Memories of every status that share terms with the query, best first."""
    weights = {term: rarity(term) for term in list(dict.fromkeys(terms(query)))[:64]}
    hits = []
    for store in ws.stores():
        totals: dict[int, float] = {}
        for term, weight in weights.items():
            for row in memories.postings(store, term, postings // len(weights)):
                totals[row] = totals.get(row, 0) + weight
        best = sorted(totals, key=totals.__getitem__, reverse=True)[:candidates]
        hits += [ranking.Hit(m, weights, store.day, ws.settings["half_life"]) for m in memories.by_rows(store, best)]
    return ranking.best_first(hits)


def offers(ws: Workspace, prompt: str) -> list[Hit]:
    """The memories that are worth interrupting this prompt for, best first. Usually there are none."""
    if is_acknowledgement(prompt):
        return []
    hits = search(ws, prompt[:2000], 2000, 20)
    usable = (hit for hit in hits if hit.memory.live and not (hit.memory.marked_bad or hit.memory.untrusted))
    return [hit for hit in usable if ranking.worth_interrupting(hit)]


def weigh(ws: Workspace, prompt: str) -> tuple[list[Hit], list[tuple[str, str]]]:
    """The offers, and (id, why) for the near misses that were withheld."""
    return offers(ws, prompt), []
