"""JSON Lines: a record a line, with `text` and any of the fields that `hippo export` writes."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime, timezone
from json import JSONDecodeError
from typing import Any

from hippo.base import HippoError
from hippo.base.lean import loads
from hippo.importers.found import Found, Link
from hippo.memories import DORMANT, FORGOTTEN, REJECTED, SOURCES, STATUSES, Anchor, Memory, Origin, is_id
from hippo.memories.mirror_format import LEGACY_KEY
from hippo.text.dates import parse_moment

FORMAT = "JSON Lines"
_DATES = ("created", "valid_from", "valid_to")
_YEAR_3000 = 32_503_680_000
_TYPES: tuple[tuple[tuple[str, ...], tuple[type, ...], str], ...] = (
    (("text", "kind", "summary", "status", "reason", "successor", "cue", "mark", "until"), (str,), "a string"),
    (("importance", "reliability", "novelty"), (int, float), "a number"),
    (("uses", "good", "bad", "revision", "refused"), (int,), "a whole number"),
    (("pinned", "shared"), (bool,), "true or false"),
    (("data",), (dict,), "an object"),
)
_WORDINGS = {str: "a string", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}


def record_of(memory: Memory, links: list[Link]) -> dict[str, Any]:
    """A memory as a line of an export. Times keep their fractions, which order what was written in one second."""
    record: dict[str, Any] = memory.public() | {"cue": memory.cue, "revision": memory.revision}
    if memory.mark:
        record["mark"] = memory.mark
    for name in _DATES:
        if moment := getattr(memory, name):
            record[name] = _exact_date(moment)
    if memory.origin.time:
        record["origin"]["time"] = _exact_date(memory.origin.time)
    if memory.key.startswith(LEGACY_KEY):
        record["digest"] = memory.key
    return record | {"links": [{"to": link.target, "relation": link.relation, "weight": link.weight} for link in links]}


def _exact_date(moment: float) -> str:
    return datetime.fromtimestamp(moment, timezone.utc).isoformat().replace("+00:00", "Z")


def read(path: str, text: str) -> Found:
    found = Found(path, FORMAT)
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                _add(found, f"line {number}", loads(line))
            except ValueError as error:
                cause = f"not valid JSON at column {error.colno}" if isinstance(error, JSONDecodeError) else str(error)
                found.problems.append((f"line {number}", cause))
    return found


def read_records(path: str, records: Iterable[object], unit: str = "record") -> Found:
    """The same records in one JSON document, as `hippo list --json` prints them."""
    found = Found(path, FORMAT if unit == "line" else "JSON")
    for number, record in enumerate(records, 1):
        try:
            _add(found, f"{unit} {number}", {"text": record} if isinstance(record, str) else record)
        except ValueError as error:
            found.problems.append((f"{unit} {number}", str(error)))
    return found


def _add(found: Found, place: str, record: object) -> None:
    if not isinstance(record, dict):
        raise ValueError("not a JSON object")
    given = {name.strip().lower(): value for name, value in record.items() if value is not None}
    draft = _draft(given)
    found.links += _links(draft.id, given.get("links", []))
    found.drafts.append((place, draft))


def _draft(given: dict[str, Any]) -> Memory:
    if "text" not in given:
        raise ValueError('no "text" field')
    fields: dict[str, Any] = {}
    for names, types, wording in _TYPES:
        for name in given.keys() & names:
            if type(given[name]) not in types:
                raise ValueError(f'"{name}" is not {wording}')
            if int in types and not 0 <= given[name] < 1 << 30:
                raise ValueError(f'"{name}" is out of range')
            fields[name] = given[name]
    fields |= {name: _moment(name, given[name]) for name in _DATES if given.get(name)}
    # Only a record with an id and a date is one of ours. Any other gets a new id, and the source "import".
    exported = isinstance(given.get("id"), str) and is_id(given["id"]) and bool(fields.get("created"))
    source = given["source"] if exported and given.get("source") in tuple(SOURCES) else "import"
    draft = Memory(source=source, id=given["id"] if exported else "", tags=_tags(given.get("tags", [])), **fields)
    draft.rule = given.get("rule") is True
    if exported and "taught" in given:  # other tools have an "origin" too, of another shape
        _read_teaching(draft, given)
    elif source == "transcript":  # an export of 0.1.0, in which every such memory is a rule
        draft.rule = True
    if draft.status not in STATUSES:
        raise ValueError(f'"status" is not one of {", ".join(STATUSES)}')
    if draft.mark not in ("", "good", "bad"):
        draft.mark = ""  # another tool's field of that name
    if draft.status == DORMANT and not draft.reason:
        draft.reason = FORGOTTEN
    if draft.status == REJECTED and str(given.get("digest")).startswith(LEGACY_KEY):
        draft.key = LEGACY_KEY + "".join(filter(str.isalnum, given["digest"][len(LEGACY_KEY) :]))[:64]
    return draft


def _field(record: object, name: str, empty: Any) -> Any:
    """A field that may be missing, and otherwise has the type of `empty`."""
    if not isinstance(record, dict):
        raise ValueError('"origin" and each of "anchors" are JSON objects')
    value = record.get(name)
    if value is not None and type(value) is not type(empty):
        raise ValueError(f'"{name}" is not {_WORDINGS[type(empty)]}')
    return empty if value is None else value


def _read_teaching(draft: Memory, given: dict[str, Any]) -> None:
    """How often it was taught, where it came from, and the files that it is about."""
    draft.taught = _field(given, "taught", 1)
    if not 0 <= draft.taught < 1 << 30:
        raise ValueError('"taught" is out of range')
    draft.review = _field(given, "review", "")
    draft.checks = _field(given, "check", {})
    origin = _field(given, "origin", {})
    draft.origin = Origin(
        session=_field(origin, "session", ""),
        turns=tuple(map(str, _field(origin, "turns", []))),
        refs=tuple(map(str, _field(origin, "refs", []))),
        commit=_field(origin, "commit", ""),
        file=_field(origin, "file", ""),
        time=_moment("time", origin.get("time") or 0),
        branch=_field(origin, "branch", ""),
        head=_field(origin, "head", ""),
    )
    draft.anchors = tuple(map(_anchor, _field(given, "anchors", [])))


def _anchor(record: object) -> Anchor:
    return Anchor(
        _field(record, "path", ""),
        renamed_to=_field(record, "renamed_to", ""),
        gone=_field(record, "gone", False),
        named=_field(record, "named", False),
        folder=_field(record, "folder", False),
    )


def _tags(value: object) -> tuple[str, ...]:
    listed = value.split(",") if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(tag, str) for tag in listed):
        raise ValueError('"tags" is not a list of strings')
    return tuple(listed)


def _moment(name: str, value: Any) -> float:
    try:
        moment = value if type(value) in (int, float) else parse_moment(str(value))
    except HippoError:
        moment = -1
    if not 0 <= moment < _YEAR_3000:
        raise ValueError(f'"{name}" is not a date such as 2026-03-31T14:05:00Z')
    return float(moment)


def _links(memory_id: str, listed: Any) -> list[Link]:
    if not memory_id:
        return []
    try:
        return [
            Link(memory_id, str(link["to"]), str(link["relation"]), float(link.get("weight", 1))) for link in listed
        ]
    except (TypeError, KeyError, ValueError, OverflowError):
        raise ValueError('"links" is not a list of {"to", "relation", "weight"}') from None
