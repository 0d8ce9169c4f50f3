"""The user's past messages as a reader gets them, on a catch-up page or from `reflect`."""

from __future__ import annotations

from hippo.agents.turn import ANSWER, COMMAND, EDIT, REPLY, USERS_WORDS
from hippo.agents.typed import GAP, own_words
from hippo.history.hits import ref_of
from hippo.journal import journal_table
from hippo.journal.retired import blanked_text, traces_of
from hippo.memories import memory_table
from hippo.memories.purges import PURGED
from hippo.secrets import MASK
from hippo.text import clip, one_line, sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.history.history_db import History
    from hippo.history.rows import Row
    from hippo.store.workspace import Workspace

_LONGEST_RUN = 2  # lines of code or log that may as well have been typed
_STANDS_ALONE = 110  # a message of this many characters needs no word on what the agent had just done
_AFTER = 80


def _looks_typed(line: str) -> bool:
    """By its shape, in any language: code, logs and tables are mostly not letters, or are set in from the margin."""
    text = line.strip()
    if text.startswith(("|", "│", "⎿", "⏺", "$ ", "//", "@@", "{", "}", "<")) or text.endswith(("{", "}", ");", "[")):
        return False
    if line.startswith(("    ", "\t")) and not text.startswith(("- ", "* ")):
        return False
    words = [word.strip("\"'`*.,;:!?()").replace("'", "") for word in text.split()]
    return 2 * sum(word.isalpha() or not word.isascii() for word in words) >= len(words)


def abridged(text: str, length: int) -> str:
    """One line of about `length` characters at most, without what was pasted. A long one loses its middle."""
    kept: list[str] = []
    run: list[str] = []
    for line in [*own_words(text).split("\n"), ""]:
        if line and not _looks_typed(line):
            run.append(line)
            continue
        kept += [*run, line] if len(run) <= _LONGEST_RUN else [GAP, line]
        run = []
    whole = one_line(" ".join(kept))
    while f"{GAP} {GAP}" in whole:
        whole = whole.replace(f"{GAP} {GAP}", GAP)
    if len(whole) <= length:
        return whole
    start = whole[: length * 3 // 5].rsplit(" ", 1)[0]
    end = whole[-length * 2 // 5 :].split(" ", 1)[-1]
    return f"{start} {GAP} {end}"


class Reader:
    """It leaves out what the user has had hippo forget."""

    def __init__(self, ws: Workspace, index: History) -> None:
        self._index = index
        self._traces = [trace for store in ws.stores() for trace in journal_table.purged_words(store)]
        self._unwanted_refs: set[str] = set()
        for store in ws.stores():
            for memory in memory_table.turned_down(store):
                self._traces += traces_of(memory.text)
                self._unwanted_refs.update(memory.origin.refs)
        self._masked_from: dict[str, int] = {}

    def messages(self, transcript: int) -> list[Row]:
        rows = self._index.persons_messages(transcript)
        for row in rows:
            if MASK in row.text:  # the agent may repeat private words, and its own are not masked
                self._masked_from.setdefault(row.session, row.n)
        return rows

    def is_unwanted(self, row: Row) -> bool:
        return ref_of(row.session, row.key) in self._unwanted_refs

    def text_of(self, row: Row, length: int) -> str:
        """Empty if none of it is left."""
        text = abridged(self._without_forgotten(row.text), length)
        return text if text.replace(PURGED, "").replace(MASK, "").replace(GAP, "").strip() else ""

    def _without_forgotten(self, text: str) -> str:
        plain = "\n".join(map(one_line, text.splitlines()))
        blanked = blanked_text(plain, self._traces)
        return text if blanked == plain else blanked

    def after(self, row: Row) -> str:
        """What the agent had just said or done; empty where the message needs none."""
        if row.kind == ANSWER or len(row.text) >= _STANDS_ALONE or row.n > self._masked_from.get(row.session, row.n):
            return ""
        before = self._index.beside(row, 1)[0]
        if before.kind in USERS_WORDS:
            return ""
        text = self._without_forgotten(before.text[-2000:] if before.kind == REPLY else before.text)
        if before.kind == REPLY:
            text = "".join(sentences(own_words(text).replace(GAP, ""))[-1:])
        elif before.kind == COMMAND:
            text = text.partition("\n→ ")[0]
        elif before.kind == EDIT:
            text = f"edited {before.path}"
        return clip(text, _AFTER)
