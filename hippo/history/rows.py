"""A turn as the index holds it. Its row number also carries what ranking must know of it.

From the top: its transcript, its place there, its role, and the logarithm of its length. The full-text index hands
back row numbers alone, so thousands of matches are scored, grouped and set beside their neighbours with no row read.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

ROLES = ("user", "assistant", "tool", "assistant")
USER, ASSISTANT, TOOL, NARRATION = range(4)  # the last is the agent saying what it is about to do
TRAIT_BITS = 6
PLACE_BITS = 24
TRANSCRIPT_SHIFT = TRAIT_BITS + PLACE_BITS
SCATTER = 1 << 16
MOST_TURNS = (1 << PLACE_BITS) - SCATTER  # of one transcript
TRAITS = (1 << TRAIT_BITS) - 1
KEY_DIGITS = 15  # of a turn's key, in hexadecimal: a digest of its record's id and its text
REPEATED = "²"  # a term with this after it is indexed for a turn that has the term more than once


def role_of(row: int) -> int:
    return row >> 4 & 3


def length_of(row: int) -> float:
    return float(2 ** ((row & 15) / 1.5))


def rows_of(transcript: int) -> tuple[int, int]:
    """The first and last numbers that a transcript's turns can have."""
    return transcript << TRANSCRIPT_SHIFT, (transcript + 1 << TRANSCRIPT_SHIFT) - 1


def is_reference(text: str) -> bool:
    session, _, digits = text.rpartition(":")
    is_key = REF_DIGITS <= len(digits) <= KEY_DIGITS and not digits.strip("0123456789abcdef")
    return is_key and session.replace("-", "").replace("_", "").isalnum()


REF_DIGITS = 7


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
