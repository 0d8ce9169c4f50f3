"""Showing a turn of history in one line: the part of it that matches, with what a reader must know about it."""

from __future__ import annotations

from hippo.words.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

LENGTH = 240
_STEP = 40


def _pieces(text: str) -> list[str]:
    """Words, each with the space after it. Text with no spaces is cut, so that a match can be found inside it."""
    return [
        spaced[at : at + 2 * _STEP]
        for word in text.split()
        for spaced in [word + " "]
        for at in range(0, len(spaced), 2 * _STEP)
    ]


def _best_piece(pieces: list[str], starts: list[int], wanted: Sequence[str], length: int) -> int:
    """The piece from which most of the wanted terms are within reach."""
    weights = {term: 1 + 1 / (1 + at) for at, term in enumerate(wanted)}
    found = [(at, term) for at, piece in enumerate(pieces) for term in terms(piece) if term in weights]
    best = 0
    best_weight = 0.0
    for n, (at, _) in enumerate(found):
        within = {term for other, term in found[n : n + 60] if starts[other + 1] - starts[at] <= length - 2 * _STEP}
        weight = sum(weights[term] for term in sorted(within))
        if weight > best_weight:
            best = at
            best_weight = weight
    return best


def excerpt(text: str, wanted: Sequence[str], length: int = LENGTH) -> str:
    """About `length` characters where most of the wanted terms are. They come rarest first, and count so."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    pieces = _pieces(line)
    starts = [0]
    for piece in pieces:
        starts.append(starts[-1] + len(piece))
    first = _best_piece(pieces, starts, wanted, length)
    match_start = starts[first]
    # Begin a little before the match, at the start of a sentence if one is near.
    while first and (match_start - starts[first - 1] <= 2 * _STEP or starts[-1] - starts[first - 1] <= length):
        if match_start - starts[first] > _STEP / 2 and pieces[first - 1].endswith((". ", "? ", "! ")):
            break
        first -= 1
    last = first + 1
    while last < len(pieces) and starts[last + 1] - starts[first] <= length:
        last += 1
    before = "…" if first > 0 else ""
    after = "…" if last < len(pieces) else ""
    return before + "".join(pieces[first:last]).strip() + after
