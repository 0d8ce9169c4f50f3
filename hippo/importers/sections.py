"""A document's sections, and which of them are entries: one story, such as a mistake with its fix and outcome."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from hippo.importers.blocks import HEADING, PARAGRAPH, Block
from hippo.text import shorten
from hippo.text.markdown import without_bold

_LONGEST_TITLE = 1200
_BOLD_LABEL = re.compile(r"\W{0,3}?(?:\*\*|__)([^*_:：\n]{1,60})(?:[:：]\s?(?:\*\*|__)|(?:\*\*|__)\s?[:：])")
_PLAIN_LABEL = re.compile(r"([^\W\d_]+(?: [^\W\d_]+){0,3})(?: ?:(?:\s|$)|：)")
_NUMBERED = re.compile(r"\W{0,3}(?:[^\W\d]+[ #-]{0,2})?\d+(?:[.):：、]\s?\D|\s[-–—]\s)|.*\d{4}-\d\d-\d\d")
# These English labels mark an entry even where nothing in its form does.
_ENTRY_LABELS = frozenset(
    "what happened|what went wrong|trigger|fix|root cause|cause|prevention|why|how to apply|problem|solution"
    "|symptom|mistake|lesson|wrong|right|correct|context|decision|consequences".split("|")
)
ABOUT_MISTAKES = re.compile(r"mistake|lesson|pitfall|gotcha|troubleshoot", re.IGNORECASE)


@dataclass
class Section:
    """A heading with what is under it. The document itself is the section of level 0."""

    titles: list[str]  # the headings above it, then its own
    level: int = 0
    line: int = 1
    body: list[Block] = field(default_factory=list)
    children: list[Section] = field(default_factory=list)

    def walk(self) -> Iterator[Section]:
        yield self
        for child in self.children:
            yield from child.walk()


def title_of(text: str) -> str:
    """A heading or a lead-in. It is repeated for each bullet, so a very long one is shortened."""
    title = without_bold(text).strip().rstrip(":：").strip()
    return title if len(title) < _LONGEST_TITLE else shorten(title, 80)


def outline(parsed: list[Block]) -> Section:
    trail = [Section([])]
    for block in parsed:
        if block.kind != HEADING:
            trail[-1].body.append(block)
            continue
        while trail[-1].level >= block.level:
            trail.pop()
        section = Section([*trail[-1].titles, title_of(block.text)], block.level, block.line)
        trail[-1].children.append(section)
        trail.append(section)
    return trail[0]


def label_of(line: str) -> str:
    """The "fix" of `**Fix:** …` or `Fix: …`; empty if the line opens with no label."""
    found = _BOLD_LABEL.match(line.lstrip()) or _PLAIN_LABEL.match(line.lstrip())
    return found[1].strip().lower() if found else ""


def _labels(section: Section) -> set[str]:
    return {label_of(line) for block in section.body for line in block.lines} - {""}


def _subheadings(section: Section) -> set[str]:
    return {child.titles[-1].lower() for child in section.children}


class Entries:
    """Tells entries by their form: labelled fields, fields that other sections repeat, a number or a date."""

    def __init__(self, document: Section, file_name: str) -> None:
        self._file_name = file_name
        self._uses = Counter(name for part in document.walk() for name in _labels(part) | _subheadings(part))

    def _are_fields(self, names: set[str]) -> bool:
        repeated = [name for name in names if self._uses[name] > 1]
        return len(names & _ENTRY_LABELS) > 1 or (len(repeated) > 1 and 2 * len(repeated) >= len(names))

    def _is_about_mistakes(self, section: Section) -> bool:
        return any(ABOUT_MISTAKES.search(name) for name in (self._file_name, *section.titles))

    def spans_subsections(self, section: Section) -> bool:
        """Is it an entry whose fields are headings?"""
        if section.level == 0 or len(section.children) < 2:
            return False
        if any(child.children or len(_labels(child)) > 1 for child in section.children):
            return False
        if any(_NUMBERED.match(child.titles[-1]) for child in section.children):
            return False
        numbered = bool(_NUMBERED.match(section.titles[-1]))
        return self._are_fields(_subheadings(section)) or (numbered and self._is_about_mistakes(section))

    def within(self, section: Section) -> list[list[Block]]:
        """The section's own blocks as entries; empty if they are separate notes."""
        if not self._holds_entries(section):
            return []
        # Under one heading, the first label coming again starts the next entry.
        labels = [label_of(block.lines[0]) for block in section.body]
        first = next(filter(None, labels), "")
        if not first or (section.titles and _NUMBERED.match(section.titles[-1])):
            return [section.body]
        starts = [at for at, label in enumerate(labels) if label == first][1:]
        return [section.body[start:end] for start, end in zip([0, *starts], [*starts, len(labels)])]

    def _holds_entries(self, section: Section) -> bool:
        if not section.body:
            return False
        labels = _labels(section)
        about_mistakes = self._is_about_mistakes(section)
        if section.level == 0:
            return about_mistakes and len(labels & _ENTRY_LABELS) > 1
        paragraphs = [block for block in section.body if block.kind == PARAGRAPH]
        bold = [line for block in paragraphs for line in block.lines if _BOLD_LABEL.match(line)]
        # A bold label with nothing after it only introduces a list.
        filled = [line for line in bold if not line.rstrip("*_ ").endswith((":", "："))]
        if len(bold) > 1 and 2 * len(filled) >= len(bold):
            return True
        if _NUMBERED.match(section.titles[-1]) and (about_mistakes or len(labels) > 1):
            return True
        return self._are_fields(labels) or (about_mistakes and section.level > 1 and len(paragraphs) > 1)
