"""The mirror format: front matter, then the text. It holds nothing that reading, ageing or sleep changes.

A teammate may be on an older release, which passes over a new field but refuses a new kind, status or source.
"""

from __future__ import annotations

from hippo.base import HippoError, limits
from hippo.base.lean import dumps, loads
from hippo.checks.check import PARTS
from hippo.memories import (
    DORMANT,
    KINDS,
    LIVE,
    REJECTED,
    SOURCES,
    STATUSES,
    Anchor,
    Memory,
    Origin,
    has_verdict,
    is_project_path,
)
from hippo.text import iso

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

LEGACY_KEY = "sha256:"  # opens the key of a value that hippo-memory rejected; it keeps only the digest
FORMAT = 2
_MARKERS = ("<<<<<<<", ">>>>>>>")
_PLAIN = ("kind", "status", "reason", "successor", "source", "summary", "cue")
_STRUCTURED = ("tags", "files", "data", *PARTS)
_KNOWN = (
    *_PLAIN, *_STRUCTURED, "id", "format", "rejected_text", "revision", "pinned", "rule", "importance", "created",
    "valid_from", "valid_to", "digest", "origin_commit", "origin_file", "origin_branch", "until", "fenced",
)  # fmt: skip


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


class Mirrored(Memory):
    """A memory as a mirror gives it."""

    format = 1  # 0.1.0 writes no format, and drops `rule`, `files` and the origin when it rewrites a mirror
    edit = ""  # the body of a rejected mirror, if it is no longer the text that was rejected


def render(memory: Memory) -> str:
    verdict = has_verdict(memory)
    fields: dict[str, object] = {
        "id": memory.id,
        "format": FORMAT,
        "kind": memory.kind,
        "status": memory.status if verdict else LIVE,
        "reason": verdict and memory.reason,
        # Git merges a rejection with another branch's edit of the body, which must not change what is barred.
        "rejected_text": memory.status == REJECTED and memory.text,
        "successor": verdict and memory.successor,
        "revision": memory.revision,
        "pinned": memory.pinned,
        "rule": memory.rule,
        **memory.checks,
        "until": memory.until,
        "tags": list(memory.tags),
        "files": _files(memory),
        "importance": str(memory.importance),
        "source": memory.source,
        "origin_commit": memory.origin.commit,
        "origin_file": is_project_path(memory.origin.file) and memory.origin.file,
        "origin_branch": memory.origin.branch,
        "created": iso(memory.created),
        "valid_from": iso(memory.valid_from) != iso(memory.created) and iso(memory.valid_from),
        "valid_to": verdict and memory.valid_to and iso(memory.valid_to),
        "summary": memory.summary,
        "cue": memory.cue,
        "digest": memory.key.startswith(LEGACY_KEY) and memory.key,
        "data": memory.data,
        "fenced": not _is_plain(memory.text),
    }
    head = [f"{name}: {scalar(value)}" for name, value in fields.items() if value]
    # Sorted out again, since masking may have left a line that is no field.
    head += separate(memory.unknown_fields.split("\n"), _KNOWN)[1]
    # A memory about merge conflicts must not look like one.
    body = ["\\" + line if _needs_escape(line) else line for line in memory.text.split("\n")]
    if fields["fenced"]:
        fence = "```"
        while fence in memory.text:
            fence += "`"
        body = [f"{fence}text", *body, fence]
    return "\n".join(["---", *head, "---", "", *body, ""])


def _is_plain(text: str) -> bool:
    """Whether it has nothing that a formatter of Markdown would write in another way."""
    pieces = text.split("`")
    prose = " x ".join(pieces[::2])
    if len(pieces) % 2 == 0 or "``" in text or "  " in text or not text.isprintable():
        return False
    if any(sign in prose for sign in "*\\<>[]|&~#$") or text.lstrip("0123456789").startswith(("-", "+", ".", ")", "=")):
        return False
    around = [prose[at - 1 : at + 2] for at, letter in enumerate(prose) if letter == "_"]
    return all(len(three) == 3 and three[::2].isalnum() for three in around)


def _unfenced(body: str) -> str:
    lines = body.split("\n")
    is_fence = lines[-1].startswith(("```", "~~~")) and lines[0].removesuffix("text") == lines[-1]
    return "\n".join(lines[1:-1]).strip() if is_fence else body


def _needs_escape(line: str) -> bool:
    return line.lstrip("\\").startswith(_MARKERS)


def front_matter(text: str, strict: bool = True) -> tuple[dict[str, str], str]:
    """The raw value of each key, and the body. Raises ValueError."""
    lines, body = split(text)
    return values(lines, strict), body


def parse(text: str, memory_id: str) -> Mirrored:
    """The memory in a mirror, unchecked and unmasked. Raises ValueError with what is wrong."""
    if any(line.startswith(_MARKERS) for line in text.split("\n")):
        raise ValueError("it has merge conflict markers")
    lines, body = split(text)
    known_lines, other_lines = separate(unfolded(lines), _KNOWN)
    raw = values(known_lines)
    given = {name: unquoted(value) for name, value in raw.items() if name not in _STRUCTURED and value}
    if given.get("id", memory_id) != memory_id:
        raise ValueError("its id is not its file name")
    for name, allowed in (("kind", KINDS), ("status", STATUSES), ("source", SOURCES)):
        if name in given and given[name] not in allowed:
            raise ValueError(f"{name} is not one of {', '.join(allowed)}")
    if _switch(given, "fenced", default=False):
        body = _unfenced(body)
    if not body:
        raise ValueError("it has no text")
    body = "\n".join(line[1:] if _needs_escape(line) else line for line in body.split("\n"))

    memory = Mirrored(body, id=memory_id, **{name: given[name] for name in _PLAIN if name in given})
    _read_numbers_and_dates(memory, given)
    memory.pinned = _switch(given, "pinned", default=False)
    memory.rule = _switch(given, "rule", default=memory.format < FORMAT and memory.source == "transcript")
    memory.checks = {part: list(listed(raw[part])) for part in PARTS if part in raw}
    memory.until = given.get("until", "")
    memory.tags = listed(raw.get("tags", ""))
    memory.anchors = _anchors(raw.get("files", ""))
    memory.origin = _origin(given)
    memory.key = given.get("digest", "")
    memory.unknown_fields = "\n".join(other_lines).strip()
    memory.data = loads(raw.get("data") or "{}")
    if not isinstance(memory.data, dict):
        raise ValueError("data is not a JSON object")
    if memory.status == DORMANT and not memory.reason:
        memory.reason = "forgotten"
    if memory.status == REJECTED and given.get("rejected_text", body) != body:
        memory.text = given["rejected_text"]
        memory.edit = body
    return memory


def _switch(given: dict[str, str], name: str, default: bool) -> bool:
    if name not in given:
        return default
    if given[name].lower() not in ("true", "yes", "false", "no"):
        raise ValueError(f"{name} is not true or false")
    return given[name].lower() in ("true", "yes")


def _read_numbers_and_dates(memory: Mirrored, given: dict[str, str]) -> None:
    from hippo.text.dates import parse_moment

    try:
        memory.importance = float(given.get("importance", memory.importance))
        memory.revision = min(abs(int(given.get("revision", 0))), 1 << 30)
    except ValueError:
        raise ValueError("importance or revision is not a number") from None
    if given.get("format", "1") != "1":
        memory.format = FORMAT
    try:
        for name in ("created", "valid_from", "valid_to"):
            setattr(memory, name, parse_moment(given[name]) if name in given else 0.0)
    except HippoError as error:
        raise ValueError(error.message[:-1]) from None


def _files(memory: Memory) -> list[str]:
    """Each clone finds for itself the files that the text names. A folder ends in a slash."""
    given = [anchor for anchor in memory.anchors if not anchor.named and is_project_path(anchor.path)]
    return [f"{anchor.path}/" if anchor.folder else anchor.path for anchor in given]


def _anchors(value: str) -> tuple[Anchor, ...]:
    paths = dict.fromkeys(path.replace("\\", "/").removeprefix("./") for path in listed(value))
    anchors = tuple(Anchor(path.removesuffix("/"), folder=path.endswith("/")) for path in paths)
    if len(anchors) > limits.FILES:
        raise ValueError(f"it names more than {limits.FILES} files")
    if not all(is_project_path(anchor.path) for anchor in anchors):
        raise ValueError("files has a path that is not inside the project")
    return anchors


def _origin(given: dict[str, str]) -> Origin:
    """A branch's name reaches git's command line and the agent, so what cannot be one is left out."""
    origin = Origin(commit=given.get("origin_commit", ""))
    if is_project_path(given.get("origin_file", "")):
        origin.file = given["origin_file"]
    branch = given.get("origin_branch", "")
    if " " not in branch and not branch.startswith("-"):
        origin.branch = branch
    return origin
