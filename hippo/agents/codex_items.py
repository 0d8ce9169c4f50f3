"""The fields of Codex's prompts and commands, which its reader and its hooks both need."""

from __future__ import annotations

import os

from hippo.agents.records import as_string, blocks_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents.records import Record

_EDITORS_PREAMBLES = ("# Context from my IDE setup", "# Files mentioned by the user")
_REQUESTS = ("## My request for Codex:", "## My request:")
_NOT_TYPED = (
    "# AGENTS.md instructions",
    "<skill>",
    "<image",
    "</image",
    "$hippo:",
    "<recommended_plugins>",
    "<codex_internal_context",
)


def users_words(text: str) -> str:
    """A user message without what an editor put before it; empty if it is Codex's own or calls hippo."""
    text = text.strip()
    if text.startswith(_EDITORS_PREAMBLES):
        text = next((text.rpartition(heading)[2].strip() for heading in _REQUESTS if heading in text), "")
    return "" if text.startswith(_NOT_TYPED) else text


def command_line(given: Record) -> str:
    line = given.get("cmd") or given.get("command")
    if not isinstance(line, list):
        return as_string(line)
    words = [as_string(word) for word in line]
    if len(words) >= 3 and words[-2] in ("-lc", "-c", "-Command") and all(word[:1] == "-" for word in words[1:-1]):
        return words[-1]
    return " ".join(words)


def folder_of(item: Record) -> str:
    """Where a command ran. Codex gives that as a file: URL."""
    url = as_string(item.get("cwd"))
    if not url.startswith("file://"):
        return url
    path = url.removeprefix("file://")
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    return path[1:] if path[2:3] == ":" else path  # /C:/work


def files_read(item: Record) -> list[str]:
    """The files that Codex understood a command to show, as `cat` and `sed -n` do."""
    reads = [as_string(part.get("path")) for part in blocks_in(item.get("parsed_cmd")) if part.get("type") == "read"]
    return [os.path.join(folder_of(item), path) for path in reads if path]
