"""Markdown and plain text, as memories that each stand alone: a bullet keeps its headings, its lead-in and its code."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from hippo.importers.blocks import HEADING, PARAGRAPH, Block, blocks, joined
from hippo.importers.found import Found
from hippo.importers.pieces import LONGEST_NOTE, cut, warns
from hippo.importers.sections import ABOUT_MISTAKES, Entries, Section, outline, title_of
from hippo.memories import Anchor, Memory, is_project_path
from hippo.memories.mirror_format import front_matter
from hippo.secrets import MASK, hide_private
from hippo.text import clean
from hippo.text.markdown import FENCES

FORMAT = "Markdown or text"
_LONGEST_ENTRY = (
    16_000  # a mistake is of no use without its outcome, so an entry stays whole while a memory can hold it
)
_MERE_TITLE = re.compile(r"[\w.-]+\.(md|txt)|(my |project )?(notes|memory|memories|claude|agents)", re.IGNORECASE)
_BOILERPLATE = "This file provides guidance to "
_MERE_LINK = re.compile(r"\s*(?:[-*+] |\d+\. )?(?:\[?!?\[[^\[\]]*\]\([^()]*\)(?:\]\([^()]*\))?|@\S+)")
_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,])+")  # a comma between braces parts nothing
_OPENS_WITH_FIELDS = re.compile(r"\s*---\s*\n[\w-]+:")


@dataclass
class _Passage:
    """What becomes one memory."""

    line: int
    text: str
    titles: list[str]
    lead_in: str = ""
    made_of: tuple[Section, ...] = ()  # for an entry, the sections that it joins


def read(path: str, text: str, source: str = "import") -> Found:
    found = Found(path, FORMAT)
    fields, body = _without_front_matter(hide_private(clean(text)))
    file_name = os.path.basename(path)
    description = title_of(fields.get("description", "").strip("\"'|>"))
    all_lessons = bool(ABOUT_MISTAKES.search(file_name)) or fields.get("type", "").strip("\"'") == "feedback"
    parsed = [block for block in blocks(body) if block.text != MASK]
    for passage in _passages(parsed, description, file_name):
        if not _says_something(passage.text):
            continue
        place = f"line {passage.line}"
        if place in found.earlier_wordings:  # a long paragraph gives several passages
            place += f", passage {len(found.drafts) + 1}"
        context = _context(passage.titles, passage.lead_in)
        kind = "lesson" if all_lessons or ABOUT_MISTAKES.search(context) else "note"
        found.drafts.append(
            (place, Memory(_headed(context, passage.text), source, kind=kind, anchors=_anchors(fields)))
        )
        found.earlier_wordings[place] = partial(_earlier_wordings, passage)
        if context and not warns(context):
            found.unheaded[place] = passage.text
    return found


def _anchors(fields: dict[str, str]) -> tuple[Anchor, ...]:
    """The files that a rule file is about: Claude Code's `paths:`, or Cursor's `globs:`."""
    listed = fields.get("paths") or fields.get("globs", "")
    if listed.startswith("[") and listed.endswith("]"):
        listed = listed[1:-1]
    globs = [glob.strip().strip("\"'").removeprefix("./").strip("/") for glob in _GLOB.findall(listed)]
    return tuple(Anchor(glob) for glob in dict.fromkeys(globs) if is_project_path(glob))


def _says_something(text: str) -> bool:
    if text.startswith(_BOILERPLATE) or all(_MERE_LINK.fullmatch(line) for line in text.split("\n")):
        return False
    return any(c.isalnum() for c in text.replace(MASK, ""))


def _without_front_matter(text: str) -> tuple[dict[str, str], str]:
    """The fields, and the text with blank lines in their place, so that line numbers hold."""
    if not _OPENS_WITH_FIELDS.match(text):
        return {}, text
    try:
        fields, body = front_matter(text, strict=False)
    except ValueError:
        return {}, text
    return fields, "\n" * text.count("\n", 0, text.rfind(body)) + body


def _passages(parsed: list[Block], description: str, file_name: str) -> Iterator[_Passage]:
    document = outline(parsed)
    if description and parsed and not any(block.kind == HEADING for block in parsed[1:]):
        *_, section = document.walk()
        if len(whole := joined(section.body)) <= LONGEST_NOTE:  # one of Claude Code's notes: a rule with its reason
            yield _Passage(parsed[0].line, whole or description, _telling(section.titles))
            return
    for passage in _of_section(document, Entries(document, file_name)):
        if description and not passage.titles:
            passage.titles = [description.rstrip(".")]
        yield passage


def _of_section(section: Section, entries: Entries) -> Iterator[_Passage]:
    titles = _telling(section.titles)
    if entries.spans_subsections(section):
        run = list(section.body)
        for child in section.children:
            run += [Block(PARAGRAPH, child.line, f"**{child.titles[-1]}:**", []), *child.body]
        if len(whole := joined(run)) <= _LONGEST_ENTRY:
            yield _Passage(run[0].line, whole, titles, made_of=tuple(section.walk()))
            return
    runs = entries.within(section)
    if runs and all(len(joined(run)) <= _LONGEST_ENTRY for run in runs):
        for run in runs:
            yield _Passage(run[0].line, joined(run), titles, made_of=(Section(section.titles, body=run),))
    else:
        for piece in cut(section.body, headed=bool(section.titles)):
            yield _Passage(piece.line, piece.text, titles, piece.lead_in)
    for child in section.children:
        yield from _of_section(child, entries)


def _telling(titles: list[str]) -> list[str]:
    """Every heading is kept, since any may forbid what is below it, but for a mere name such as CLAUDE.md."""
    return [title for title in titles if title and not _MERE_TITLE.fullmatch(title)]


def _context(titles: list[str], lead_in: str) -> str:
    return ": ".join(filter(None, (" > ".join(titles), lead_in)))


def _headed(context: str, text: str) -> str:
    if not context:
        return text
    return f"{context}:\n{text}" if text.startswith((*FENCES, "- ", "1. ")) else f"{context}: {text}"


def _earlier_wordings(passage: _Passage) -> list[str]:
    """The texts that 0.1.0 may have made of this passage. It left out higher headings, and cut many entries up."""
    parts = [passage]
    for section in passage.made_of:
        titles = _telling(section.titles) or passage.titles
        parts += [_Passage(0, piece.text, titles, piece.lead_in) for piece in cut(section.body, bool(section.titles))]
    wordings = []
    for part in parts:
        higher, nearest = part.titles[:-1], part.titles[-1:]
        for size in range(len(higher) + 1):
            for kept in combinations(higher, size):
                titles = [*kept, *nearest]
                wordings.append(_headed(_context(titles, part.lead_in), part.text))
    return list(dict.fromkeys(wordings))
