"""Editing the user's own files, Claude Code's settings and CLAUDE.md, so that all else in them stays as it is."""

from __future__ import annotations

import codecs
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from hippo.base import HippoError
from hippo.base.decoding import encoding_of
from hippo.base.files import parse_object, read_object, remove, write_bytes
from hippo.project import global_folder, registry

RECORD = "installed.json"  # {"created": [settings files that we made], "guides": [files with our block]}
# Each way in which ASCII marks can be spelled. Latin-1 stands for every encoding that keeps ASCII as it is.
_MARK_CODECS = ("latin-1", "utf-16-le", "utf-16-be", "utf-32-le")


def recorded(name: str) -> list[str]:
    """One of the record's lists of paths."""
    return list(read_object(os.path.join(global_folder(), RECORD)).get(name) or ())


def note(name: str, path: str, listed: bool) -> None:
    """Put a path on one of the record's lists, or take it off."""
    if (path in recorded(name)) == listed:
        return
    with registry.editing(RECORD) as record:
        record[name] = [other for other in record.get(name, ()) if other != path]
        if listed:
            record[name].append(path)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def _replace(path: str, content: bytes) -> None:
    """In one step, keeping the mode. People link these files into their dotfiles, so a link is written through."""
    real = os.path.realpath(path)
    if os.path.exists(real) and not os.access(real, os.W_OK):
        raise HippoError(f"{path} is read-only, so it was left as it is.", "Make it writable and run this again.")
    os.makedirs(os.path.dirname(real), exist_ok=True)
    write_bytes(real, content, keep_mode=True)


def read_json(path: str) -> dict[str, Any]:
    return _parsed(path, _read(path))


def _parsed(path: str, raw: bytes) -> dict[str, Any]:
    return parse_object(raw, path, "Mend it and run this again; hippo has not changed it.")


@contextmanager
def editing_json(path: str) -> Iterator[dict[str, Any]]:
    """Write the object back if it changed, in the file's own indent and line ends. One that we made goes when empty."""
    raw = _read(path)
    existed = os.path.lexists(path)
    content = _parsed(path, raw)
    before = json.dumps(content)
    yield content
    if json.dumps(content) == before:
        return
    if not content and path in recorded("created"):
        remove(path)
        note("created", path, False)
        return
    indent = re.search(rb'\n([ \t]+)"', raw)
    text = json.dumps(content, indent=indent[1].decode() if indent else 2, ensure_ascii=False)
    if not raw or raw.rstrip(b"\0").endswith((b"\n", b"\r")):
        text += "\n"
    if b"\r" in raw:
        text = text.replace("\n", "\r\n")
    if raw.startswith(codecs.BOM_UTF8):
        text = "\ufeff" + text
    _replace(path, text.encode("utf-8", "backslashreplace"))
    if not existed:
        note("created", path, True)


class _Block(NamedTuple):
    """A marked block in a file: the text around it, and a codec that gives the same bytes back."""

    before: str
    after: str
    codec: str


def _find_block(raw: bytes, marks: tuple[str, str]) -> _Block | None:
    """The marks are ASCII, so they can be found, and cut, in a file whose other characters cannot be read."""
    for codec in _MARK_CODECS:
        try:
            text = raw.decode(codec, "surrogatepass")
        except UnicodeDecodeError:
            continue
        end = text.find(marks[1], max(0, text.find(marks[0])))
        start = text.rfind(marks[0], 0, max(0, end))
        if start >= 0:
            return _Block(text[:start], text[end + len(marks[1]) :], codec)
    return None


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _room_at_the_end(path: str, raw: bytes) -> _Block:
    codec = encoding_of(raw, path)
    text = raw.decode(codec)
    if text.encode(codec) != raw:
        raise HippoError(
            f"{path} cannot be written back in its encoding, so it was left as it is.", "Save it as UTF-8."
        )
    line_end = _line_end(text)
    if text.endswith("\n"):
        return _Block(text + line_end, line_end, codec)
    # A file with no final line end still has none, which is how `cut_block` knows to take two away.
    return _Block(text + line_end * 2, "", codec)


def has_block(path: str, marks: tuple[str, str]) -> bool:
    return os.path.isfile(path) and _find_block(_read(path), marks) is not None


def text_with_block(path: str, marks: tuple[str, str]) -> str:
    """The whole file, read as its block was written; empty if it has none."""
    raw = _read(path)
    place = _find_block(raw, marks)
    return raw.decode(place.codec, "surrogatepass") if place else ""


def put_block(path: str, marks: tuple[str, str], body: str) -> bool:
    """Add a marked block at the end, or renew it where it stands. False if it was there as it is."""
    raw = _read(path)
    place = _find_block(raw, marks) or _room_at_the_end(path, raw)
    block = _line_end(place.before + place.after).join([marks[0], *body.split("\n"), marks[1]])
    changed = (place.before + block + place.after).encode(place.codec, "surrogatepass")
    if changed == raw:
        return False
    _replace(path, changed)
    return True


def cut_block(path: str, marks: tuple[str, str]) -> bool:
    """Undo `put_block`, to the byte. False if there is no such block."""
    place = _find_block(_read(path), marks) if os.path.isfile(path) else None
    if not place:
        return False
    line_end = _line_end(place.before + place.after)
    before = place.before
    after = place.after.removeprefix(line_end)
    if not place.after:
        before = before.removesuffix(line_end * 2)
    elif before.endswith(line_end * 2) and not after[:1].strip():
        before = before.removesuffix(line_end)
    _replace(path, (before + after).encode(place.codec, "surrogatepass"))
    return True
