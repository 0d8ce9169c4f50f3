"""Turning an archived thread of Codex's back into its files."""

from __future__ import annotations

import os
import time

from hippo.agents.records import as_object, as_string, records
from hippo.text.dates import moment_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents.records import Record


def _parts(content: bytes) -> list[tuple[Record, bytearray]]:
    """The archive joins the files of a thread that was rewound. Each begins with a header that names the thread."""
    parts: list[tuple[Record, bytearray]] = []
    for line in content.splitlines(keepends=True):
        found = records(line) if b'"session_meta"' in line[:200] else []
        header = as_object(found[0].get("payload")) if found else {}
        if header and (not parts or (header.get("id") == parts[0][0].get("id") and "history_base" in header)):
            parts.append((header, bytearray()))
        if parts:
            parts[-1][1].extend(line)
    return parts


def rollout_files(home: str, content: bytes) -> dict[str, bytes]:
    parts = _parts(content)
    thread = as_string(parts[0][0].get("id")) if parts else ""
    if not thread.replace("-", "").isalnum():
        return {}
    files = {}
    for at, (header, written) in enumerate(parts):
        moment = moment_of(as_string(header.get("timestamp")))
        name = thread
        if at:  # a later file has an id of its own, by which the next names it
            following = as_object(parts[at + 1][0].get("history_base")) if at + 1 < len(parts) else {}
            own = as_string(following.get("thread_id"))
            if own == thread or not own.replace("-", "").isalnum():
                own = f"{int(time.time() * 1000) >> 16:08x}-ffff-7fff-bfff-{at:012x}"
            name += f"_{own}"
        place = time.strftime("%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S", time.localtime(moment)).split("/")
        files[f"{os.path.join(home, 'sessions', *place)}-{name}.jsonl"] = bytes(written)
    return files
