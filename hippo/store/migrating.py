"""Bringing a database to today's format, or making a new one. A hook comes here only the first time."""

from __future__ import annotations

import os

from hippo.base import HippoError, is_busy
from hippo.base.disks import journal_mode
from hippo.base.lean import sqlite
from hippo.project import APPLICATION_ID, FOR_OLDER_RELEASES
from hippo.store.copies import keep_older_format
from hippo.store.schema import MIGRATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store import Store


def migrate(store: Store) -> None:
    check_known(store)
    if store.read_only:
        raise HippoError(f"{store.path} is of an older format.", "Run `hippo sleep` in that project.")
    if store.value("PRAGMA application_id") != APPLICATION_ID:
        store.db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    _set_journal_mode(store)
    with store.write():
        if store.value("SELECT count(*) FROM sqlite_master"):
            store.refresh()  # another process may have got here first
            check_known(store)
        found = store.meta.get("format", 0)
        if 0 < found < len(MIGRATIONS) and store.folder and store.scope != "backup" and _is_on_disk(store):
            keep_older_format(store.path, found)
        for migration in MIGRATIONS[found:]:
            for statement in migration:
                store.db.execute(statement)
        if not found:
            _describe_new_store(store)
        store.set("format", f"{len(MIGRATIONS)}{FOR_OLDER_RELEASES}")
        store.refresh()
    store.refresh()


def _is_on_disk(store: Store) -> bool:
    return bool(store.rows("PRAGMA database_list")[0][2])


def _describe_new_store(store: Store) -> None:
    from hippo.secrets import RULES_VERSION

    store.set("masked", RULES_VERSION)
    if store.project_id:
        store.set("id", store.project_id)
        store.set("lost", 1)  # until it is refilled


def _set_journal_mode(store: Store) -> None:
    if store.folder:
        store.value(f"PRAGMA main.journal_mode = {journal_mode(os.path.dirname(store.path))}")
    if store.has_sessions_file:
        store.value(f"PRAGMA private.journal_mode = {journal_mode(store.sessions_folder)}")


def suit_journal_to_disk(store: Store) -> None:
    """The store may have been moved to another kind of disk. While others have it open, that has to wait."""
    timeout = store.timeout
    store.wait_at_most(0)
    try:
        _set_journal_mode(store)
    except sqlite.OperationalError as error:
        if not is_busy(error):
            raise
    finally:
        store.wait_at_most(timeout)


def check_known(store: Store) -> None:
    found = store.meta.get("format", 0)
    if store.value("SELECT count(*) FROM sqlite_master") and store.value("PRAGMA application_id") != APPLICATION_ID:
        raise HippoError(f"{store.path} belongs to another program.", "Move it away, then run `hippo doctor`.")
    if not isinstance(found, int) or found > len(MIGRATIONS):
        raise HippoError(
            f"{store.path} was written by a newer hippo (format {found}; this one reads {len(MIGRATIONS)}).",
            "Update hippo, and restart the session. The store has not been touched.",
        )
