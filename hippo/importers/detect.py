"""Telling a source's format from its contents, and handing it to the importer for that."""

from __future__ import annotations

import glob
import os
import re

from hippo.base import HippoError, limits
from hippo.base.decoding import decode, read_saved
from hippo.base.lean import loads
from hippo.importers import hippo_memory, hippocampus, jsonl, markdown
from hippo.importers.found import Found
from hippo.project import DATABASE

_FORMATS = "hippo imports JSON Lines, Markdown, text, and stores of hippo-memory and hippocampus-mcp."
STANDARD_INPUT = "-"
_AROUND_JSON = re.compile(r"^(#|//|```).*", re.MULTILINE)  # a comment, or the fence of a paste from a chat
_RECORD = re.compile(r'\{\s*"')


def read(path: str, root: str) -> list[Found]:
    """All that a file or folder holds. `root` is the project that it is for, or empty for the global store."""
    if path == STANDARD_INPUT:
        with open(0, "rb", closefd=False) as stream:
            raw = stream.read(limits.IMPORT_BYTES + 1)
        if len(raw) > limits.IMPORT_BYTES:
            raise HippoError(f"The input is larger than the limit of {limits.IMPORT_BYTES:,} bytes.", "Split it.")
        return [_from_text("standard input", decode(raw, "Standard input"), root)]
    if os.path.isdir(path):
        return _from_folder(path, root)
    if not os.path.exists(path):
        raise HippoError(f"There is no file {path}.", "Check the path.")
    if os.path.isfile(path) and _is_database(path):
        return [hippo_memory.read(path)]
    return [_from_text(path, read_saved(path, limits.IMPORT_BYTES), root)]


def _is_database(path: str) -> bool:
    if os.path.isdir(os.path.join(os.path.dirname(path), "local")) and os.path.basename(path) == DATABASE:
        raise HippoError(f"{path} is a store of this hippo.", "Run `hippo export` there, and import that.")
    with open(path, "rb") as file:
        return file.read(15) == b"SQLite format 3"


def _from_folder(folder: str, root: str) -> list[Found]:
    def has(*names: str) -> bool:
        return any(os.path.exists(os.path.join(folder, name)) for name in names)

    if has(DATABASE) and has("local"):
        _is_database(os.path.join(folder, DATABASE))
    if has(DATABASE, "episodic", "semantic"):
        return [hippo_memory.read(folder)]
    if has("memory.json"):
        return read(os.path.join(folder, "memory.json"), root)
    paths = [path for end in ("md", "txt") for path in glob.glob(os.path.join(glob.escape(folder), f"*.{end}"))]
    if not paths:
        raise HippoError(f"{folder} holds no store and no .md or .txt file.", _FORMATS)
    return [found for path in sorted(paths) if os.path.isfile(path) for found in read(path, root)]


def _from_text(path: str, text: str, root: str) -> Found:
    controls = sum(c < " " and c not in "\t\n\x1b\f" for c in text[:4000])
    if text.count("\0") > 1 + len(text) // 1000 or controls > 5 + len(text[:4000]) // 25 or text.startswith("%PDF-"):
        raise HippoError(f"{path} is not text.", _FORMATS)
    if not text.strip():
        return Found(path, "an empty file")
    ending = os.path.splitext(path)[1].lower()
    named_json = ending in (".json", ".jsonl", ".ndjson")
    data = _AROUND_JSON.sub("", text)
    opening = [line.strip() for line in data.lstrip()[:100_000].split("\n", 5)[:5]]
    has_record = any(_RECORD.match(line) for line in opening) and not (ending == ".md" or "```" in text[:500])
    if named_json or has_record or text.lstrip()[0] in "{[":
        try:
            return _from_document(path, loads(data), root)
        except ValueError as error:
            if (opening[0] in ("{", "[") and ending != ".md") or (ending == ".json" and "\n" not in data.strip()):
                raise HippoError(f"{path} is not valid JSON ({error}).", "Mend it, and import it again.") from None
    if not (named_json or has_record):
        return markdown.read(path, text)
    if '"sessionId"' in text[:20_000] and '"parentUuid"' in text[:20_000]:
        raise HippoError(f"{path} is a transcript.", "`hippo capture` takes those.")
    return jsonl.read(path, data)


def _from_document(path: str, document: object, root: str) -> Found:
    if isinstance(document, dict) and isinstance(document.get("sessions"), dict):
        return hippocampus.read(path, document["sessions"], root)
    records = document.get("memories") if isinstance(document, dict) else document
    if isinstance(records, list):
        return jsonl.read_records(path, records)
    return jsonl.read_records(path, [document], "line")
