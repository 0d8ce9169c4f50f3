"""Cutting Markdown or plain text into headings, paragraphs, list items, table rows and code."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

HEADING, PARAGRAPH, BULLET, STEP, ROW, CODE = "heading", "paragraph", "bullet", "step", "row", "code"
# What hippo and hippo-memory write into a CLAUDE.md is about the tool, not the project.
OWN_BLOCK = ("<!-- hippo:begin -->", "<!-- hippo:finish -->")
HIPPO_MEMORY_BLOCK = ("<!-- hippo:start -->", "<!-- hippo:end -->")

_ITEM = re.compile(r"(\s*)(?:[-*+•]|(\d{1,3})[.)])\s+(?=\S)")
_FENCE = re.compile(r"\s*(?:[-*+]\s+)?(```+|~~~+(?!~))[^`]*$")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|$)")
_LAYOUT = re.compile(r"\s*(?:</?[A-Za-z][\w-]*(?:\s[^<>]*)?>|[-*_=][-*_= ]{2,}|>)$")
_TABLE_RULE = re.compile(r"[\s|:-]+$")


@dataclass
class Block:
    kind: str
    line: int
    lines: list[str] = field(default_factory=list)
    depth: int = 0  # a heading's level, or an item's indent

    @property
    def text(self) -> str:
        """Prose that was wrapped is joined again. Code, and the items under an item, keep their lines."""
        first, *rest = self.lines
        if self.kind == CODE:
            return textwrap.dedent("\n".join(self.lines))
        kept, fence = [[first.strip()]], _fence_after("", first)
        joinable = not fence
        for line in textwrap.dedent("\n".join(rest)).split("\n") if rest else ():
            fenced = bool(fence) | bool(fence := _fence_after(fence, line))
            if joinable and line and not (fenced or _ITEM.match(line) or line.lstrip().startswith(("|", "**"))):
                kept[-1].append(line.strip())
            elif line or fenced:
                kept.append([line])
            joinable = bool(line) and not fenced
        return "\n".join(" ".join(pieces) for pieces in kept)


def _fence_after(fence: str, line: str) -> str:
    """The code fence that is open after this line, given the one that was open before it."""
    if fence:
        return "" if line.strip().startswith(fence) and not line.strip().strip(fence[0]) else fence
    opening = _FENCE.match(line)
    return opening[1] if opening else ""


def _visible(text: str) -> Iterator[tuple[int, str, bool]]:
    """(number, line, is it code) of each line, with comments and marked blocks blanked."""
    fence = until = ""
    marked = [(start, end) for start, end in (OWN_BLOCK, HIPPO_MEMORY_BLOCK) if end in text]
    for number, line in enumerate(text.split("\n"), 1):
        line = line.replace("\xa0", " ").expandtabs(4).rstrip()
        if not fence:
            if not until and line.lstrip().startswith("<!--"):
                until = next((end for start, end in marked if start in line), "-->")
            if until:
                _, ended, line = line.partition(until)
                until = "" if ended else until
        fenced = bool(fence) | bool(fence := _fence_after(fence, line))
        yield number, line, fenced


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))]


def blocks(text: str) -> list[Block]:
    found: list[Block] = []
    current: Block | None = None  # the block that the next line may continue
    columns: list[str] = []
    gap = False
    fence = ""
    for number, line, fenced in _visible(text):
        in_code, fence = bool(fence), _fence_after(fence, line) if fenced else ""
        indent, item = len(line) - len(line.lstrip()), _ITEM.match(line)
        in_item = current is not None and current.kind in (BULLET, STEP)
        in_paragraph = current is not None and current.kind == PARAGRAPH and not gap
        if not line and not in_code:
            gap, columns = True, []
            continue
        if current and (in_code or (in_item and (indent > current.depth + 1 or (fenced and not item and not gap)))):
            current.lines += [""] * gap + [line]
        elif current and in_paragraph and len(current.lines) == 1 and set(line) in ({"="}, {"-"}) and len(line) > 2:
            current.kind, current.depth, current = HEADING, 1 + (line[0] == "-"), None
        elif current and in_paragraph and "|" in line and "-" in line and _TABLE_RULE.match(line):
            columns = _cells(current.lines.pop())
            if not current.lines:
                found.pop()
            current = None
        elif columns and "|" in line:
            named = (f"{name}: {cell}" if name else cell for name, cell in zip(columns, _cells(line)) if cell)
            found.append(Block(ROW, number, ["; ".join(named)]))
        elif heading := _HEADING.match(line):
            title = line[heading.end() :].strip()
            title = title.rstrip("#") if title.rstrip("#").endswith(" ") else title
            found.append(Block(HEADING, number, [title], len(heading[1])))
            current = None
        elif _LAYOUT.match(line):
            current = None
        elif item:
            found.append(current := Block(STEP if item[2] else BULLET, number, [line[item.end() :]], indent))
        elif fenced:
            found.append(current := Block(CODE, number, [line]))
        elif current and not gap and current.kind != CODE:
            current.lines.append(line.removeprefix("> "))
        elif indent >= 4 and found and found[-1].kind == PARAGRAPH and found[-1].lines[-1].endswith(":"):
            found.append(current := Block(CODE, number, [line], indent))
        elif current and current.kind == CODE and current.depth and indent >= 4:
            current.lines.append(line)
        else:
            found.append(current := Block(PARAGRAPH, number, [line.removeprefix("> ")]))
        gap = False
    return found
