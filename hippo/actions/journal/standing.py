"""Taking out of earlier words what the user has since rejected, superseded or purged."""

from __future__ import annotations

from hippo.store import journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.workspace import Workspace
    from hippo.model.journal.records import Entry

_MOST_RETIRED = 200


def _retired(ws: Workspace) -> list[str]:
    return [text for store in ws.stores() for text in journal.retired_texts(store, _MOST_RETIRED)]


def as_it_stands(ws: Workspace, entry: Entry) -> Entry:
    """An entry never holds the words that were purged from its own store."""
    retired = _retired(ws)
    if retired:
        from hippo.model.journal.retired import without_retired

        entry = without_retired(entry, retired)
    for store in ws.stores()[1:]:
        if traces := journal.purged_words(store):
            from hippo.model.journal.purged import without_purged

            entry = without_purged(entry, traces)
    return entry


def what_stands(ws: Workspace, text: str) -> str:
    from hippo.model.journal.purged import blanked_text
    from hippo.model.journal.retired import Retired

    traces = [trace for store in ws.stores() for trace in journal.purged_words(store)]
    return blanked_text(Retired(_retired(ws)).taken_out_of(text), traces)
