"""From a query to scored turns of one history index, within a budget of postings. Standard library only."""

from __future__ import annotations

from hippo.history import ranking, vocabulary
from hippo.history.ranking import Word
from hippo.history.rows import REPEATED, TRANSCRIPT_SHIFT
from hippo.text import bare_words, is_unspaced
from hippo.text.languages import Wording, other_forms
from hippo.text.misspelling import intended_term, may_be_misspelt
from hippo.text.periods import periods_in
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.history.history_db import History

POSTINGS = 12_000
_MOST_WORDS = 32
_MOST_COMMON = 8
_MOST_GUESSES = 3
_CANDIDATES = 300
_GUESS = 0.75  # the trust in a repaired word
_DATE_WORD = 0.4  # the share of a word that names a date
_GRAMMAR = 0.1  # and of one that is grammar in another language
_LONG_ENOUGH = 6  # letters from which a word may be the start of a longer one
_VAGUE = frozenset(terms("work happen discuss talk say said ask done session conversation show list anything thing"))


def _guess(index: History, term: str, typed: str, alone: bool) -> list[str]:
    """The index's terms for a word that it lacks: what it may be the start of, or a misspelling of."""
    longer = index.completions(term) if len(term) >= _LONG_ENOUGH else []
    if not term.isalpha():
        return longer  # a shortened hash or id
    word = typed if typed.isalpha() else term
    if not may_be_misspelt(word, term, alone):
        return []
    intended = intended_term(word, index.counts)
    return [intended] if intended else longer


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
    counts = index.counts(wanted)
    total = index.meta.get("turns", 0)
    typed = {term: word for word in bare_words(query[:2000]) for term in terms(word)}
    wording = Wording(query)
    shares = _identifier_parts(query, counts) | {term: _DATE_WORD for date in dates for term in terms(date)}
    if content := set(terms(wording.content)):
        shares |= {term: _GRAMMAR for term in wanted if term not in content}
    words = []
    guesses = 0
    for at, term in enumerate(wanted):
        forms = [term] if term in counts else []
        trust = 1.0
        if at < _MOST_WORDS and term not in shares:
            forms += other_forms(term, wording, lambda start: vocabulary.of_turns(index, start))
        if guesses < _MOST_GUESSES and len(term) == 1 and is_unspaced(term):
            guesses += 1
            forms = sorted({*forms, *index.pairs_with(term)})
        elif guesses < _MOST_GUESSES and not forms and term not in shares:
            guesses += 1
            forms = _guess(index, term, typed.get(term, term), alone=len(wanted) == 1)
            if forms and term.isalpha():
                trust = _GUESS
        turns = counts[term] if forms == [term] else sum(index.counts(forms).values())
        if turns or term not in shares:
            words.append(Word(term, forms, turns, total, trust, shares.get(term, 1.0)))
    found = sorted((word for word in words if word.turns), key=lambda word: word.turns)[:_MOST_WORDS]
    return found + [word for word in words if not word.turns][:_MOST_WORDS]


def fetch_postings(index: History, words: list[Word], within: list[int] | None) -> None:
    """Rare words get all their turns. Words too common for the budget get those that also have the other words."""
    left = POSTINGS
    rare = []
    common = []
    for word in (word for word in words if word.turns):
        if word.turns <= left or within is not None:
            word.rows = index.matching([word.forms], within, left + 1)
        if word.turns <= left or (within is not None and len(word.rows) <= left):
            word.repeated = index.matching([[form + REPEATED for form in word.forms]], within, left)
            left -= len(word.rows)
            rare.append(word)
        else:
            common.append(word)
    if common:
        _sample_postings(index, common[:_MOST_COMMON], rare, within)


def _sample_postings(index: History, common: list[Word], rare: list[Word], within: list[int] | None) -> None:
    """Give each common word the turns that also have a rare word, or the other common ones."""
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
        word.rows = list(set(beside_rare).union(*together[at:]))
        word.sampled = True


def period_alone(query: str, now: float) -> tuple[float, float] | None:
    """The period, if the query asks about nothing else: "what did we do yesterday"."""
    periods, dates = periods_in(query, now)
    alone = len(periods) == 1 and _VAGUE.union(terms(" ".join(dates))).issuperset(terms(query))
    return periods[0] if alone else None


class Matches:
    """The turns that match a query. `scores` is best first.

    `within` limits the search to some transcripts, and `without` leaves out some turns.
    """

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
        if without:
            for word in words:
                word.rows = [row for row in word.rows if row not in without]
                word.repeated = [row for row in word.repeated if row not in without]
        turns, length, transcripts = (max(1, index.meta.get(name, 0)) for name in ("turns", "length", "transcripts"))
        own = ranking.own_scores(words, length / turns, ranking.role_weights(query))
        ranked = ranking.best_first(own)
        many = max(_CANDIDATES, 3 * limit)
        rows = ranked[:many]
        if dated := {n for period in periods for n in index.between(*period)}:
            rows += [row for row in ranked[many:] if row >> TRANSCRIPT_SHIFT in dated][:many]
        self._cosines: dict[int, float] = {}
        deviations: dict[int, float] = {}
        if by_meaning:
            from hippo.history.meaning import closeness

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
        wanted = terms(query)
        roles = ranking.role_weights(query)
        if len(wanted) > 1:
            for n, row in index.by_numbers(ranking.best_first(scores)[:30]).items():
                scores[n] += ranking.phrase_bonus(n, roles, wanted, terms(row.text))

    def is_weak(self, row: int) -> bool:
        return ranking.coverage(self.words, row) < ranking.STRONG and self._cosines.get(row, 0.0) < ranking.ALIKE

    def forms(self) -> list[str]:
        return [form for word in self.words for form in word.forms]
