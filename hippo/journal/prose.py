"""Turning an agent's Markdown report into a few plain sentences of its own."""

from __future__ import annotations

from hippo.sessions.story import subject_of
from hippo.text import bare_words, markdown, sentences, shorten, word_count
from hippo.text.context import SIGN
from hippo.text.distrust import looks_injected
from hippo.text.markdown import announces

# A sentence of only these words and routine ones says that there is a report, and not what it is.
_FILLER = frozenset(
    "absolut accomplish clean complet excel failur fine finish great green lint made overview perfect provid "
    "result set statu success successfulli summar summari typecheck build error welcom".split()
)


def _without_links(line: str) -> str:
    """`[text](address)` becomes its text."""
    first, *rest = line.split("](")
    for part in rest:
        before, bracket, label = first.rpartition("[")
        _, closed, after = part.partition(")")
        first = before + label + after if bracket and closed else f"{first}]({part}"
    return first


def _without_markup(line: str) -> str:
    line = markdown.without_bold(_without_links(line)).strip().lstrip("✅✓✨🎉 ")
    marker, _, rest = line.partition(" ")
    if marker in ("-", "*", "•") or (marker[:-1].isdigit() and marker[-1] in ".)"):
        line = rest.lstrip("✅✓ ")
    if line.startswith("#") and line.lstrip("#").startswith(" "):
        return line.lstrip("#0123456789. ").rstrip(":") + ":"
    return line


def lines_of(report: str) -> list[str]:
    """The prose, with no code, tables or quotations. A heading ends in a colon. hippo's own words are left out."""
    found = []
    for paragraph in markdown.prose(report).split("\n\n"):
        for line in paragraph.partition(SIGN)[0].splitlines():
            if not line.lstrip().startswith(("|", ">", "---", "`★", "`─")) and not looks_injected(line):
                found.append(_without_markup(line))
    return [line for line in found if line]


def says_something(sentence: str) -> bool:
    if announces(sentence) or sentence.endswith("?"):
        return False
    return bool(subject_of(sentence) - _FILLER) or "`" in sentence or "/" in sentence


def gist(report: str, words: int) -> str:
    """The report's first sentences that say something, to about so many words."""
    found = [sentence for line in lines_of(report) for sentence in sentences(line)]
    kept: list[str] = []
    for sentence in found:
        if not says_something(sentence) or bare_words(sentence)[:1] in (["here's"], ["here"]):
            continue
        if kept and kept[-1].endswith(":") and sentence.endswith(":"):
            kept.pop()  # it led into code or a table
        used = word_count(" ".join(kept))
        if used > words / 2 and used + word_count(sentence) > words:
            break
        sentence = shorten(sentence, words)
        kept.append(sentence + "." if sentence[-1].isalnum() or sentence[-1] in "`)" else sentence)
    if len(kept) > 1 and kept[-1].endswith(":"):
        kept.pop()
    if not kept:  # "Done. All tests pass." is all that it says
        kept = [sentence for sentence in found if not sentence.endswith((":", "?"))][:2]
    return shorten(" ".join(kept), 2 * words).rstrip(":")
