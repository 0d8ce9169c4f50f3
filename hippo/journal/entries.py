"""Making entries from the ledgers that hooks and the worker keep. It needs no package."""

from __future__ import annotations

from hippo.journal import journal_table, likeness
from hippo.journal.entry import entry_of
from hippo.journal.retired import without_purged
from hippo.sessions import ledger_table
from hippo.sessions.ledger import empty
from hippo.sessions.working import without_undone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hippo.journal.records import Entry
    from hippo.sessions.records import Ledger
    from hippo.store import Store

_AT_ONCE = 20  # entries in a transaction, which is as long as a hook will wait


def made_from(
    store: Store, session: str, ledger: Ledger | None, subagents: Sequence[Ledger] | None = None
) -> Entry | None:
    """The entry of this ledger and the session's working memory. The subagents' ledgers are the store's by default."""
    ledger = ledger or empty()
    if subagents is None:
        names = [] if ledger["floor"] else journal_table.subagent_ledgers(store, session)
        subagents = [found for name in names if (found := ledger_table.ledger(store, name))]
    working = ledger_table.working(store, session)
    entry = entry_of(session, ledger, subagents, without_undone(working, ledger["undone"]) if working else None)
    return without_purged(entry, journal_table.purged_words(store)) if entry else None


def keep(store: Store, session: str, entry: Entry | None) -> None:
    """Call it in a transaction."""
    if entry:
        journal_table.save(store, entry, likeness.of_entry(entry))
    else:
        journal_table.delete(store, session)


def from_ledgers(store: Store) -> None:
    stale = journal_table.stale_sessions(store)
    for start in range(0, len(stale), _AT_ONCE):
        with store.write():
            for session in stale[start : start + _AT_ONCE]:
                ledger = ledger_table.ledger(store, session)
                if ledger or not journal_table.get(store, session):  # an entry outlives its ledger
                    keep(store, session, made_from(store, session, ledger))
                journal_table.mark_fresh(store, session)
