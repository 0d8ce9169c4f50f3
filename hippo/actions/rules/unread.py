"""The user's past messages as a reader gets them, on a catch-up page or from `reflect`."""

from __future__ import annotations

from hippo.actions.past.hits import ref_of
from hippo.model.journal.purged import blanked_text, traces_of
from hippo.model.rules.messages import abridged
from hippo.model.sessions.erasing import PURGED
from hippo.model.sessions.turn import ANSWER, COMMAND, EDIT, REPLY, USERS_WORDS
from hippo.secrets import MASK
from hippo.store import journal, memories
from hippo.words.pastes import GAP, own_words
from hippo.words.text import clip, one_line, sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.workspace import Workspace
    from hippo.model.history.rows import Row
    from hippo.store.history import History

_STANDS_ALONE = 110  # a message of this many characters needs no word on what the agent had just done
_AFTER = 80


class Reader:
    """It leaves out what the user has had hippo forget."""

    def __init__(self, ws: Workspace, index: History) -> None:
        self._index = index
        self._traces = [trace for store in ws.stores() for trace in journal.purged_words(store)]
        self._unwanted_refs: set[str] = set()
        for store in ws.stores():
            for memory in memories.turned_down(store):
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
