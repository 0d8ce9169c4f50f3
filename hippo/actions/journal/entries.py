"""Making entries from the ledgers that hooks and the worker keep. It needs no package."""

from __future__ import annotations

from hippo.model.journal import likeness
from hippo.model.journal.entry import entry_of
from hippo.model.journal.purged import without_purged
from hippo.model.sessions.ledger import empty
from hippo.model.sessions.working import without_undone
from hippo.store import journal, sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hippo.model.journal.records import Entry
    from hippo.model.sessions.records import Ledger
    from hippo.store.database import Store

_AT_ONCE = 20  # entries in a transaction, which is as long as a hook will wait


def made_from(
    store: Store, session: str, ledger: Ledger | None, subagents: Sequence[Ledger] | None = None
) -> Entry | None:
    """The entry of this ledger and the session's working memory. The subagents' ledgers are the store's by default."""
    ledger = ledger or empty()
    if subagents is None:
        names = [] if ledger["floor"] else journal.subagent_ledgers(store, session)
        subagents = [found for name in names if (found := sessions.ledger(store, name))]
    working = sessions.working(store, session)
    entry = entry_of(session, ledger, subagents, without_undone(working, ledger["undone"]) if working else None)
    return without_purged(entry, journal.purged_words(store)) if entry else None


def keep(store: Store, session: str, entry: Entry | None) -> None:
    """Call it in a transaction."""
    if entry:
        journal.save(store, entry, likeness.of_entry(entry))
    else:
        journal.delete(store, session)


def from_ledgers(store: Store) -> None:
    stale = journal.stale_sessions(store)
    for start in range(0, len(stale), _AT_ONCE):
        with store.write():
            for session in stale[start : start + _AT_ONCE]:
                ledger = sessions.ledger(store, session)
                if ledger or not journal.get(store, session):  # an entry outlives its ledger
                    keep(store, session, made_from(store, session, ledger))
                journal.mark_fresh(store, session)
