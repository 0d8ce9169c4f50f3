"""Markdown and plain text, as memories that each stand alone: a bullet keeps its heading, its lead-in and its code."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from hippo.importers.blocks import BULLET, CODE, HEADING, PARAGRAPH, ROW, STEP, Block, blocks
from hippo.importers.found import Found
from hippo.model.memories.memory import Memory
from hippo.words.text import bare_words, clean, is_negated, sentences, shorten

FORMAT = "Markdown or text"
_WHOLE = 1200  # what belongs together stays one memory up to this size, which a prompt's budget can still take
_ENTRY = 6000  # a mistake is of no use without its fix, so its entry stays whole for longer
_FRAGMENT_WORDS = 5
_END = (".", "!", "?", "。")
_FIELD = re.compile(
    r"\W{0,3}(what happened|what went wrong|trigger|fix|root cause|cause|prevention|why|how to apply|problem|solution"
    r"|symptom|mistake|lesson|wrong|right|correct|context|decision|consequences)\W{0,2}:",
    re.IGNORECASE,
)
_WARNING = re.compile(
    r"\b(anti-?patterns?|mistakes?|pitfalls?|gotchas?|forbidden|prohibited|banned|deprecated|obsolete|legacy|bad|wrong"
    r"|don'?ts|rejected|removed|outdated|disallowed|verboten)\b",
    re.IGNORECASE,
)
_LESSON = re.compile(r"mistake|lesson|pitfall|gotcha|troubleshoot", re.IGNORECASE)
_MERE_TITLE = re.compile(r"[\w.-]+\.(md|txt)|(my |project )?(notes|memory|memories|claude|agents)", re.IGNORECASE)
_BOILERPLATE = ("This file provides guidance to ",)
_MERE_LINK = re.compile(r"\s*(?:[-*+] |\d+\. )?(?:\[?!?\[[^\[\]]*\]\([^()]*\)(?:\]\([^()]*\))?|@\S+)")


@dataclass
class Piece:
    line: int
    text: str
    context: str = ""


def read(path: str, text: str, source: str = "import") -> Found:
    found = Found(path, FORMAT)
    fields, body = _front_matter(clean(text))
    lessons = bool(_LESSON.search(os.path.basename(path))) or fields.get("type") == "feedback"
    for piece in _pieces(blocks(body), _label(fields.get("description", ""))):
        if any(c.isalnum() for c in piece.text) and not _is_furniture(piece.text):
            joint = ":\n" if piece.text.startswith(("```", "~~~", "- ", "1. ")) else ": "
            whole = piece.context + joint + piece.text if piece.context else piece.text
            kind = "lesson" if lessons or _LESSON.search(piece.context) else "note"
            found.drafts.append((f"line {piece.line}", Memory(whole, source, kind=kind)))
            if piece.context and not _turns_sense(piece.context):
                found.unheaded[f"line {piece.line}"] = piece.text
    return found


def _is_furniture(text: str) -> bool:
    return text.startswith(_BOILERPLATE) or all(_MERE_LINK.fullmatch(line) for line in text.split("\n"))


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """The fields, and the text with blank lines in their place. YAML here is other people's, so nothing is demanded."""
    lines = text.split("\n")
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    last = next((at for at in range(first + 1, min(len(lines), first + 60)) if lines[at].rstrip() == "---"), 0)
    if lines[first].rstrip() != "---" or not last or not re.match(r"[\w-]+:", lines[first + 1]):
        return {}, text
    pairs = (line.partition(":") for line in lines[first + 1 : last])
    fields = {name.strip().lower(): value.strip().strip("\"'|>") for name, _, value in pairs}
    return fields, "\n" * (last + 1) + "\n".join(lines[last + 1 :])


def _pieces(parsed: list[Block], description: str) -> Iterator[Piece]:
    if description and parsed and not any(block.kind == HEADING for block in parsed[1:]):
        whole = _joined(parsed[parsed[0].kind == HEADING :])
        if len(whole) <= _WHOLE:  # one of Claude Code's notes: a rule with its reason
            title = _context([(1, _label(parsed[0].text))]) if parsed[0].kind == HEADING else ""
            yield Piece(parsed[0].line, whole or description, title)
            return
    trail: list[tuple[int, str]] = []  # the level and title of each heading above
    for are_headings, run in groupby(parsed, lambda block: block.kind == HEADING):
        if are_headings:
            for heading in run:
                trail = [*(above for above in trail if above[0] < heading.depth), (heading.depth, _label(heading.text))]
            continue
        context = _context(trail)
        for piece in _section(list(run), bare=not trail):
            piece.context = ": ".join(filter(None, (context or description.rstrip("."), piece.context)))
            yield piece


def _label(text: str) -> str:
    """A heading or a lead-in. It is repeated for each bullet, so a very long one is shortened."""
    label = text.replace("**", "").strip().rstrip(":：").strip()
    return label if len(label) < _WHOLE else shorten(label, 80)


def _turns_sense(title: str) -> bool:
    return is_negated(title) or bool(_WARNING.search(title)) or any(sign in title for sign in "❌🚫⛔")


def _context(trail: list[tuple[int, str]]) -> str:
    """The nearest heading, its parent if it says little alone, and any above it that turn its sense."""
    titled = [(depth, title) for depth, title in trail if title and not _MERE_TITLE.fullmatch(title)]
    terse = bool(titled) and len(titled[-1][1].split()) <= 2
    return " > ".join(
        title
        for back, (depth, title) in zip(range(len(titled) - 1, -1, -1), titled)
        if back == 0 or (back == 1 and terse and depth > 1) or _turns_sense(title)
    )


def _joined(run: list[Block]) -> str:
    lines, step = [], 0
    for block in run:
        step = step + 1 if block.kind == STEP else step * (block.kind == CODE)
        marker = f"{step}. " if block.kind == STEP else "- " * (block.kind in (BULLET, ROW))
        lines.append(marker + block.text.replace("\n", "\n" + " " * len(marker)))
    return "\n".join(lines)


def _section(run: list[Block], bare: bool) -> Iterator[Piece]:
    labels = [field[1].lower() for block in run for line in block.lines if (field := _FIELD.match(line.lstrip()))]
    if not bare and len(set(labels)) == len(labels) > 1 and len(whole := _joined(run)) <= _ENTRY:
        yield Piece(run[0].line, whole)
        return
    for group in _groups(run):
        lead = group[0] if group[0].kind == PARAGRAPH else None
        items = group[bool(lead) :]
        if lead and not items:
            yield from _paragraph(lead, bare)
        elif _belongs_together(lead, items, bare):
            yield Piece(group[0].line, _joined(group))
        else:
            yield from _list(lead, items)


def _introduces(block: Block) -> bool:
    """Does this paragraph say how to read the list that follows?"""
    text = block.text.rstrip("*_ ")
    if text.endswith((":", "：")):
        return True
    if _turns_sense(text):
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
            reason = _FIELD.match(block.lines[0])
            explains = bool(reason and reason[1].lower() in ("why", "fix", "how to apply"))
            joins = bool(last and not listing and (explains or last.text.rstrip("*_ ").endswith(":")))
        else:
            joins = listing or bool(last and last.kind == PARAGRAPH and _introduces(last))
        if joins:
            groups[-1].append(block)
        else:
            groups.append([block])
        listing = block.kind in (BULLET, STEP, ROW) or (listing and block.kind == CODE)
    return groups


def _belongs_together(lead: Block | None, items: list[Block], bare: bool) -> bool:
    listed = [item for item in items if item.kind in (BULLET, STEP, ROW)]
    if not listed:
        return True
    if len(listed) == 1 or sum(len(item.text) for item in items) > _WHOLE or (bare and not lead):
        return False
    fragments = all(len(item.text.split()) <= _FRAGMENT_WORDS for item in listed)
    return bool(lead) and (fragments or all(item.kind == STEP for item in listed))


def _list(lead: Block | None, items: list[Block]) -> Iterator[Piece]:
    context = ""
    if lead and len(lead.text) > 200 and len(said := sentences(lead.text)) > 1 and not is_negated(lead.text):
        yield Piece(lead.line, " ".join(said[:-1]))
        context = _label(said[-1])
    elif lead:
        context = _label(lead.text).rstrip(".")
    pieces: list[list[Block]] = []
    for item in items:
        if pieces and (item.kind in (CODE, PARAGRAPH) or pieces[-1][0].kind in (CODE, PARAGRAPH)):
            pieces[-1].append(item)
        else:
            pieces.append([item])
    for first, *rest in pieces:
        yield Piece(first.line, "\n".join(filter(None, [first.text, _joined(rest)])), context)


def _paragraph(block: Block, bare: bool) -> Iterator[Piece]:
    lines = [line.strip() for line in block.lines]
    if bare and len(lines) > 1 and _is_a_note_a_line(lines):
        yield from (Piece(block.line + at, line) for at, line in enumerate(lines))
    elif len(block.text) <= _ENTRY:
        yield Piece(block.line, block.text)
    else:
        chunk: list[str] = []
        for sentence in sentences(block.text):
            if chunk and sum(map(len, chunk)) + len(sentence) > _WHOLE:
                yield Piece(block.line, " ".join(chunk))
                chunk = []
            chunk.append(sentence)
        yield Piece(block.line, " ".join(chunk))


def _is_a_note_a_line(lines: list[str]) -> bool:
    """Or is it wrapped prose? When in doubt it is: a cut in the wrong place could part a rule from its "never"."""
    for line, following in zip(lines, lines[1:]):
        if line.endswith(_END):
            continue
        words = bare_words(line)
        wrapped = following[:1].islower() and (not lines[0][:1].islower() or lines[-1].endswith(_END))
        if wrapped or line.endswith((",", ":", ";", "\\")) or not words or is_negated(words[-1]):
            return False
    return True
