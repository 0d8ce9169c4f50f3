"""A store of hippo-memory (npm): its database, or in a clone its mirrors. The original is only ever copied."""

from __future__ import annotations

import glob
import os
import shutil
import sqlite3
import tempfile
from typing import Any

from hippo.base import HippoError, limits
from hippo.base.decoding import read_saved
from hippo.base.files import size_of
from hippo.base.lean import digest, loads
from hippo.importers.found import Found
from hippo.memories import DORMANT, DOUBTFUL, FORGOTTEN, REJECTED, SUPERSEDED, Memory, is_id, mirror_format
from hippo.project import APPLICATION_ID, DATABASE
from hippo.text.dates import parse_moment

FORMAT = "hippo-memory"
LAYERS = ("episodic", "semantic", "buffer")
# `capture` may have cut a negation off, and `consolidation` may have copied facts that were retired since.
_DOUBTFUL_SOURCES = ("capture", "consolidation")
_RELIABILITY = {"verified": 0.9, "observed": 0.7, "inferred": 0.5, "stale": 0.3}
Row = dict[str, Any]  # its columns differ from one release of hippo-memory to the next


def read(path: str) -> Found:
    """`path` is the store's folder, or its database."""
    found = Found(path, FORMAT)
    database = os.path.join(path, DATABASE) if os.path.isdir(path) else path
    if size_of(database) > 0:
        rows, rejections = _tables(database)
    else:
        rows, rejections = _mirrors(found), []
        found.remarks.append(
            "Its database is not here, and its mirrors do not say what was superseded: see `hippo conflicts`."
        )
    found.drafts += [(f"rejection {number}", _rejection(row)) for number, row in enumerate(rejections, 1)]
    drafts = [(str(row.get("id")), _draft(row)) for row in rows]
    # Live ones first, so that a doubtful copy is folded into the sound one and not the other way round.
    found.drafts += sorted(drafts, key=lambda pair: (pair[1].reason == DOUBTFUL, pair[1].created))
    if any(draft.reason == DOUBTFUL for _, draft in drafts):
        found.remarks.append(
            "What it captured or consolidated by itself is dormant, as it may be wrong: `hippo list --status dormant`."
        )
    return found


def _tables(database: str) -> tuple[list[Row], list[Row]]:
    """Even a read-only connection leaves files beside a database in WAL mode, so a copy is opened."""
    if size_of(database) > 8 * limits.IMPORT_BYTES:
        raise HippoError(f"{database} is larger than the limit of {8 * limits.IMPORT_BYTES:,} bytes.", "Prune it.")
    with tempfile.TemporaryDirectory() as scratch:
        copy = os.path.join(scratch, DATABASE)
        for suffix in ("", "-wal"):
            if os.path.exists(database + suffix):
                shutil.copyfile(database + suffix, copy + suffix)
        db = sqlite3.connect(copy)
        db.row_factory = sqlite3.Row
        db.text_factory = lambda raw: raw.decode("utf-8", "replace")
        try:
            if db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID:
                raise HippoError(f"{database} is a store of this hippo.", "Run `hippo export` there, and import that.")
            tables = {row[0] for row in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            columns = {row[1] for row in db.execute("PRAGMA table_info(memories)")}
            if "memories" not in tables or not {"content", "tags_json"} <= columns:
                raise HippoError(f"{database} is a database, but not hippo-memory's.", "Export it as JSON Lines.")
            rejections = db.execute("SELECT * FROM rejected_values").fetchall() if "rejected_values" in tables else []
            return [dict(row) for row in db.execute("SELECT * FROM memories")], [dict(row) for row in rejections]
        except sqlite3.DatabaseError as error:
            remedy = "Move it away, and its Markdown mirrors are imported instead."
            raise HippoError(f"{database} cannot be read: {error}.", remedy) from None
        finally:
            db.close()


def _mirrors(found: Found) -> list[Row]:
    rows = []
    for layer in LAYERS:
        for path in sorted(glob.glob(os.path.join(glob.escape(found.path), layer, "*_*.md"))):
            try:
                if os.path.islink(path):
                    raise ValueError("it is a symbolic link")
                fields, body = mirror_format.front_matter(read_saved(path, limits.MIRROR_BYTES))
                row = {name: value.strip("\"'") for name, value in fields.items() if value != "null"}
                rows.append(row | {"content": body, "tags_json": fields.get("tags", "")})
            except (ValueError, HippoError) as error:
                found.problems.append((f"{layer}/{os.path.basename(path)}", str(error)))
    return rows


def _moment(value: object) -> float:
    try:
        return max(0.0, parse_moment(str(value)))
    except HippoError:
        return 0.0


def _tally(value: object) -> int:
    return min(int(str(value)), 1000) if str(value).isdecimal() else 0


def _id(value: object) -> str:
    return str(value) if is_id(str(value)) else "mem_" + digest(str(value), 6)


def _tags(value: object) -> list[str]:
    try:
        listed = loads(str(value))
    except ValueError:  # a mirror quotes only the tags that need it
        listed = [tag.strip(" \"'") for tag in str(value).strip("[]").split(",")]
    tags = [str(tag) for tag in listed if tag] if isinstance(listed, list) else []
    return [tag[: limits.TAG_CHARACTERS] for tag in tags if not tag.startswith("path:")][: limits.TAGS // 2]


def _draft(row: Row) -> Memory:
    tags = _tags(row.get("tags_json") or "[]")
    draft = Memory(
        str(row.get("content") or ""),
        "import",
        id=_id(row.get("id") or row.get("content")),
        kind="lesson" if "error" in tags else "note",
        tags=tuple(tags),
        pinned=str(row.get("pinned")).lower() in ("1", "true"),
        reliability=_RELIABILITY.get(str(row.get("confidence")), 0.7),
        created=_moment(row.get("created")),
        valid_from=_moment(row.get("valid_from")),
        uses=_tally(row.get("retrieval_count")),
        good=_tally(row.get("outcome_positive")),
        bad=_tally(row.get("outcome_negative")),
    )
    if "outcome_negative" not in row and (score := str(row.get("outcome_score") or "0")).strip("-0."):
        # Older stores keep only the last outcome.
        if score.startswith("-"):
            draft.bad = 1
        else:
            draft.good = 1
    if row.get("superseded_by") or row.get("kind") == SUPERSEDED:
        draft.status = SUPERSEDED
        draft.successor = _id(row["superseded_by"]) if row.get("superseded_by") else ""
    elif row.get("kind") == "archived" or "invalidated" in tags:
        draft.status, draft.reason = DORMANT, FORGOTTEN
    elif row.get("source") in _DOUBTFUL_SOURCES and not draft.pinned:
        draft.status, draft.reason = DORMANT, DOUBTFUL
    if draft.retired and draft.reason != DOUBTFUL:
        draft.revision = 1
    return draft


def _rejection(row: Row) -> Memory:
    known = "".join(filter(str.isalnum, str(row.get("digest"))))[:64].lower()
    return Memory(
        f"A text that hippo-memory rejected. Only its digest, {known[:8]}, was kept.",
        "import",
        status=REJECTED,
        reason=str(row.get("reason") or "")[:500],
        key=mirror_format.LEGACY_KEY + known,
        created=_moment(row.get("rejected_at")),
    )
