"""Cutting the blocks under one heading into pieces that each make sense alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hippo.importers.blocks import BULLET, CODE, PARAGRAPH, ROW, STEP, Block, joined
from hippo.importers.sections import label_of, title_of
from hippo.text import bare_words, is_negated, sentences

LONGEST_NOTE = 1200  # what belongs together stays one memory up to this size, which a prompt's budget can still take
_LONGEST_PARAGRAPH = 6000
_FRAGMENT_WORDS = 5
_END = (".", "!", "?", "。")
_WARNING = re.compile(
    r"\b(anti-?patterns?|mistakes?|pitfalls?|gotchas?|forbidden|prohibited|banned|deprecated|obsolete|legacy|bad|wrong"
    r"|don'?ts|rejected|removed|outdated|disallowed|verboten)\b",
    re.IGNORECASE,
)


class Piece(NamedTuple):
    line: int
    text: str
    lead_in: str = ""


def cut(run: list[Block], headed: bool) -> Iterator[Piece]:
    for group in _groups(run):
        lead = group[0] if group[0].kind == PARAGRAPH else None
        items = group[1:] if lead else group
        if lead and not items:
            yield from _paragraph(lead, headed)
        elif _belongs_together(lead, items):
            yield Piece(group[0].line, joined(group))
        else:
            yield from _list(lead, items)


def warns(title: str) -> bool:
    """Is this title known to say that what follows is not to be done?"""
    return is_negated(title) or bool(_WARNING.search(title)) or any(sign in title for sign in "❌🚫⛔")


def _introduces(paragraph: Block, item: Block) -> bool:
    """Does this paragraph say how to read the list that opens with this item?"""
    text = paragraph.text.rstrip("*_ ")
    if text.endswith((":", "：")):
        return True
    if len(paragraph.lines) == 1 and item.line == paragraph.line + 1 and len(text) <= 200:
        return True
    if warns(text):
        return len(text.split()) <= 8 or not {"following", "these", "below"}.isdisjoint(bare_words(text))
    return len(text.split()) <= 8 and not text.endswith(_END)


def _groups(run: list[Block]) -> list[list[Block]]:
    """A paragraph with the code or the list that it introduces, or a list with the code between its items."""
    groups: list[list[Block]] = []
    listing = False
    for block in run:
        last = groups[-1][-1] if groups else None
        if block.kind == CODE:
            joins = last is not None
        elif block.kind == PARAGRAPH:
            explains = label_of(block.lines[0]) in ("why", "fix", "how to apply")
            joins = bool(last and not listing and (explains or last.text.rstrip("*_ ").endswith((":", "："))))
        else:
            joins = listing or bool(last and last.kind == PARAGRAPH and _introduces(last, block))
        if joins:
            groups[-1].append(block)
        else:
            groups.append([block])
        listing = block.kind in (BULLET, STEP, ROW) or (listing and block.kind == CODE)
    return groups


def _belongs_together(lead: Block | None, items: list[Block]) -> bool:
    listed = [item for item in items if item.kind in (BULLET, STEP, ROW)]
    if not listed:
        return True
    if len(listed) == 1 or sum(len(item.text) for item in items) > LONGEST_NOTE:
        return False
    fragments = all(len(item.text.split()) <= _FRAGMENT_WORDS for item in listed)
    return bool(lead) and (fragments or all(item.kind == STEP for item in listed))


def _list(lead: Block | None, items: list[Block]) -> Iterator[Piece]:
    lead_in = ""
    if lead and len(lead.text) > 200 and len(said := sentences(lead.text)) > 1 and not is_negated(lead.text):
        yield Piece(lead.line, " ".join(said[:-1]))
        lead_in = title_of(said[-1])
    elif lead:
        lead_in = title_of(lead.text).rstrip(".")
    pieces: list[list[Block]] = []
    for item in items:
        if pieces and (item.kind in (CODE, PARAGRAPH) or pieces[-1][0].kind in (CODE, PARAGRAPH)):
            pieces[-1].append(item)
        else:
            pieces.append([item])
    for first, *rest in pieces:
        yield Piece(first.line, "\n".join(filter(None, [first.text, joined(rest)])), lead_in)


def _paragraph(block: Block, headed: bool) -> Iterator[Piece]:
    lines = [line.strip() for line in block.lines]
    if not headed and len(lines) > 1 and _is_a_note_a_line(lines):
        yield from (Piece(block.line + at, line) for at, line in enumerate(lines))
    elif len(block.text) <= _LONGEST_PARAGRAPH:
        yield Piece(block.line, block.text)
    else:
        chunk: list[str] = []
        for sentence in sentences(block.text):
            if chunk and sum(map(len, chunk)) + len(sentence) > LONGEST_NOTE:
                yield Piece(block.line, " ".join(chunk))
                chunk = []
            chunk.append(sentence)
        yield Piece(block.line, " ".join(chunk))


def _is_a_note_a_line(lines: list[str]) -> bool:
    """Whether each line is a note. In doubt they are wrapped prose, as a wrong cut could drop a rule's "never"."""
    for line, following in zip(lines, lines[1:]):
        if line.endswith(_END):
            continue
        words = bare_words(line)
        wrapped = following[:1].islower() and (not lines[0][:1].islower() or lines[-1].endswith(_END))
        if wrapped or line.endswith((",", ":", ";", "\\")) or not words or is_negated(words[-1]):
            return False
    return True
