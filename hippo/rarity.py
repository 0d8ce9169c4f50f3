"""How rare a term is in general developer talk. A small store cannot tell by its own counts.

word_counts.txt has a line for each count: the count, then the terms that were in that many messages. The first line
holds the number of messages. It is searched as bytes, because parsing it would cost more than the whole search.
"""

from __future__ import annotations

import os
from math import log

_table = b""


def rarity(term: str) -> float:
    """The term's inverse document frequency: about 2 for "file", about 9 for a word never seen."""
    global _table
    if not _table:
        with open(os.path.join(os.path.dirname(__file__), "word_counts.txt"), "rb") as file:
            _table = file.read()
    at = _table.find(b" %s " % term.encode())
    start = _table.rfind(b"\n", 0, at) + 1
    seen = int(_table[start : _table.index(b" ", start)]) if at > 0 else 1
    return log(int(_table[: _table.index(b"\n")]) / seen)
