"""How rare a term is in general developer talk. A small store cannot tell by its own counts.

word_counts.txt has a line for each rarity: minus the logarithm of the share of messages that hold a term, then the
terms. It is searched as bytes, because parsing it would cost more than the whole search.
"""

from __future__ import annotations

import os

UNSEEN = 9.0
_table = b""


def rarity(term: str) -> float:
    """The term's inverse document frequency: about 2 for "file", and `UNSEEN` for a word that is not listed."""
    global _table
    if not _table:
        with open(os.path.join(os.path.dirname(__file__), "word_counts.txt"), "rb") as file:
            _table = file.read()
    at = _table.find(b" %s " % term.encode())
    start = _table.rfind(b"\n", 0, at) + 1
    return float(_table[start : start + 3]) if at > 0 else UNSEEN
