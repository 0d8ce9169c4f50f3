"""Secrets in a table, where the name is a column's heading: Markdown, CSV, and SQL and its clients' output."""

from __future__ import annotations

import re

from hippo.secrets import hints, values
from hippo.secrets.names import MAYBE, PASSWORD, SHORT, Name

_LONGEST_HEADING_LINE = 400
_INSERT = r"""(?i)insert into [^\s(]{1,100} ?\((?P<columns>[\w\s,"`]{1,1000})\)\s{0,40}values"""
_ROW = r"""[\s,]{0,40}\((?P<cells>(?:'[^']{0,2000}'|\(\)|[^'()]){1,2000})\)"""
_CELL = r"""(?:'[^']*'|[^',])+"""


def spans(text: str, names: list[tuple[int, int]]) -> list[tuple[int, int, str]]:
    found: list[tuple[int, int, str]] = []
    heading_end = 0
    table_end = 0
    for start, end in names:
        if heading_end < start < table_end:  # in a row of the last table, which keeps the time linear
            continue
        line_start = text.rfind("\n", max(0, start - _LONGEST_HEADING_LINE), start) + 1
        line_end = text.find("\n", end, end + _LONGEST_HEADING_LINE)
        if line_end < 0 or start - line_start > _LONGEST_HEADING_LINE:
            continue
        heading = text[line_start:line_end]
        separator = next((sign for sign in "|\t," if sign in heading), "")
        if not separator or not re.fullmatch(r"""[\w |\t,"*`-]+""", heading):
            continue
        column = text.count(separator, line_start, start)
        if kind := _kind_of_column(heading.split(separator)[column].strip(' "*`')):
            heading_end = line_end
            table_end = _scan_rows(text, line_end + 1, heading, separator, column, kind, found)
    return found


def _scan_rows(
    text: str, start: int, heading: str, separator: str, column: int, kind: str, found: list[tuple[int, int, str]]
) -> int:
    """Add the column's secrets to `found`, and return where the table ends."""
    while start < len(text):
        end = text.find("\n", start)
        if end < 0:
            end = len(text)
        cells = text[start:end].split(separator)
        if len(cells) == heading.count(separator) + 1:
            value = cells[column].strip(' "`')
            if _is_secret(value[:100], kind):
                first = text.index(value, start + sum(len(cell) + 1 for cell in cells[:column]))
                found.append((first, first + len(value), "assignment"))
        elif end == start or text[start:end].strip("-+=|: "):  # not the rule under the heading
            break
        start = end + 1
    return start


def insert_spans(text: str) -> list[tuple[int, int, str]]:
    """The values of an INSERT statement that go into a column for secrets."""
    found = []
    for statement in re.finditer(_INSERT, text):
        kinds = [_kind_of_column(column.strip(' \n"`')) for column in statement["columns"].split(",")]
        position = statement.end()
        while any(kinds) and (row := re.compile(_ROW).match(text, position)):
            position = row.end()
            for kind, cell in zip(kinds, re.finditer(_CELL, row["cells"])):
                value = cell[0].strip()
                if kind and value.startswith("'") and _is_secret(value.strip("'")[:100], kind):
                    start = row.start("cells") + cell.start() + cell[0].index(value)
                    found.append((start, start + len(value), "assignment"))
    return found


def _kind_of_column(name: str) -> str:
    """Empty unless the name ends in a word for a secret."""
    words = hints.names(f"{name}:", hints.lower(f"{name}:"))
    if not words or words[-1][1] != len(name) or name.count(" ") > 1:
        return ""
    kind = Name(name, *words[-1], len(name)).kind
    return "" if kind == MAYBE else kind


def _is_secret(value: str, kind: str) -> bool:
    if " " in value or values.is_stand_in(value) or values.is_code(value) or values.is_place(value):
        return False
    if kind == PASSWORD:
        return values.is_mixed(value) or values.is_random(value)
    return values.is_random(value) and (kind == SHORT or len(value) >= 16)
