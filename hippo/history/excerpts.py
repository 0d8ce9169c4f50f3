"""The part of a message that matches or answers a question, in whole sentences, with what a reader must know."""

from __future__ import annotations

from hippo.text import bare_words, clean, has_phrase, markdown, sentences
from hippo.text.markdown import announces
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

LENGTH = 240
_STEP = 40
CONCLUSION_LENGTH = 400
_MORE_FOR_A_REASON = 300
_LEAD = 120  # characters of a sentence or heading before the match that are worth showing with it
_REASON_WEIGHT = 1.5  # as a word of the query weighs 1 to 2
_CAUSAL = (
    "because", "since", "so", "due to", "cause", "caused", "causes", "causing", "reason", "that's why", "is why",
    "otherwise", "means", "comes from", "came from", "to avoid", "to prevent", "in order to", "the problem",
    "the issue", "the bug", "weil", "porque", "parce", "perché", "omdat", "ponieważ", "потому",
)  # fmt: skip
_ASKING_WHY = ("why", "how come", "reason", "cause", "caused", "warum", "pourquoi", "por qué", "perché", "почему")
_ASKING_WHY_SIGNS = ("为什么", "為什麼", "なぜ", "どうして", "왜")
_CAUSAL_SIGNS = ("因为", "因為", "由于", "原因", "ため", "ので", "때문")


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


def gives_reason(sentence: str) -> bool:
    """A hint from its wording. It only ever chooses between sentences that were really said."""
    return has_phrase(bare_words(sentence), _CAUSAL) or any(sign in sentence for sign in _CAUSAL_SIGNS)


def asks_why(query: str) -> bool:
    return has_phrase(bare_words(query), _ASKING_WHY) or any(sign in query for sign in _ASKING_WHY_SIGNS)


def statements(text: str, as_typed: bool = False) -> list[str]:
    """A message's sentences, list items and table rows. Unless `as_typed`, without the marks of bold and headings."""
    found = []
    for whole, is_code in markdown.lines(clean(text)):
        line = whole.strip()
        if is_code and line:
            found.append(" ".join(line.split()))
        elif as_typed:
            found += sentences(line)
        elif line.startswith("#") and line.lstrip("#").startswith(" "):
            found.append(markdown.without_bold(line.lstrip("# ")).rstrip(":") + ":")
        elif line.strip("|-:=_* "):
            found += sentences(markdown.without_bold(line))
    return found


def _is_item(statement: str) -> bool:
    marker = statement.partition(" ")[0]
    return marker in ("-", "*", "•") or (marker[:-1].isdigit() and marker[-1] in ".)")


def _end_within(parts: list[str], first: int, length: int) -> int:
    """Where the statements from `first` stop fitting. The first always fits."""
    last = first + 1
    used = len(parts[first])
    while last < len(parts) and used + 1 + len(parts[last]) <= length:
        used += 1 + len(parts[last])
        last += 1
    return last


def _best_start(parts: list[str], wanted: Sequence[str], for_reason: bool) -> tuple[int, float]:
    """The statement from which most of the wanted terms are within reach, and how much is. Of equals, the first."""
    weights = {term: 1 + 1 / (1 + at) for at, term in enumerate(wanted)}
    held = [weights.keys() & terms(part) for part in parts]
    reasons = [for_reason and gives_reason(part) for part in parts]
    best = 0
    best_weight = 0.0
    for at in range(len(parts)):
        if not (held[at] or reasons[at]):
            continue
        last = _end_within(parts, at, CONCLUSION_LENGTH)
        weight = sum(weights[term] for term in sorted(set().union(*held[at:last])))
        weight += max(map(len, held[at:last])) / 2  # words that stand together are about one thing
        if any(reasons[at:last]):
            weight += _REASON_WEIGHT
        if weight > best_weight:
            best = at
            best_weight = weight
    return best, best_weight


def _read_on(parts: list[str], first: int, last: int, length: int) -> int:
    """Do not stop before a reason, after words that introduce something, or in the middle of a list."""
    furthest = _end_within(parts, first, length + _MORE_FOR_A_REASON)
    for at in range(last, min(furthest, last + 2)):
        if gives_reason(parts[at]):
            last = at + 1
    while last < furthest and (parts[last - 1].endswith(":") or _is_item(parts[last])):
        last += 1
    while last > first + 1 and parts[last - 1].endswith(":"):
        last -= 1
    return last


def relevance(text: str, wanted: Sequence[str], for_reason: bool) -> float:
    """How well the best part of a message answers, for choosing between messages."""
    return _best_start([part for part in statements(text) if not announces(part)], wanted, for_reason)[1]


def conclusion(
    text: str, wanted: Sequence[str], for_reason: bool = False, length: int = CONCLUSION_LENGTH, as_typed: bool = False
) -> str:
    """One line, with an ellipsis where something is left out. The wanted terms come rarest first."""
    prose = markdown.prose(text)
    parts = (for_reason and statements(prose)) or statements(text, as_typed)  # a reason is not in a block of code
    if not parts:
        return excerpt(text, wanted)
    first = 0
    if _end_within(parts, 0, length) < len(parts):
        first = _best_start(parts, wanted, for_reason)[0]
    if len(parts[first]) > length + _MORE_FOR_A_REASON:  # a paste, or a script without full stops
        return excerpt(text, wanted, length)
    last = _read_on(parts, first, _end_within(parts, first, length), length)
    if first and len(parts[first - 1]) <= _LEAD and not announces(parts[first - 1]):
        first -= 1
    before = "…" if first > 0 else ""
    after = " …" if last < len(parts) else ""
    return before + " ".join(parts[first:last]) + after
