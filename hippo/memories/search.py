"""The one read path for memories: candidates from the index, then a rerank. It writes nothing."""

from __future__ import annotations

from hippo.memories import memory_table, ranking
from hippo.text.markdown import FENCES
from hippo.text.terms import rarity, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories.ranking import Hit
    from hippo.store import Store
    from hippo.store.workspace import Workspace

# What a prompt may cost, however long it is and however large the store.
_TERMS = 24
_POSTINGS = 64  # rows for each term
_CANDIDATES = 10  # memories read
_WHOLE = 500  # characters; of a longer prompt only the ends are read
_NEAR_MISS = 0.8  # the share of the bar from which a withheld match is logged
_BESIDE_THE_BEST = 0.75  # the share of the best score that another match needs
_ONLY_ENGLISH = frozenset("the this that and with what how why you it should from does".split())
# Stems that steer a conversation and name no subject, as in "still broken" or "try something else".
_CHATTER = frozenset(
    "alreadi anyth back better bit broken carri continu done els error everyth explain fail fine finish first fix "
    "get go good got great happen help hold idea issu keep know last left look make mayb mean mind much need never "
    "next nice now ok okai on problem realli right see sens someth sorri start still stop sure thank thing think "
    "tri try understand wai wait want well work wors wrong ye yeah yet".split()
)


class Lookup:
    """The rows that hold some terms, and so what each term weighs. A query takes the stores as one collection."""

    def __init__(
        self,
        ws: Workspace,
        stores: list[Store],
        wanted: list[str],
        most_terms: int,
        most_rows: int,
        inflected: dict[str, str] | None = None,
    ) -> None:
        """`inflected` leads from other forms of the wanted terms to those terms. Their rows count as the term's own."""
        self._ws = ws
        self._inflected = inflected or {}
        self._postings: dict[Store, dict[str, list[int]]] = {store: {} for store in stores}
        self._sizes = {store: memory_table.last_row(store) for store in stores}
        self._fully_read: set[str] = set()
        self.size = sum(self._sizes.values())
        self.weights: dict[str, float] = {}
        self.absent: set[str] = set()
        rarities = {term: rarity(term) for term in wanted}
        by_weight = sorted(rarities, key=lambda term: -ranking.weight(term, rarities[term], 1))
        for term in by_weight[:most_terms]:
            holders = sum(self._read(store, term, most_rows) for store in stores)
            self.weights[term] = ranking.weight(term, rarities[term], holders)
            if holders < most_rows:
                self._fully_read.add(term)
            if not holders:
                self.absent.add(term)
        for term in by_weight[most_terms:]:
            self.weights[term] = ranking.weight(term, rarities[term], self.size / 20)

    def _read(self, store: Store, term: str, most_rows: int) -> float:
        """Read the newest rows that hold a term. Returns an estimate of how many do in all."""
        size = self._sizes[store]
        if not size:
            return 0
        rows = memory_table.postings(store, term, most_rows)
        for form, own in self._inflected.items():
            if own == term:
                rows = sorted({*rows, *memory_table.postings(store, form, most_rows)}, reverse=True)[:most_rows]
        self._postings[store][term] = rows
        if len(rows) < most_rows:
            return len(rows)
        return len(rows) * size / (size - rows[-1] + 1)  # how far back the newest reach tells how many there are

    def query(self, words: list[str], discount: float = 1.0) -> ranking.Query:
        query = ranking.Query(words, self.weights, self.absent, discount)
        query.inflected = self._inflected
        return query

    def hits(self, queries: list[ranking.Query], candidates: int, floor: float = 0.0) -> list[Hit]:
        """Memories of every status, best first, each scored by the query that suits it best.

        A memory that is unlikely to reach a relevance of `floor` is not read.
        """
        found = []
        half_life = self._ws.settings["half_life"]
        for store in self._postings:
            if suited := self._candidates(store, queries, candidates, floor):
                for memory in memory_table.by_rows(store, list(suited)):
                    found.append(ranking.Hit(memory, suited[memory.n], store.day, half_life, self._ws.now))
        return ranking.best_first(_without_copies(found))

    def _candidates(
        self, store: Store, queries: list[ranking.Query], most: int, floor: float
    ) -> dict[int, ranking.Query]:
        """The most promising rows by their postings alone, each with the query that suits it best."""
        estimates: dict[int, float] = {}
        suited: dict[int, ranking.Query] = {}
        for query in queries:
            totals: dict[int, float] = {}
            for term, weight in query.weights.items():
                for row in self._postings[store].get(term, ()):
                    totals[row] = totals.get(row, 0) + weight
            unread = sum(weight for term, weight in query.weights.items() if term not in self._fully_read)
            for row in sorted(totals, key=totals.__getitem__, reverse=True)[:most]:
                at_best = 1.5 * (totals[row] + unread / 2) * query.scale
                if at_best < floor:
                    break
                if totals[row] * query.scale > estimates.get(row, -1):
                    estimates[row] = totals[row] * query.scale
                    suited[row] = query
        return {row: suited[row] for row in sorted(estimates, key=lambda row: -estimates[row])[:most]}


def _without_copies(hits: list[Hit]) -> list[Hit]:
    """Of a text that is live in two stores, the first store's copy is kept, and that is the project's."""
    scopes: dict[str, str] = {}
    kept = []
    for hit in hits:
        memory = hit.memory
        if not memory.live or scopes.setdefault(memory.text, memory.scope) == memory.scope:
            kept.append(hit)
    return kept


def _is_prose(line: str) -> bool:
    words = line.split()
    plain = sum(word.strip(",.?!:'\"`()").isalpha() for word in words)
    return not line.startswith((" ", "\t")) and plain >= 0.6 * len(words) and not line.rstrip().endswith((";", "{"))


def _without_folders(text: str) -> str:
    """Every path of a project starts alike, and so does every URL. It is the end that names a subject."""
    return " ".join(word.rstrip("/").rpartition("/")[2] if word.count("/") > 1 else word for word in text.split())


def _sentences(line: str) -> list[str]:
    for mark in ("? ", "! ", "。", "？", "！"):
        line = line.replace(mark, ". ")
    return line.removesuffix(". ").split(". ")


def _readings(prompt: str) -> dict[str, float]:
    """The parts of a prompt that may be its request, each with a discount. What is pasted beside it would drown it."""
    head = prompt[:_WHOLE].split("\n")
    tail = prompt[-_WHOLE:].split("\n")
    readings = {prompt: 1.0} if len(prompt) <= _WHOLE else {}
    if lines := [line for line in (*head, *tail) if len(line.strip()) > 6 and not line.startswith(FENCES)]:
        first, last = lines[0], lines[-1]
        if _is_prose(first) or (len(first) < 200 and first[:1].isalpha()):
            readings.setdefault(first, 0.95)
            readings.setdefault(_sentences(first)[0], 0.8)
        if _is_prose(last):
            readings.setdefault(last, 0.8 if _is_prose(first) else 0.95)
            readings.setdefault(_sentences(last)[-1], 0.75)
    if len(prompt) > _WHOLE:  # a greeting or a sign-off may stand between the request and the prompt's end
        inner = (line for line in (*head[1:3], *tail[-3:-1]) if 20 < len(line) < 250 and _is_prose(line))
        readings = dict.fromkeys(inner, 0.8) | readings
    return readings


class _Reading:
    """A part of a prompt, as terms."""

    def __init__(self, text: str, discount: float) -> None:
        text = _without_folders(text)
        self.discount = discount
        self.ordinary: set[str] = set()
        if not text.isascii() or _ONLY_ENGLISH.isdisjoint(text.lower().split()):
            from hippo.text.languages import Wording  # late, because most prompts do without it

            wording = Wording(text)
            text = wording.content
            self.ordinary = wording.ordinary_terms()
        self.terms = terms(text)

    def names_a_subject(self) -> bool:
        return len(set(self.terms)) > 1 and not _CHATTER.issuperset(self.terms)

    def query(self, lookup: Lookup) -> ranking.Query:
        query = lookup.query(self.terms, self.discount)
        query.ordinary = self.ordinary
        return query


def _is_small_talk(prompt: str) -> bool:
    from hippo.text.requests import is_small_talk  # late, because most prompts match nothing anyway

    return is_small_talk(prompt)


def weigh(ws: Workspace, prompt: str) -> tuple[list[Hit], list[tuple[str, str]]]:
    """The memories worth interrupting this prompt for, best first, and (id, why) of the nearest that are not."""
    prompt = prompt.strip()
    if not any(map(memory_table.last_row, ws.stores())):
        return [], []
    readings = [_Reading(text, discount) for text, discount in _readings(prompt).items()]
    readings = [reading for reading in readings if reading.names_a_subject()]
    if not readings:
        return [], []
    shortest_first = sorted((reading.terms for reading in readings), key=len)
    lookup = Lookup(ws, ws.stores(), [term for words in shortest_first for term in words], _TERMS, _POSTINGS)
    offered: list[Hit] = []
    missed = []
    best = 0.0
    near = _NEAR_MISS * ranking.INTERRUPT_BAR * ranking.crowding(lookup.size)
    for hit in lookup.hits([reading.query(lookup) for reading in readings], _CANDIDATES, near):
        why = ranking.withheld_because(hit, lookup.size)
        if not why and hit.score < _BESIDE_THE_BEST * best:
            why = "others matched much better"
        if not why:
            offered.append(hit)
            if not best and not hit.memory.pinned:  # a pin is in the context already, so it sets no standard
                best = hit.score
        elif hit.words > 1 and hit.relevance >= near:
            missed.append((hit.memory.id, why))
    if (offered or missed) and _is_small_talk(prompt):
        return [], []
    # The cut is made before what was already shown is dropped, so that asking again does not bring the next best.
    pins = sum(hit.memory.pinned for hit in offered)
    return offered[: ws.settings["matches"] + pins], missed[:3]


def offers(ws: Workspace, prompt: str) -> list[Hit]:
    """The memories that are worth interrupting this prompt for, best first. Usually there are none."""
    return weigh(ws, prompt)[0]
