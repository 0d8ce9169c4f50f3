"""Ranking turns: BM25 of the turn, of the words beside it and of its whole transcript, then dates and meaning."""

from __future__ import annotations

from math import log

from hippo.history.rows import TRAIT_BITS, TRAITS, TRANSCRIPT_SHIFT, USER, length_of, role_of
from hippo.text.periods import nearness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

POLICIES = ("relevance", "user-newest", "latest")
K1, B = 1.2, 0.5
ROLE_WEIGHTS = (1.0, 0.8, 0.75, 0.4)  # user, assistant, tool, narration
COMMANDS_FIRST = (0.7, 0.7, 1.1, 0.3)  # when the question is what to run
REPEATS = 2.5  # what "more than once" counts as
NEARBY = (0.6, 0.4)  # a word one turn away, and two
WHOLE, WHOLE_K1, WHOLE_B = 1.0, 1.8, 0.5  # the transcript's own BM25
DATE = 0.6  # as a share of the best score
MEANING = 0.08  # for each standard deviation by which a turn's cosine is above the mean
MEANING_WHOLE, NOTABLE = 0.2, 1.5  # for a transcript, by how far its turns are beyond so many deviations
CROWDING = 0.95  # for each better turn of the same transcript
PHRASE = 0.2
ALIKE = 0.55  # the cosine from which a match by meaning alone is not weak
STRONG = 0.5  # the share of the query's weight that a match must have not to be weak


def idf(holding: float, total: float) -> float:
    return log(1 + (max(total, holding) - holding + 0.5) / (holding + 0.5))


class Word:
    """A word of the query. `forms` are the index's terms for it; `trust` is under 1 if they are a guess.

    `share` is under 1 for a word that is only a part of something: of an identifier, or of a date.
    """

    def __init__(self, term: str, forms: Sequence[str], turns: int, total: int, trust: float, share: float) -> None:
        self.term = term
        self.forms = forms
        self.turns = turns
        self.trust = trust
        self.share = share
        self.weight = share * trust * idf(turns, total)
        self.rows: list[int] = []
        self.repeated: list[int] = []
        self.sampled = False  # `rows` is only a part of the turns that have it
        self.impacts: dict[int, float] = {}  # by row number without its traits


def asks_what_to_run(query: str) -> bool:
    asks = " ".join(query.lower().split()[:5]) + " "
    about_running = any(phrase in asks for phrase in ("command did", "command to ", "what command", "which command"))
    return about_running or (asks.startswith("how ") and " run " in asks)


def role_weights(query: str) -> Sequence[float]:
    return COMMANDS_FIRST if asks_what_to_run(query) else ROLE_WEIGHTS


def _impacts(times: float, mean_length: float, roles: Sequence[float]) -> list[float]:
    """BM25's term-frequency part, for each value of a row number's traits."""
    return [
        roles[role_of(row)] * times * (K1 + 1) / (times + K1 * (1 - B + B * length_of(row) / mean_length))
        for row in range(TRAITS + 1)
    ]


def own_scores(words: Sequence[Word], mean_length: float, roles: Sequence[float]) -> dict[int, float]:
    """BM25 of each matching turn alone."""
    once = _impacts(1, mean_length, roles)
    often = _impacts(REPEATS, mean_length, roles)
    scores: dict[int, float] = {}
    for word in words:
        word.impacts = impacts = {row >> TRAIT_BITS: once[row & TRAITS] for row in word.rows}
        impacts.update({row >> TRAIT_BITS: often[row & TRAITS] for row in word.repeated})
        weight = word.weight
        earlier = scores.get
        scores.update({row: earlier(row, 0.0) + weight * impacts[row >> TRAIT_BITS] for row in word.rows})
    return scores


def in_context(words: Sequence[Word], rows: Iterable[int]) -> dict[int, float]:
    """BM25 in which each word counts where it matches best: in the turn, or at a discount within two turns of it."""
    near, far = NEARBY
    scores = dict.fromkeys(rows, 0.0)
    shares = {0: 1.0, -1: near, 1: near, -2: far, 2: far}
    reached: dict[int, list[tuple[int, float]]] = {}  # for each turn, the rows that its words count for, and how much
    for row in scores:
        for step, share in shares.items():
            reached.setdefault((row >> TRAIT_BITS) + step, []).append((row, share))
    for word in words:
        best: dict[int, float] = {}
        for at in word.impacts.keys() & reached.keys():
            for row, share in reached[at]:
                if (impact := share * word.impacts[at]) > best.get(row, 0.0):
                    best[row] = impact
        for row, impact in best.items():
            scores[row] += word.weight * impact
    return scores


def whole_scores(words: Sequence[Word], lengths: dict[int, float], total: int) -> dict[int, float]:
    """BM25 of these transcripts, whose lengths are relative to the mean. A word counts once a turn, by its impact."""
    scores = dict.fromkeys(lengths, 0.0)
    for word in words:
        times: dict[int, float] = {}
        for at, impact in word.impacts.items():
            transcript = at >> TRANSCRIPT_SHIFT - TRAIT_BITS
            times[transcript] = times.get(transcript, 0.0) + impact
        holding = len(times) * (word.turns / max(1, len(word.rows)) if word.sampled else 1)
        # Nearly every long transcript has any given word somewhere, so its rarity among turns counts too.
        weight = word.share * word.trust * idf(holding, total) / 2 + word.weight / 4
        for transcript in times.keys() & scores.keys():
            damping = WHOLE_K1 * (1 - WHOLE_B + WHOLE_B * lengths[transcript])
            scores[transcript] += weight * times[transcript] * (WHOLE_K1 + 1) / (times[transcript] + damping)
    return scores


def combined(
    turns: dict[int, float],
    wholes: dict[int, float],
    times: dict[int, tuple[float, float]],
    periods: list[tuple[float, float]],
    closeness: dict[int, float],
) -> dict[int, float]:
    """Scores on a scale where the best by words alone is 1. `closeness` is in standard deviations of the cosine."""
    scores = {row: score + WHOLE * wholes[row >> TRANSCRIPT_SHIFT] for row, score in turns.items()}
    best = max(scores.values(), default=0.0) or 1.0
    near = dict.fromkeys(times, 0.0)
    for row, deviations in closeness.items():
        near[row >> TRANSCRIPT_SHIFT] += max(0.0, deviations - NOTABLE)
    bonus = {
        n: MEANING_WHOLE * log(1 + near[n]) + (DATE * nearness(*span, periods) if periods else 0.0)
        for n, span in times.items()
    }
    # A command or a file has no vector. It is taken to be as close as its words suggest, so as not to lose by that.
    unknown = 0.7 * max(closeness.values(), default=0.0) / (max(turns.values(), default=0.0) or 1.0)
    return {
        row: score / best
        + bonus[row >> TRANSCRIPT_SHIFT]
        + MEANING * max(0.0, closeness.get(row, unknown * turns[row]))
        for row, score in scores.items()
    }


def phrase_bonus(row: int, roles: Sequence[float], query: Sequence[str], text: Sequence[str]) -> float:
    """By the share of the query's pairs of adjacent terms that are adjacent in the text too."""
    pairs = set(zip(query, query[1:]))
    return PHRASE * roles[role_of(row)] ** 2 * len(pairs.intersection(zip(text, text[1:]))) / len(pairs)


def spread(scores: dict[int, float]) -> dict[int, float]:
    """Best first, marked down so that one transcript does not fill the answer."""
    seen: dict[int, float] = {}
    marked = {}
    for row in best_first(scores):
        factor = seen.get(row >> TRANSCRIPT_SHIFT, 1.0)
        marked[row] = scores[row] * factor
        seen[row >> TRANSCRIPT_SHIFT] = factor * CROWDING
    return {row: marked[row] for row in best_first(marked)}


def best_first(scores: dict[int, float]) -> list[int]:
    return sorted(scores, key=scores.__getitem__, reverse=True)


def coverage(words: Sequence[Word], row: int) -> float:
    """How much of the query is in the turn, by weight and by count. A word in the turn before or after counts half."""
    at = row >> TRAIT_BITS
    weights = shares = 0.0
    for word in words:
        if at in word.impacts:
            found = 1.0
        elif at - 1 in word.impacts or at + 1 in word.impacts:
            found = 0.5
        else:
            continue
        weights += found * word.weight
        shares += found * word.share
    if not weights:
        return 0.0
    return (2 * weights / sum(word.weight / word.trust for word in words) + shares / sum(w.share for w in words)) / 3


def best_covering(words: Sequence[Word], users_first: bool) -> list[int]:
    """The turns that match about as much of the query as any does: what a policy may put in order of time."""
    weights: dict[int, float] = {}
    for word in words:
        weights.update({row: weights.get(row, 0.0) + word.weight for row in word.rows})
    bar = 0.7 * max(weights.values(), default=0.0)
    rows = sorted((row for row, weight in weights.items() if weight >= bar), reverse=True)
    return sorted(rows, key=lambda row: role_of(row) != USER) if users_first else rows
