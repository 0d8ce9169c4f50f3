"""From a query to scored turns of one history index, within a budget of postings. Standard library only."""

from __future__ import annotations

from hippo.model.history import ranking
from hippo.model.history.numbering import REPEATED, TRANSCRIPT_SHIFT
from hippo.model.history.ranking import Word
from hippo.model.language.periods import periods_in
from hippo.words.terms import terms
from hippo.words.text import bare_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store.history import History

POSTINGS = 12_000
_MOST_WORDS = 32
_MOST_COMMON = 8
_MOST_GUESSES = 3
_CANDIDATES = 300
_GUESS = 0.75
_DATE_WORD = 0.4
_VAGUE = frozenset(terms("work happen discuss talk say said ask done session conversation show list anything thing"))


def _guess(index: History, term: str, typed: str, alone: bool) -> list[str]:
    """The index's terms for a word that it lacks: what it may be the start of, or a slip for."""
    if not term.isascii() and len(term) == 1:
        return index.pairs_with(term)
    if len(term) >= 6 and (longer := index.completions(term)) and not term.isalpha():
        return longer  # a shortened hash or id
    from hippo.model.language.spelling import likely_stems
    from hippo.words.rarity import UNSEEN, rarity

    if not (typed.isalpha() and typed.isascii() and 4 < len(typed) < 30) or (rarity(term) < UNSEEN and not alone):
        return []  # too short to tell, or a real word that is simply not there
    counts = index.counts([form for form in likely_stems(typed) if len(form) > 3])
    return [max(counts, key=counts.__getitem__)] if counts else index.completions(term) * (len(term) >= 6)


def _identifier_parts(query: str, counts: dict[str, int]) -> dict[str, float]:
    """The share of each part of an identifier, so that it weighs about as much as a word or two of the query."""
    shares = {}
    for word in "".join(c if c.isalnum() or c == "_" else " " for c in query[:2000]).split():
        if word.isascii() and len(found := terms(word)) > 1:
            *parts, whole = found
            shares.update(dict.fromkeys(parts, 1 / len(found)) if whole in counts else {whole: 0.0})
    return shares


def words_of(index: History, query: str, dates: set[str]) -> list[Word]:
    """The query's words, rarest first. One that no turn has is kept, as it tells how little a match matches."""
    wanted = list(dict.fromkeys(terms(query)))[:2000]
    counts, total = index.counts(wanted), index.meta.get("turns", 0)
    typed = {term: word for word in bare_words(query[:2000]) for term in terms(word)}
    shares = _identifier_parts(query, counts) | {term: _DATE_WORD for date in dates for term in terms(date)}
    words, guesses = [], 0
    for term in wanted:
        forms, turns, trust = [term] * (term in counts), counts.get(term, 0), 1.0
        lone_letter = len(term) == 1 and term >= "\u0e00"
        if (lone_letter or not (turns or term in shares)) and guesses < _MOST_GUESSES:
            guesses += 1
            spelt = typed.get(term, term)
            forms = sorted({*forms, *_guess(index, term, spelt if spelt.isalpha() else term, len(wanted) == 1)})
            turns = sum(index.counts(forms).values())
            trust = _GUESS if forms and term.isalpha() and not lone_letter else 1.0
        if turns or term not in shares:
            words.append(Word(term, forms, turns, total, trust, shares.get(term, 1.0)))
    found = sorted((word for word in words if word.turns), key=lambda word: word.turns)[:_MOST_WORDS]
    return found + [word for word in words if not word.turns][:_MOST_WORDS]


def fetch_postings(index: History, words: list[Word], within: list[int] | None) -> None:
    """Rare words get all their turns. Words too common for the budget get those that also have the other words."""
    left, rare, common = POSTINGS, [], []
    for word in (word for word in words if word.turns):
        if word.turns <= left or within is not None:
            word.rows = index.matching([word.forms], within, left + 1)
        if word.turns <= left or (within is not None and len(word.rows) <= left):
            word.repeated = index.matching([[form + REPEATED for form in word.forms]], within, left)
            left -= len(word.rows)
            rare.append(word)
        else:
            common.append(word)
    if not common:
        return
    common = common[:_MOST_COMMON]
    share = POSTINGS // 2 // len(common)
    anchors = [form for word in rare for form in word.forms]
    together: list[list[int]] = []  # the turns that have the rarest common word, the two rarest, and so on
    for many in range(1, len(common) + 1):
        enough = many == 1 and sum(len(word.rows) for word in rare) > _CANDIDATES
        together.append([] if enough else index.matching([word.forms for word in common[:many]], within, share))
        if many > 1 and not together[-1]:
            break
    for at, word in enumerate(common):
        beside_rare = index.matching([anchors, word.forms], within, 2 * share) if anchors else []
        word.rows, word.sampled = list(set(beside_rare).union(*together[at:])), True


def period_alone(query: str, now: float) -> tuple[float, float] | None:
    """The period, if the query asks about nothing else: "what did we do yesterday"."""
    periods, dates = periods_in(query, now)
    alone = len(periods) == 1 and _VAGUE.union(terms(" ".join(dates))).issuperset(terms(query))
    return periods[0] if alone else None


class Matches:
    """`scores` is best first. It keeps `within` some transcripts, if they are given, and does `without` some turns."""

    def __init__(
        self,
        index: History,
        query: str,
        now: float,
        limit: int,
        within: list[int] | None,
        without: set[int],
        by_meaning: bool,
    ) -> None:
        periods, dates = periods_in(query, now)
        self.words = words = words_of(index, query, dates)
        fetch_postings(index, words, within)
        for word in words if without else ():
            word.rows, word.repeated = ([n for n in rows if n not in without] for rows in (word.rows, word.repeated))
        turns, length, transcripts = (max(1, index.meta.get(name, 0)) for name in ("turns", "length", "transcripts"))
        own = ranking.own_scores(words, length / turns, ranking.role_weights(query))
        rows = ranking.best_first(own)
        many = max(_CANDIDATES, 3 * limit)
        dated = {n for period in periods for n in index.between(*period)}
        rows = (
            rows[:many] + [row for row in rows[many:] if row >> TRANSCRIPT_SHIFT in dated][:many]
            if dated
            else rows[:many]
        )
        self._cosines: dict[int, float] = {}
        deviations: dict[int, float] = {}
        if by_meaning:
            from hippo.actions.past.meaning import closeness

            self._cosines, deviations = closeness(index, query, dates, rows, within)
        near = ranking.in_context([word for word in words if word.rows], [*rows, *deviations])
        facts = index.transcripts({row >> TRANSCRIPT_SHIFT for row in near})
        lengths = {n: own_length * transcripts / length for n, (own_length, _, _) in facts.items()}
        wholes = ranking.whole_scores(words, lengths, transcripts)
        scores = ranking.combined(near, wholes, {n: fact[1:] for n, fact in facts.items()}, periods, deviations)
        self._favour_phrases(index, query, scores)
        self.scores = ranking.spread(scores)

    @staticmethod
    def _favour_phrases(index: History, query: str, scores: dict[int, float]) -> None:
        wanted, roles = terms(query), ranking.role_weights(query)
        if len(wanted) > 1:
            for n, row in index.by_numbers(ranking.best_first(scores)[:30]).items():
                scores[n] += ranking.phrase_bonus(n, roles, wanted, terms(row.text))

    def is_weak(self, row: int) -> bool:
        return ranking.coverage(self.words, row) < ranking.STRONG and self._cosines.get(row, 0.0) < ranking.ALIKE

    def forms(self) -> list[str]:
        return [form for word in self.words for form in word.forms]
