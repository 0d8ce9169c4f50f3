"""Editing the user's own files, Claude Code's settings and CLAUDE.md, so that all else in them stays as it is."""

from __future__ import annotations

import codecs
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hippo import registry
from hippo.errors import HippoError
from hippo.files import decode, read_object, remove
from hippo.project import global_folder

RECORD = "installed.json"  # {"created": [settings files that we made], "guides": [files with our block]}


def recorded(name: str) -> Any:
    return read_object(os.path.join(global_folder(), RECORD)).get(name)


def note(name: str, path: str, listed: bool) -> None:
    """Put a path on one of the record's lists, or take it off."""
    if (path in (recorded(name) or ())) != listed:
        with registry.editing(RECORD) as record:
            record[name] = [other for other in record.get(name, ()) if other != path] + [path] * listed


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
    handle, draft = tempfile.mkstemp(dir=os.path.dirname(real), prefix=".hippo-")
    try:
        with open(handle, "wb") as file:
            file.write(content)
        if os.path.exists(real):
            shutil.copymode(real, draft)
        os.replace(draft, real)
    finally:
        remove(draft)


def read_json(path: str) -> dict[str, Any]:
    return _parsed(path, _read(path))


def _parsed(path: str, raw: bytes) -> dict[str, Any]:
    text, remedy = decode(raw), "Mend it and run this again; hippo has not changed it."
    try:
        content = json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise HippoError(f"{path} is not valid JSON ({error}).", remedy) from None
    if not isinstance(content, dict):
        raise HippoError(f"{path} does not hold a JSON object.", remedy)
    return content


@contextmanager
def editing_json(path: str) -> Iterator[dict[str, Any]]:
    """Write the object back if it changed, in the file's own indent and line ends. One that we made goes when empty."""
    raw, existed = _read(path), os.path.lexists(path)
    content = _parsed(path, raw)
    before = json.dumps(content)
    yield content
    if json.dumps(content) == before:
        return
    if not content and path in (recorded("created") or ()):
        remove(path)
        note("created", path, False)
        return
    old = decode(raw)
    indent = re.search(r'\n([ \t]+)"', old)
    text = json.dumps(content, indent=indent[1] if indent else 2, ensure_ascii=False)
    text += "\n" * (old.endswith("\n") or not old)
    ends = "\r\n" if b"\r" in raw else "\n"
    mark = codecs.BOM_UTF8 * raw.startswith(codecs.BOM_UTF8)
    _replace(path, mark + text.replace("\n", ends).encode("utf-8", "backslashreplace"))
    if not existed:
        note("created", path, True)


def _as_text(raw: bytes) -> tuple[str, str, str]:
    """The text, a codec that gives the same bytes back, and the line end. Our blocks are ASCII, so Latin-1 will do."""
    codec = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(raw[:2], "latin-1")
    codec = "latin-1" if len(raw) % 2 else codec
    text = raw.decode(codec, "surrogatepass")
    return text, codec, "\r\n" if "\r\n" in text else "\n"


def _span(text: str, marks: tuple[str, str]) -> tuple[int, int] | None:
    end = text.find(marks[1], max(0, text.find(marks[0])))
    start = text.rfind(marks[0], 0, max(0, end))
    return (start, end + len(marks[1])) if start >= 0 else None


def has_block(path: str, marks: tuple[str, str]) -> bool:
    return os.path.isfile(path) and _span(_as_text(_read(path))[0], marks) is not None


def put_block(path: str, marks: tuple[str, str], body: str) -> bool:
    """Add a marked block at the end, or renew it where it stands. False if it was there as it is."""
    text, codec, ends = _as_text(_read(path))
    block = ends.join([marks[0], *body.split("\n"), marks[1]])
    if span := _span(text, marks):
        changed = text[: span[0]] + block + text[span[1] :]
    else:  # a file with no final line end still has none, which is how `cut_block` knows to take two away
        changed = text + ends + block + ends if text.endswith("\n") else text + ends * 2 + block
    if changed != text:
        _replace(path, changed.encode(codec, "surrogatepass"))
    return changed != text


def cut_block(path: str, marks: tuple[str, str]) -> bool:
    """Undo `put_block`, to the byte. False if there is no such block."""
    text, codec, ends = _as_text(_read(path) if os.path.isfile(path) else b"")
    if not (span := _span(text, marks)):
        return False
    before, after = text[: span[0]], text[span[1] :]
    if not after:
        before = before.removesuffix(ends * 2)
    elif before.endswith(ends * 2) and not after.removeprefix(ends)[:1].strip():
        before = before.removesuffix(ends)
    _replace(path, (before + after.removeprefix(ends)).encode(codec, "surrogatepass"))
    return True
