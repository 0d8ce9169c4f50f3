"""The one read path for memories: candidates from the index, then a rerank. It writes nothing."""

from __future__ import annotations

from hippo.model.language.requests import is_small_talk
from hippo.model.memories import ranking
from hippo.store import memories
from hippo.words.rarity import rarity
from hippo.words.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.workspace import Workspace
    from hippo.model.memories.ranking import Hit
    from hippo.store.database import Store

# What a prompt may cost, however long it is and however large the store: terms, rows of each, and memories read.
_TERMS, _POSTINGS, _CANDIDATES = 24, 64, 10
_WHOLE = 500  # characters; of a longer prompt only the ends are read
_NEAR_MISS = 0.8
# Stems that steer a conversation and name no subject, as in "still broken" or "try something else".
_CHATTER = frozenset(
    "alreadi anyth back better bit broken carri continu done els error everyth explain fail fine finish first fix "
    "get go good got great happen help hold idea issu keep know last left look make mayb mean mind much need never "
    "next nice now ok okai on problem realli right see sens someth sorri start still stop sure thank thing think "
    "tri try understand wai wait want well work wors wrong ye yeah yet".split()
)


class Lookup:
    """The rows that hold some terms, and so what each term weighs. A query takes the stores as one collection."""

    def __init__(self, ws: Workspace, stores: list[Store], wanted: list[str], most_terms: int, most_rows: int) -> None:
        self._ws, self._postings = ws, {store: dict[str, list[int]]() for store in stores}
        sizes = {store: memories.last_row(store) for store in stores}
        self.size = sum(sizes.values())
        self.weights: dict[str, float] = {}
        self.absent: set[str] = set()
        self._whole: set[str] = set()  # the terms of which every row was read
        rarities = {term: rarity(term) for term in wanted}
        by_weight = sorted(rarities, key=lambda term: -ranking.weight(term, rarities[term], 1))
        for term in by_weight[:most_terms]:
            holders = 0.0
            for store, size in sizes.items():
                rows = self._postings[store][term] = memories.postings(store, term, most_rows) if size else []
                # When only the newest rows were read, how far back they reach tells how many there are.
                holders += len(rows) * (size / (size - rows[-1] + 1) if len(rows) == most_rows else 1)
            self.weights[term] = ranking.weight(term, rarities[term], holders)
            if holders < most_rows:
                self._whole.add(term)
            if not holders:
                self.absent.add(term)
        for term in by_weight[most_terms:]:
            self.weights[term] = ranking.weight(term, rarities[term], self.size / 20)

    def query(self, words: list[str], discount: float = 1.0) -> ranking.Query:
        return ranking.Query(words, self.weights, self.absent, discount)

    def hits(self, queries: list[ranking.Query], candidates: int, floor: float = 0.0) -> list[Hit]:
        """Memories of every status, best first, each scored by the query that suits it best.

        A memory with little hope of a relevance of `floor` is not read.
        """
        found, now, half_life = [], self._ws.now, self._ws.settings["half_life"]
        for store, postings in self._postings.items():
            best: dict[int, tuple[float, ranking.Query]] = {}
            for query in queries:
                totals: dict[int, float] = {}
                for term, weight in query.weights.items():
                    for row in postings.get(term, ()):
                        totals[row] = totals.get(row, 0) + weight
                unread = sum(weight for term, weight in query.weights.items() if term not in self._whole)
                for row in sorted(totals, key=totals.__getitem__, reverse=True)[:candidates]:
                    if 1.5 * (totals[row] + unread / 2) * query.scale < floor:
                        break
                    if row not in best or best[row][0] < totals[row] * query.scale:
                        best[row] = totals[row] * query.scale, query
            if rows := sorted(best, key=lambda row: -best[row][0])[:candidates]:
                found += [
                    ranking.Hit(m, best[m.n][1], store.day, half_life, now) for m in memories.by_rows(store, rows)
                ]
        # The project's store comes first, so its copy of a text is the one that is kept.
        first: dict[str, str] = {}
        live = [hit.memory for hit in found if hit.memory.live]
        again = [memory for memory in live if first.setdefault(memory.text, memory.scope) != memory.scope]
        return ranking.best_first([hit for hit in found if hit.memory not in again])


def _is_prose(line: str) -> bool:
    words = line.split()
    plain = sum(word.strip(",.?!:'\"`()").isalpha() for word in words)
    return not line.startswith((" ", "\t")) and plain >= 0.6 * len(words) and not line.rstrip().endswith((";", "{"))


def _without_folders(text: str) -> str:
    """Every path of a project starts alike, and so does every URL. It is the end that names a subject."""
    return " ".join(word.rstrip("/").rpartition("/")[2] if word.count("/") > 1 else word for word in text.split())


def _readings(prompt: str) -> list[tuple[str, float]]:
    """The parts of a prompt that may be its request, each with a discount. What is pasted beside it would drown it."""
    head, tail = prompt[:_WHOLE].split("\n"), prompt[-_WHOLE:].split("\n")
    readings = {prompt: 1.0} if len(prompt) <= _WHOLE else {}
    lines = [line for line in (*head, *tail) if len(line.strip()) > 6 and not line.startswith("```")]
    for at in (0, -1) if lines else ():
        line = lines[at]
        if _is_prose(line) or (at == 0 and len(line) < 200 and line[:1].isalpha()):
            readings.setdefault(line, 0.95 if at == 0 else 0.8 if _is_prose(lines[0]) else 0.95)
            sentence = line.replace("? ", ". ").replace("! ", ". ").split(". ")[at]
            readings.setdefault(sentence, 0.8 if at == 0 else 0.75)
    if len(prompt) > _WHOLE:  # a greeting or a sign-off may stand between the request and the prompt's end
        inner = (line for line in dict.fromkeys((*head[1:3], *tail[-3:-1])) if 20 < len(line) < 250 and _is_prose(line))
        readings = dict.fromkeys(inner, 0.8) | readings
    return list(readings.items())


def weigh(ws: Workspace, prompt: str) -> tuple[list[Hit], list[tuple[str, str]]]:
    """The memories worth interrupting this prompt for, best first, and (id, why) of the nearest that are not."""
    if is_small_talk(prompt := prompt.strip()) or not any(map(memories.last_row, ws.stores())):
        return [], []
    readings = [(terms(_without_folders(text)), discount) for text, discount in _readings(prompt)]
    readings = [(words, discount) for words, discount in readings if len({*words}) > 1 and {*words} - _CHATTER]
    if not readings:
        return [], []
    shortest_first = sorted((words for words, _ in readings), key=len)
    lookup = Lookup(ws, ws.stores(), [term for words in shortest_first for term in words], _TERMS, _POSTINGS)
    offered: list[Hit] = []
    missed, best = [], 0.0
    near = _NEAR_MISS * ranking.INTERRUPT_BAR * ranking.crowding(lookup.size)
    for hit in lookup.hits([lookup.query(*reading) for reading in readings], _CANDIDATES, near):
        why = ranking.withheld_because(hit, lookup.size)
        if not why and hit.score < 0.75 * best:
            why = "others matched much better"
        if not why:
            offered.append(hit)
            best = best or hit.score * (not hit.memory.pinned)  # a pin is in the context already
        elif hit.words > 1 and hit.relevance >= near:
            missed.append((hit.memory.id, why))
    # Asking again must not bring the next best, and the next.
    return offered[: ws.settings["matches"] + sum(hit.memory.pinned for hit in offered)], missed[:3]


def offers(ws: Workspace, prompt: str) -> list[Hit]:
    """The memories that are worth interrupting this prompt for, best first. Usually there are none."""
    return weigh(ws, prompt)[0]
