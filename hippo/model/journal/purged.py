"""Keeping a purged memory's words out of entries, which are made again from an archive that still holds them."""

from __future__ import annotations

from hippo.model.sessions.erasing import PURGED, SHORTEST, with_texts_changed
from hippo.runtime.lean import digest
from hippo.words.text import bare_words, sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.journal.records import Entry
    from hippo.model.sessions.records import Erased

_WORDS = 8  # of each sentence; an entry may hold only its start


def traces_of(text: str) -> list[Erased]:
    """Enough to know each sentence again, and not enough to read it. `length` counts words."""
    openings = [bare_words(sentence)[:_WORDS] for sentence in sentences(text)]
    return [
        {"length": len(words), "digest": digest(" ".join(words), 6)}
        for words in openings
        if len(" ".join(words)) >= SHORTEST
    ]


def blanked_text(text: str, traces: list[Erased]) -> str:
    """A sentence that holds purged words goes whole."""
    lengths = {trace["length"] for trace in traces}
    digests = {trace["digest"] for trace in traces}
    for sentence in sentences(text) if traces else ():
        words = bare_words(sentence)
        runs = (words[at : at + length] for length in lengths for at in range(len(words) - length + 1))
        if any(digest(" ".join(run), 6) in digests for run in runs):
            text = text.replace(sentence, PURGED)
    return text


def without_purged(entry: Entry, traces: list[Erased]) -> Entry:
    blanked: Entry = with_texts_changed(entry, lambda text: blanked_text(text, traces)) if traces else entry
    return blanked
