"""The templates' filters. `rich` is the only place where remembered text meets markup that is not a template's."""

from __future__ import annotations

import re
import shlex
import time
from collections.abc import Callable, Collection
from datetime import date

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from hippo.history.excerpts import excerpt
from hippo.memories.memory_lines import marks
from hippo.text import clean, clip, count, short_id, shorten
from hippo.text.dates import parse_moment
from hippo.text.distrust import looks_injected
from hippo.text.terms import terms

# No HTML, images or `_`, which is more often part of a name than emphasis.
_MARKDOWN = MarkdownIt("zero").enable(["backticks", "emphasis", "link"])
_BLOCK_MARKS = re.compile(r"^ {0,3}(?:#{1,6} +|> )|(?<=```)[a-z+]{1,12}(?=\s)", re.MULTILINE)
_WORD = re.compile(r"(\w+)")
_SOURCES = {
    "user": "you",
    "agent": "the agent",
    "import": "an import",
    "notes": "Claude Code’s notes",
    "transcript": "your corrections",
    "failure": "a fixed failure",
    "git": "a commit",
    "summary": "a compaction summary",
}
_CAUSES = {
    "pinned": "pinned memories",
    "recent": "recent memories",
    "identity": "working identity",
    "pointer": "pointer to unfinished work",
    "hand-over": "hand-over after a compaction",
}


def _marked(text: str, wanted: Collection[str]) -> Markup:
    if not wanted:
        return escape(text)
    return Markup().join(
        Markup("<mark>{}</mark>").format(piece) if at % 2 and any(term in wanted for term in terms(piece)) else piece
        for at, piece in enumerate(_WORD.split(text))
    )


def rich(text: str, wanted: Collection[str] = ()) -> Markup:
    """The text, escaped, with Markdown's code and bold as such, and the words of the wanted terms marked."""
    pieces = []
    for token in _MARKDOWN.parseInline(_BLOCK_MARKS.sub("", clean(text)))[0].children or ():
        if token.type == "code_inline":
            pieces.append(Markup("<code>{}</code>").format(_marked(token.content, wanted)))
        elif token.type == "link_open":  # no link, since it would be a stranger's
            pieces.append(Markup('<u data-tip="{}">').format(token.attrs["href"]))
        elif token.type == "link_close":
            pieces.append(Markup("</u>"))
        elif token.markup == "**":
            pieces.append(Markup("<b>" if token.nesting == 1 else "</b>"))
        else:
            pieces.append(_marked(token.content or token.markup, wanted))
    return Markup().join(pieces)


def _local(moment: float | str) -> time.struct_time:
    return time.localtime(min(1e11, max(0.0, parse_moment(moment) if isinstance(moment, str) else moment)))


def short_day(day: date) -> str:
    return f"{day.day} {day:%b}"


def long_day(moment: float | str) -> str:
    day = date(*_local(moment)[:3])
    return f"{short_day(day)} {day.year}"


def plain(text: str, length: int) -> str:
    return clip(_BLOCK_MARKS.sub("", clean(text)).replace("`", "").replace("**", ""), length)


FILTERS: dict[str, Callable[..., object]] = {
    "rich": rich,
    "literal": lambda text, wanted=(): _marked(clean(text), wanted),
    "quoted": shlex.quote,
    "short_id": short_id,
    "plain": plain,
    "shorten": shorten,
    "excerpt": excerpt,
    "marks": marks,
    "looks_injected": looks_injected,
    "counted": count,
    "day": long_day,
    "clock": lambda moment: time.strftime("%H:%M", _local(moment)),
    "number": lambda number: f"{round(number):,}",
    "percent": lambda share: f"{100 * share:.0f}%",
    "at": lambda share: f"{100 * share:.2f}%",
    "decimal": lambda number: f"{number:.2f}",
    "cause": lambda why: _CAUSES.get(why, why),
    "origin": lambda source: _SOURCES.get(source, source),
}
