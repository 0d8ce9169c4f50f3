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


def excerpt(text: str, wanted: Sequence[str]) -> str:
    """About LENGTH characters where most of the wanted terms are. They come rarest first, and count so."""
    line = " ".join(text.split())
    if len(line) <= LENGTH:
        return line
    weights = {term: 1 + 1 / (1 + at) for at, term in enumerate(wanted)}
    pieces, starts, found = _pieces(line), [0], []
    for at, piece in enumerate(pieces):
        starts.append(starts[-1] + len(piece))
        found += [(at, term) for term in terms(piece) if term in weights]
    first, best = 0, 0.0
    for n, (at, _) in enumerate(found):
        within = {term for other, term in found[n : n + 60] if starts[other + 1] - starts[at] <= LENGTH - 2 * _STEP}
        if (weight := sum(weights[term] for term in sorted(within))) > best:
            first, best = at, weight
    anchor = starts[first]
    while first and (anchor - starts[first - 1] <= 2 * _STEP or starts[-1] - starts[first - 1] <= LENGTH):
        if anchor - starts[first] > _STEP / 2 and pieces[first - 1].endswith((". ", "? ", "! ")):
            break
        first -= 1
    last = next((at for at in range(first + 1, len(pieces)) if starts[at + 1] - starts[first] > LENGTH), len(pieces))
    return "…" * (first > 0) + "".join(pieces[first:last]).strip() + "…" * (last < len(pieces))
