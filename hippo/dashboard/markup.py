"""Turning remembered text into HTML. This is the only place where it meets markup that is not a template's.

Memories and the user's words are `literal`. Only the agent's prose, and hippo's own, is read as Markdown.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from hippo.text import clean
from hippo.text.terms import terms

# No HTML or images, which would be a stranger's. No links, escapes or entities, which take characters out of code
# such as `handlers[name](req)`.
_RULES = ("backticks", "blockquote", "code", "emphasis", "fence", "heading", "hr", "list", "newline", "table")
_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(_RULES)
_WORD = re.compile(r"(\w+)")
_BEFORE_BOLD = ("", " ", "(", '"', "“")
_AFTER_BOLD = ("", " ", ")", '"', "”", ".", ",", ":", ";", "!", "?", "—")


def literal(text: str, wanted: Collection[str] = ()) -> Markup:
    """The text, escaped, with the words of the wanted terms marked."""
    if not wanted:
        return escape(clean(text))
    return Markup().join(
        Markup("<mark>{}</mark>").format(piece) if at % 2 and any(term in wanted for term in terms(piece)) else piece
        for at, piece in enumerate(_WORD.split(clean(text)))
    )


def _bold_marks(tokens: Sequence[Token]) -> set[int]:
    """The places of the `**` that stand around words. Those in `src/**/gen` and `2**10` do not."""
    texts = ["", *(token.content for token in tokens), ""]
    found = set()
    opened = []
    for at, token in enumerate(tokens):
        if token.type == "strong_open":
            opened.append(at)
        elif token.type == "strong_close":
            start = opened.pop()
            is_apart = texts[start][-1:] in _BEFORE_BOLD and texts[at + 2][:1] in _AFTER_BOLD
            if token.markup == "**" and is_apart and not texts[start + 2].startswith("/"):
                found |= {start, at}
    return found


def _line(tokens: Sequence[Token], wanted: Collection[str]) -> Markup:
    """A single `*` and any `_` stay as they are, since they are more often part of a glob or a name than emphasis."""
    bold = _bold_marks(tokens)
    pieces = []
    for at, token in enumerate(tokens):
        if token.type == "code_inline":
            pieces.append(Markup("<code>{}</code>").format(literal(token.content, wanted)))
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append(Markup("<br>"))
        elif at in bold:
            pieces.append(Markup("<strong>" if token.nesting == 1 else "</strong>"))
        else:
            pieces.append(literal(token.content or token.markup, wanted))
    return Markup().join(pieces)


def inline(text: str, wanted: Collection[str] = ()) -> Markup:
    """A line of Markdown, with its code and bold as such."""
    return _line(_MARKDOWN.parseInline(clean(text))[0].children or (), wanted)


def _letters_and_digits(text: str) -> int:
    return sum(map(str.isalnum, text))


def markdown(text: str, wanted: Collection[str] = ()) -> Markup:
    """A whole message. It is shown literally if Markdown would drop words, as it does a table's surplus cells."""
    tokens = _MARKDOWN.parse(clean(text))
    if sum(_letters_and_digits(token.content + token.info) for token in tokens) < _letters_and_digits(clean(text)):
        return Markup('<p class="literal">{}</p>').format(literal(text, wanted))
    for at, token in enumerate(tokens):
        token.attrs.pop("style", None)  # a column's alignment, which the security policy forbids
        if token.type == "list_item_open" and token.info:
            token.attrs["value"] = token.info  # or the browser would number the items anew
        elif token.type in ("heading_open", "heading_close"):
            token.tag = "h3"  # below the page's own
        elif token.type == "inline":
            tokens[at] = Token("html_inline", "", 0, content=str(_line(token.children or (), wanted)))
        elif token.type in ("fence", "code_block"):
            code = Markup("<pre>{}</pre>").format(literal(token.content, wanted))
            tokens[at] = Token("html_block", "", 0, content=str(code))
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
