"""Keeping what the user has since rejected, superseded or purged out of entries, which the archive could bring back."""

from __future__ import annotations

from hippo.base.lean import digest, dumps
from hippo.journal import journal_table
from hippo.journal.journal_table import _PURGED, latest, purged_words, save
from hippo.memories.purges import PURGED, SHORTEST, with_texts_changed
from hippo.sessions.story import is_routine
from hippo.text import bare_words, is_negated, sentences
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.journal.records import Entry
    from hippo.memories.purges import Erased
    from hippo.store import Store
    from hippo.store.workspace import Workspace

_WORDS = 8  # of each sentence; an entry may hold only its start
_SHARED = 0.7  # of a retired sentence's terms, in a sentence that states it again
_MOST_RETIRED = 200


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


class Retired:
    def __init__(self, texts: list[str]) -> None:
        self._sentences = [(_telling(part), is_negated(part)) for text in texts for part in sentences(text)[:8]]

    def _is_stated_by(self, sentence: str) -> bool:
        held = _telling(sentence)
        for wanted, negated in self._sentences:
            is_covered = bool(wanted) and len(wanted & held) >= _SHARED * len(wanted)
            # A long sentence may hold a negation that is about something else.
            if is_covered and (negated == is_negated(sentence) or len(held) > 2 * len(wanted)):
                return True
        return False

    def taken_out_of(self, text: str) -> str:
        return " ".join(sentence for sentence in sentences(text) if not self._is_stated_by(sentence))


def _telling(text: str) -> set[str]:
    found = set(terms(text))
    return {term for term in found if not is_routine(term)} or found


def without_retired(entry: Entry, texts: list[str]) -> Entry:
    """A sentence that states a retired memory goes whole."""
    if not texts:
        return entry
    without = Retired(texts).taken_out_of
    kept = entry.copy()
    for name in ("goal", "asked", "answers", "outcome", "last_words"):
        kept[name] = without(entry[name])
    for field in ("said", "plan"):
        kept[field] = [text for text in map(without, entry[field]) if text]
    kept["open"] = [item for item in entry["open"] if without(item["text"]) == " ".join(sentences(item["text"]))]
    kept["closed"] = [item for item in entry["closed"] if without(item["text"])]
    kept["commits"] = [{"hash": made["hash"], "subject": without(made["subject"])} for made in entry["commits"]]
    return kept


def _retired(ws: Workspace) -> list[str]:
    return [text for store in ws.stores() for text in journal_table.retired_texts(store, _MOST_RETIRED)]


def as_it_stands(ws: Workspace, entry: Entry) -> Entry:
    """An entry never holds the words that were purged from its own store."""
    retired = _retired(ws)
    if retired:
        entry = without_retired(entry, retired)
    for store in ws.stores()[1:]:
        if traces := journal_table.purged_words(store):
            entry = without_purged(entry, traces)
    return entry


def what_stands(ws: Workspace, text: str) -> str:
    traces = [trace for store in ws.stores() for trace in journal_table.purged_words(store)]
    return blanked_text(Retired(_retired(ws)).taken_out_of(text), traces)


def erase_text(store: Store, text: str) -> None:
    """Take a purged memory's words out of the entries, and keep them out. Call it in a transaction."""
    from hippo.journal import likeness

    traces = traces_of(text)
    known = purged_words(store)
    store.set(_PURGED, dumps(known + [trace for trace in traces if trace not in known]))
    for entry in reversed(latest(store, -1) if traces else []):
        blanked = without_purged(entry, traces)
        if blanked != entry:
            save(store, blanked, likeness.of_entry(blanked))
