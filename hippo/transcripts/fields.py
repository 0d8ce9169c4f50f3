"""Taking fields out of a record whose shape nobody has promised."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Record = dict[str, Any]  # JSON as another program wrote it


def as_string(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_object(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def blocks_in(content: object) -> list[Record]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def text_in(content: object) -> str:
    return "\n".join(as_string(block.get("text")) for block in blocks_in(content) if block.get("type") == "text")
