"""Markdown or plain text as a flat list of headings, paragraphs, list items, table rows and code."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from hippo.importers.found import HIPPO_MEMORY_BLOCK, OWN_BLOCK
from hippo.memories.rule_blocks import RULES_BLOCK

HEADING, PARAGRAPH, BULLET, STEP, ROW, CODE = "heading", "paragraph", "bullet", "step", "row", "code"

# Texts keep their source form, so inline markup is not parsed. An HTML block would swallow the list after a tag.
_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "html_block", "reference"])
_MARKER = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])(?:\s+|$)")
_TYPED_BULLET = re.compile(r"^(\s*)•(?=\s)")
_LONE_TAG = re.compile(r"\s*</?[A-Za-z][\w-]*(?:\s[^<>]*)?>$")
_QUOTE = re.compile(r"^\s*> ?")
_DEEPEST = 8  # of quotes and indents within each other


@dataclass
class Block:
    kind: str
    line: int
    text: str  # prose that was wrapped is joined again
    lines: list[str]  # as they were written
    level: int = 0  # of a heading


def blocks(text: str) -> list[Block]:
    lines = [line.replace("\xa0", " ").expandtabs(4).rstrip() for line in text.split("\n")]
    return list(_parse(_visible([_TYPED_BULLET.sub(r"\1-", line) for line in lines]), 1, 0))


def _tree(lines: list[str]) -> SyntaxTreeNode:
    return SyntaxTreeNode(_PARSER.parse("\n".join(lines)))


def _fenced_lines(tree: SyntaxTreeNode) -> set[int]:
    return {at for node in tree.walk() if node.type == "fence" and node.map for at in range(*node.map)}


def _visible(lines: list[str]) -> list[str]:
    """The lines, with comments, lone tags and marked blocks blanked where they are not code."""
    if not any(line.lstrip().startswith("<") for line in lines):
        return lines
    fenced = _fenced_lines(_tree(lines))
    marked = [
        (start, end)
        for start, end in (OWN_BLOCK, RULES_BLOCK, HIPPO_MEMORY_BLOCK)
        if any(end in line for line in lines)
    ]
    visible = []
    hidden_until = ""
    for at, line in enumerate(lines):
        if not hidden_until and at not in fenced:
            if line.lstrip().startswith("<!--"):
                hidden_until = next((end for start, end in marked if start in line), "-->")
            elif _LONE_TAG.match(line):
                line = ""
        if hidden_until:
            _, ended, line = line.partition(hidden_until)
            if ended:
                hidden_until = ""
        visible.append(line)
    return visible


def _parse(lines: list[str], first_line: int, depth: int) -> Iterator[Block]:
    tree = _tree(lines)
    fenced = _fenced_lines(tree)
    previous = ""
    for node in tree.children:
        start, end = node.map or (0, 0)
        line = first_line + start
        source = lines[start:end]
        if node.type in ("bullet_list", "ordered_list"):
            for item in node.children:
                yield from _item(item, lines, fenced, first_line)
        elif node.type == "table":
            yield from _rows(node, first_line)
        elif node.type == "heading" and _is_title(node, source):
            yield Block(HEADING, line, node.children[0].content, source, int(node.tag[1]))
        elif node.type == "fence" or (node.type == "code_block" and previous.endswith(":")):
            yield Block(CODE, line, textwrap.dedent("\n".join(source)).rstrip(), source)
        elif node.type == "code_block" and depth < _DEEPEST:  # in notes, an indent is seldom meant as code
            yield from _parse(textwrap.dedent("\n".join(source)).split("\n"), line, depth + 1)
        elif node.type == "blockquote" and depth < _DEEPEST:
            yield from _parse([_QUOTE.sub("", quoted) for quoted in source], line, depth + 1)
        elif node.type != "hr":
            prose = source[:-1] if node.type == "heading" else source
            yield Block(PARAGRAPH, line, _unwrapped(prose, set()), prose)
        previous = source[-1] if node.type == "paragraph" else ""


def _is_title(heading: SyntaxTreeNode, source: list[str]) -> bool:
    """Several lines of prose with a rule right below them are a heading to Markdown, but not to their writer."""
    return heading.markup.startswith("#") or (len(source) == 2 and len(source[1].strip()) > 2)


def _item(item: SyntaxTreeNode, lines: list[str], fenced: set[int], first_line: int) -> Iterator[Block]:
    start, end = item.map or (0, 0)
    source = [_MARKER.sub("", lines[start], count=1), *lines[start + 1 : end]]
    text = _unwrapped(source, {at - start for at in range(start, end) if at in fenced}).strip()
    if text:
        yield Block(STEP if item.info else BULLET, first_line + start, text, source)


def _rows(table: SyntaxTreeNode, first_line: int) -> Iterator[Block]:
    head, *rows = (node for node in table.walk() if node.type == "tr")
    columns = [cell.children[0].content for cell in head.children]
    for row in rows:
        cells = (cell.children[0].content for cell in row.children)
        text = "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip(columns, cells) if cell)
        yield Block(ROW, first_line + (row.map[0] if row.map else 0), text, [text])


def _unwrapped(source: list[str], fenced: set[int]) -> str:
    """Wrapped prose on one line. Code, nested items and lines that open with a bold label keep their own."""
    kept = [[source[0].strip()]]
    joinable = 0 not in fenced
    for at, line in enumerate(textwrap.dedent("\n".join(source[1:])).split("\n"), 1):
        stands_alone = at in fenced or _MARKER.match(line) or line.lstrip().startswith(("|", "**"))
        if joinable and line and not stands_alone:
            kept[-1].append(line.strip())
        elif line or at in fenced:
            kept.append([line])
        joinable = bool(line) and at not in fenced
    return "\n".join(" ".join(parts) for parts in kept)


def joined(run: list[Block]) -> str:
    """Blocks as one text, with their list markers."""
    texts = []
    step = 0
    for block in run:
        marker = ""
        if block.kind == STEP:
            step += 1
            marker = f"{step}. "
        elif block.kind != CODE:
            step = 0
        if block.kind in (BULLET, ROW):
            marker = "- "
        texts.append(marker + block.text.replace("\n", "\n" + " " * len(marker)))
    return "\n".join(texts)
