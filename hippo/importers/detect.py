"""Telling a source's format from its contents, and handing it to the importer for that."""

from __future__ import annotations

from hippo import limits
from hippo.files import read_text
from hippo.importers import jsonl
from hippo.importers.found import Found


def read(path: str, root: str) -> Found:
    return jsonl.read(path, read_text(path, limits.IMPORT_BYTES))
