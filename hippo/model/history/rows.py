"""A turn as the index holds it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


class Row:
    """A turn in the index. `key` is the one that its reference shows."""

    def __init__(self, row: Sequence[Any]) -> None:
        self.n: int = row[0]
        self.key: int = row[1]
        self.session: str = row[2]
        self.transcript: str = row[3]
        self.kind: str = row[4]
        self.time: float = row[5]
        self.text: str = row[6]
        self.generation: int = row[7]
        self.start: int = row[8]
        self.end: int = row[9]
        self.branch: str = row[10]
        self.path: str = row[11]
        self.status: str = row[12]
        self.undone = bool(row[13])
        self.piece: int = row[14]  # its place among the pieces of a long turn
        self.scripted = bool(row[15])
