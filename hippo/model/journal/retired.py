"""Keeping what the user has since rejected or superseded out of the earlier work that a session is given."""

from __future__ import annotations

from hippo.model.journal.subjects import is_routine
from hippo.words.terms import terms
from hippo.words.text import is_negated, sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.journal.records import Entry

_SHARED = 0.7  # of a retired sentence's terms, in a sentence that states it again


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
