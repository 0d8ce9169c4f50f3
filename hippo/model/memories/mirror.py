"""The mirror format: front matter, then the text. It holds nothing that reading or ageing changes."""

from __future__ import annotations

from hippo.errors import HippoError
from hippo.model.memories.memory import DELETED, DORMANT, KINDS, LIVE, SOURCES, STATUSES, Memory
from hippo.runtime.lean import dumps, loads
from hippo.words.text import iso

_MARKERS = ("<<<<<<<", ">>>>>>>")
_PLAIN = ("kind", "status", "reason", "successor", "source", "summary", "cue")
LEGACY_KEY = "sha256:"  # opens the key of a value that hippo-memory rejected; it keeps only the digest


def has_verdict(memory: Memory) -> bool:
    """Is its status one that a mirror carries to other clones?"""
    return memory.retired and memory.reason != DELETED


def render(memory: Memory) -> str:
    verdict = has_verdict(memory)
    fields: dict[str, object] = {
        "id": memory.id,
        "kind": memory.kind,
        "status": memory.status if verdict else LIVE,
        "reason": verdict and memory.reason,
        "successor": verdict and memory.successor,
        "revision": memory.revision,
        "pinned": memory.pinned,
        "tags": list(memory.tags),
        "importance": str(memory.importance),
        "source": memory.source,
        "created": iso(memory.created),
        "valid_from": iso(memory.valid_from) != iso(memory.created) and iso(memory.valid_from),
        "valid_to": verdict and memory.valid_to and iso(memory.valid_to),
        "summary": memory.summary,
        "cue": memory.cue,
        "digest": memory.key.startswith(LEGACY_KEY) and memory.key,
        "data": memory.data,
    }
    head = "".join(f"{name}: {_scalar(value)}\n" for name, value in fields.items() if value)
    # A memory about merge conflicts must not look like one.
    body = "\n".join("\\" + line if _needs_escape(line) else line for line in memory.text.split("\n"))
    return f"---\n{head}---\n{body}\n"


def _needs_escape(line: str) -> bool:
    return line.lstrip("\\").startswith(_MARKERS)


def _scalar(value: object) -> str:
    if isinstance(value, str) and value[0].isalnum() and value[-1].isalnum() and value.isprintable():
        return value if ": " not in value and " #" not in value else dumps(value)
    return dumps(value)


def _unquoted(value: str) -> str:
    if value.startswith('"'):
        return str(loads(value))
    return value[1:-1].replace("''", "'") if len(value) > 1 and value[0] == value[-1] == "'" else value


def front_matter(text: str, strict: bool = True) -> tuple[dict[str, str], str]:
    """The raw value of each key, and the body. A block list comes joined by commas. Raises ValueError.

    Without `strict`, a line that is not `name: value` is passed over, as other people's YAML has many.
    """
    lines = text.lstrip().split("\n")
    if lines[0].rstrip() != "---":
        raise ValueError("it does not open with front matter")
    fields: dict[str, str] = {}
    name = ""
    for at, line in enumerate(lines[1:], 1):
        stripped = line.strip()
        if stripped == "---":
            return fields, "\n".join(lines[at + 1 :]).strip()
        if name and stripped.startswith("- "):
            fields[name] = f"{fields[name]}, {stripped[2:]}" if fields[name] else stripped[2:]
        elif stripped and not stripped.startswith("#"):
            key, colon, value = stripped.partition(":")
            if colon and key.strip().replace("_", "").replace("-", "").isalnum():
                name = key.strip().lower()
                fields[name] = value.strip()
            elif strict:
                raise ValueError(f"line {at + 1} of the front matter is not `name: value`")
    raise ValueError("the front matter has no closing ---")


def _tags(value: str) -> tuple[str, ...]:
    try:
        listed = loads(value)
    except ValueError:
        listed = None
    if not isinstance(listed, list):
        listed = [_unquoted(tag.strip()) for tag in value.strip("[]").split(",")]
    return tuple(str(tag) for tag in listed if tag)


def parse(text: str, memory_id: str) -> Memory:
    """The memory in a mirror, unchecked and unmasked. Raises ValueError with what is wrong."""
    from hippo.words.dates import parse_moment

    if any(line.startswith(_MARKERS) for line in text.split("\n")):
        raise ValueError("it has merge conflict markers")
    raw, body = front_matter(text)
    given = {name: _unquoted(value) for name, value in raw.items() if name not in ("tags", "data") and value}
    if given.get("id", memory_id) != memory_id:
        raise ValueError("its id is not its file name")
    for name, allowed in (("kind", KINDS), ("status", STATUSES), ("source", SOURCES)):
        if name in given and given[name] not in allowed:
            raise ValueError(f"{name} is not one of {', '.join(allowed)}")
    if given.get("pinned", "no").lower() not in ("true", "yes", "false", "no"):
        raise ValueError("pinned is not true or false")
    if not body:
        raise ValueError("it has no text")
    body = "\n".join(line[1:] if _needs_escape(line) else line for line in body.split("\n"))
    memory = Memory(body, id=memory_id, **{name: given[name] for name in _PLAIN if name in given})
    memory.pinned = given.get("pinned", "").lower() in ("true", "yes")
    memory.tags = _tags(raw.get("tags", ""))
    memory.key = given.get("digest", "")
    try:
        memory.importance = float(given.get("importance", memory.importance))
        memory.revision = min(abs(int(given.get("revision", 0))), 1 << 30)
    except ValueError:
        raise ValueError("importance or revision is not a number") from None
    memory.data = loads(raw.get("data") or "{}")
    if not isinstance(memory.data, dict):
        raise ValueError("data is not a JSON object")
    try:
        for name in ("created", "valid_from", "valid_to"):
            setattr(memory, name, parse_moment(given[name]) if name in given else 0.0)
    except HippoError as error:
        raise ValueError(error.message[:-1]) from None
    if memory.status == DORMANT and not memory.reason:
        memory.reason = "forgotten"
    return memory
