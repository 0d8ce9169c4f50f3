"""A mirror's front matter: the little of YAML that it needs, read without a library because hooks write mirrors."""

from __future__ import annotations

from hippo.runtime.lean import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container


def scalar(value: object) -> str:
    """A value on one line: bare where YAML allows it, and otherwise as JSON."""
    if isinstance(value, str) and value[0].isalnum() and value[-1].isalnum() and value.isprintable():
        return value if ": " not in value and " #" not in value else dumps(value)
    return dumps(value)


def unquoted(value: str) -> str:
    if value.startswith('"'):
        return str(loads(value))
    return value[1:-1].replace("''", "'") if len(value) > 1 and value[0] == value[-1] == "'" else value


def listed(value: str) -> tuple[str, ...]:
    """The items of a JSON list, or of one that is separated by commas."""
    try:
        items = loads(value)
    except ValueError:
        items = None
    if not isinstance(items, list):
        items = [unquoted(item.strip()) for item in value.strip("[]").split(",")]
    return tuple(str(item) for item in items if item)


def split(text: str) -> tuple[list[str], str]:
    """The lines between the two `---`, and the body. Raises ValueError."""
    lines = text.lstrip().split("\n")
    if lines[0].rstrip() != "---":
        raise ValueError("it does not open with front matter")
    for at, line in enumerate(lines[1:], 1):
        if line.strip() == "---":
            return lines[1:at], "\n".join(lines[at + 1 :]).strip()
    raise ValueError("the front matter has no closing ---")


def unfolded(lines: list[str]) -> list[str]:
    """A formatter spreads a long list or object over several lines, each with a comma. This puts them on one again."""
    result: list[str] = []
    start = -1  # of the field that is being gathered
    for line in lines:
        piece = line.strip()
        if start < 0 and result and result[-1].endswith(":") and line.startswith(" ") and piece.startswith(("[", "{")):
            start = len(result) - 1
        if start >= 0 and line.startswith(" "):
            before = result[start].removesuffix(",") if piece.startswith(("]", "}")) else result[start]
            result[start] = f"{before} {piece}"
            result.append("")
        else:
            start = -1
            result.append(line)
    return result


def _name_in(line: str) -> str:
    """The name of a `name: value` line; empty for any other."""
    name, colon, _ = line.strip().partition(":")
    name = name.strip().lower()
    is_name = name.replace("_", "").replace("-", "").isalnum()
    return name if colon and is_name else ""


def values(lines: list[str], strict: bool = True) -> dict[str, str]:
    """The raw value of each name. A block list comes joined by commas. Raises ValueError.

    Without `strict`, a line that is not `name: value` is passed over, as other people's YAML has many.
    """
    fields: dict[str, str] = {}
    name = ""
    for number, line in enumerate(lines, 2):
        stripped = line.strip()
        if name and stripped.startswith("- "):
            fields[name] = f"{fields[name]}, {stripped[2:]}" if fields[name] else stripped[2:]
        elif _name_in(line):
            name = _name_in(line)
            fields[name] = stripped.partition(":")[2].strip()
        elif strict and stripped and not stripped.startswith("#"):
            raise ValueError(f"line {number} of the front matter is not `name: value`")
    return fields


def separate(lines: list[str], known: Container[str]) -> tuple[list[str], list[str]]:
    """The lines of the known fields, and the rest: comments, and other fields with all that is nested in them.

    The first list has an empty line for each of the rest, so that line numbers stay right.
    """
    ours: list[str] = []
    others: list[str] = []
    in_other_field = False
    depth = 0
    for line in lines:
        stripped = line.strip()
        indent = len(line) - len(line.lstrip())
        is_comment = stripped.startswith("#")
        is_nested = in_other_field and (indent > depth or not stripped or stripped.startswith("- "))
        if not (is_nested or is_comment):
            in_other_field = bool(_name_in(line)) and _name_in(line) not in known
            depth = indent
        if in_other_field or is_comment:
            others.append(line[depth:] if indent >= depth else stripped)
            ours.append("")
        else:
            ours.append(line)
    return ours, others
