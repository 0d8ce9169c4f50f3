"""Finding and masking secrets. Every text passes through `mask` on its way to a database, mirror, log or model.

Hooks load this module, so it is small. The rules, and `re`, are imported only for a text that has a hint of a secret.
"""

from __future__ import annotations

from hippo.text import clean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Span = tuple[int, int, str]  # start, end, and the name of the rule

MASK = "[masked]"
PRIVATE = "private"
# When the rules find more, raise this and the index's format: both are then masked again, and pushes scanned again.
RULES_VERSION = 3
_NEARLY_ALWAYS_HINTS = 10_000  # characters: in so long a text, the quick look only adds to the time
_MARGIN = 2_000  # how far past a cut to look, because half a secret is not recognised
_MOST_REMEMBERED = 500
_LONGEST_REMEMBERED = 20_000  # characters
_without_secret: set[str] = set()  # the index, the ledger and the journal each mask the same words


def may_hold_secret(text: str) -> bool:
    """A quick look at a cleaned text. If it says no, `mask` finds nothing."""
    from hippo.secrets.hints import has_hint

    return has_hint(text)


def _spans(text: str) -> list[Span]:
    if not text or text in _without_secret:
        return []
    if may_hold_secret(text):
        from hippo.secrets.rules import spans

        found = spans(text)
    else:
        found = []
    if not found and len(text) <= _LONGEST_REMEMBERED:
        if len(_without_secret) >= _MOST_REMEMBERED:
            _without_secret.clear()
        _without_secret.add(text)
    return found


def _replaced(text: str, spans: list[Span], start: int = 0, end: int | None = None) -> str:
    """The text from `start` to `end`, with a mask for each span that reaches into that."""
    if end is None:
        end = len(text)
    pieces: list[str] = []
    done = start
    for first, last, _ in sorted(spans):
        if last <= done or first >= end:
            continue
        if first >= done or not pieces:
            pieces += [text[done:first], MASK]
        done = last
    return "".join([*pieces, text[done:end]])


def findings(text: str) -> list[str]:
    """The names of the rules that find something in the text."""
    if len(text) < _NEARLY_ALWAYS_HINTS:
        return list(dict.fromkeys(name for _, _, name in _spans(text)))
    from hippo.secrets.rules import spans

    found = list(dict.fromkeys(name for _, _, name in spans(text)))
    return found if found and may_hold_secret(text) else []


def secrets_in(text: str) -> list[str]:
    """The secrets themselves, without quotes."""
    return [text[start:end].strip("\"'`") for start, end, _ in _spans(text)]


def mask(text: str) -> str:
    """The text, cleaned, with each secret and each `<private>` passage replaced. Masking twice changes nothing."""
    text = clean(text)
    for _ in range(4):  # a mask can bring a name next to a value that was out of its reach
        spans = _spans(text)
        if not spans:
            break
        text = _replaced(text, spans)
    return text


def has_private(text: str) -> bool:
    """Whether any of the text is marked as private."""
    return hide_private(text) != text


def hide_private(text: str) -> str:
    """The text with a mask for each `<private>` passage. Call it on a whole text, before anything splits or cuts it."""
    if "<" not in text or "private" not in text.lower():
        return text
    from hippo.secrets.blocks import private_spans

    cleaned = clean(text)
    spans = private_spans(cleaned)
    return _replaced(cleaned, spans) if spans else text


def hide_blocks(text: str) -> str:
    """`hide_private`, and private keys too: all that a single line of the text would not show to be secret."""
    text = hide_private(text)
    if "PRIVATE KEY" not in text:
        return text
    from hippo.secrets.blocks import key_spans

    return _replaced(text, key_spans(text))


def masked_start(text: str, length: int) -> str:
    """At most the first `length` characters, masked. The rest of a long text costs little."""
    if len(text) <= length + _MARGIN:
        return mask(text)[:length]
    window = clean(hide_blocks(text)[: length + _MARGIN])
    return _replaced(window, _spans(window), end=length)[:length]


def masked_ends(text: str, head: int, tail: int, gap: str = "\n") -> str:
    """The text masked; of a long one, about the first `head` and last `tail` characters with `gap` between them."""
    if len(text) > head + tail:
        text = hide_blocks(text)
    if len(text) <= head + tail:
        return mask(text)
    cut = len(text) - tail
    margin = clean(text[max(0, cut - _MARGIN) : cut])
    window = margin + clean(text[cut:])
    spans = _spans(window)
    if cut > _MARGIN and margin.split() == [margin]:  # a value so long that its name is out of sight
        spans.append((0, len(window.split(None, 1)[0]), "long value"))
    return masked_start(text, head) + gap + _replaced(window, spans, start=len(margin))


def mask_data(data: Any, name: str = "") -> Any:
    """JSON data with every string masked. A value is judged together with the key that it stands under."""
    if isinstance(data, dict):
        label = data.get("name", data.get("key"))  # as in {"name": "DB_PASSWORD", "value": ...}
        return {
            mask(str(key)): mask_data(item, label if key == "value" and isinstance(label, str) else str(key))
            for key, item in data.items()
        }
    if isinstance(data, (list, tuple)):
        return [mask_data(item, name) for item in data]
    if isinstance(data, bool) or not isinstance(data, (str, int)):
        return data
    text = mask(str(data))
    if name and "\n" not in text and MASK not in text:
        quoted = text.replace('"', "'")
        pair = f'{mask(name)}: "{quoted}"'
        if mask(pair) != pair:
            return MASK
    return text if isinstance(data, str) else data
