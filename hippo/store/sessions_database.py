"""sessions.db, in the user's own folders: the tables of a project's store that are made of conversations.

It is attached to the store's connection as `private`, so queries name its tables like any other. The usual opening is
in `database`. This module is for the rest: the first one, a moved project, damage, and a home that cannot be written.
"""

from __future__ import annotations

import os

from hippo.base import Unwritable
from hippo.base.disks import journal_mode
from hippo.base.files import file_uri, remove, size_of, write_bytes
from hippo.base.lean import sqlite
from hippo.project import DATABASE, OWNER, SESSIONS_DATABASE, listed_root, root_of
from hippo.store import damage, write_log
from hippo.store.damage import is_damage, keep_damaged
from hippo.store.schema import JOURNAL_TABLES, MIGRATIONS, RECORD_TABLES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store import Store


_TABLES = (*RECORD_TABLES, *JOURNAL_TABLES)
_INDEX = "history.db"


def attach(store: Store) -> None:
    """Raises Busy, or SQLite's own error for that, if it has to be tried again."""
    if not (store.read_only or store.unwritable):
        try:
            _attach_to_write(store)
            return
        except (OSError, Unwritable, sqlite.OperationalError) as error:
            if isinstance(error, sqlite.OperationalError) and not damage.is_write_failure(error):
                raise
    _attach_to_read(store)


def _attach_to_write(store: Store) -> None:
    store.detach()
    with store.write():
        store.refresh()
        _claim_folder(store)
        if not store.meta.get("apart"):
            _move_files_out(store)
        if size_of(store.sessions_path) <= 0:
            _create(store)
    try:
        store.attach(store.sessions_path)
    except sqlite.DatabaseError as error:
        if not is_damage(error):
            raise
        keep_damaged(store.sessions_path)
        _attach_to_write(store)
        return
    if not store.meta.get("apart"):
        _move_tables_out(store)
    if store.meta.get("waiting"):
        write_log.take_waiting(store)


def _attach_to_read(store: Store) -> None:
    store.detach()
    is_apart = store.meta.get("apart")
    is_ours = size_of(store.sessions_path) > 0 and store.meta.get("id") in _owner(store.sessions_folder)[0]
    if store.read_only and is_apart and is_ours:
        try:
            store.attach(file_uri(store.sessions_path, "mode=ro"))
            return
        except sqlite.DatabaseError as error:
            if not (is_damage(error) or damage.is_write_failure(error)):
                raise
            store.detach()
    if not is_apart and (store.read_only or store.unwritable or not store.meta.get("fresh")):
        return  # hippo.db still has the tables of an older format
    store.attach(":memory:")
    _create_tables(store.db, "private")
    if is_ours:
        source = damage.connect(store.sessions_path)
        try:
            _copy_rows(source, store.db, "private", _TABLES)
        except sqlite.DatabaseError:  # it is read without a lock, while another process may write
            pass
        finally:
            source.close()
    if not is_apart:
        _drop_tables(store)
    write_log.replay_waiting(store)
    store.writes_wait = True


def _owner(folder: str) -> tuple[list[str], str]:
    """The ids of the project whose sessions a folder holds, and its root. It has two ids while one gives way."""
    try:
        with open(os.path.join(folder, OWNER), "rb") as file:
            ids, _, root = os.fsdecode(file.read()).partition("\n")
    except OSError:
        return [], ""
    return ids.split(), root


def _set_owner(store: Store, *ids: str) -> None:
    write_bytes(os.path.join(store.sessions_folder, OWNER), os.fsencode(f"{' '.join(ids)}\n{root_of(store.folder)}"))


def _left_behind(store: Store, project_id: str) -> list[str]:
    """The folders of this project that are filed under a path where it no longer is."""
    parent = os.path.dirname(store.sessions_folder)
    found = []
    for name in sorted(os.listdir(parent)):
        folder = os.path.join(parent, name)
        ids, root = _owner(folder)
        if project_id in ids and folder != store.sessions_folder:
            from hippo.project.recognition import id_at

            if root == root_of(store.folder) or id_at(root) not in ids:  # or else this project is a copy
                found.append(folder)
    return found


def _claim_folder(store: Store) -> None:
    """A folder is named after a path, so it follows a project that has moved, and gives way to a new one."""
    folder = store.sessions_folder
    project_id = str(store.meta.get("id"))
    owners = _owner(folder)[0]
    os.makedirs(os.path.dirname(os.path.dirname(folder)), 0o700, exist_ok=True)
    os.makedirs(os.path.dirname(folder), 0o700, exist_ok=True)
    if project_id not in owners:
        if owners:
            os.rename(folder, f"{folder}-{os.urandom(4).hex()}")
        if not os.path.exists(folder) and (earlier := _left_behind(store, project_id)):
            os.rename(earlier[0], folder)
        elif store.meta.get("root") not in (None, root_of(store.folder)) and not listed_root(project_id):
            # It was made somewhere else, as in a ZIP of somebody's folder.
            store.db.execute("UPDATE memories SET from_repository = 1, own_version = ''")
            store.set("shown_from_repository", None)
        os.makedirs(folder, 0o700, exist_ok=True)
    _set_owner(store, project_id)


def change_id(store: Store, project_id: str) -> None:
    """Give the store the id of the project that it has turned out to be, with the sessions that this had before."""
    with store.write():
        if store.has_sessions_file:
            _set_owner(store, str(store.meta.get("id")), project_id)
        store.set("id", project_id)
    if not store.has_sessions_file:
        return
    _set_owner(store, project_id)
    for folder in _left_behind(store, project_id):
        import shutil

        if size_of(path := os.path.join(folder, SESSIONS_DATABASE)) > 0:
            earlier = sqlite.connect(path)
            try:
                with store.write():
                    _copy_rows(earlier, store.db, "private", RECORD_TABLES)
            except sqlite.DatabaseError as error:
                if not is_damage(error):
                    raise
            finally:
                earlier.close()
        shutil.rmtree(folder, ignore_errors=True)


def _create_tables(db: sqlite.Connection, schema: str) -> None:
    """As the migrations make them in a database that has everything."""
    whole = sqlite.connect(":memory:")
    for migration in MIGRATIONS:
        for statement in migration:
            whole.execute(statement)
    made = whole.execute("SELECT upper(type), tbl_name, sql FROM sqlite_master WHERE sql IS NOT NULL").fetchall()
    whole.close()
    for kind, table, sql in made:
        if table in _TABLES:
            db.execute(sql.replace(f"CREATE {kind} ", f"CREATE {kind} {schema}.", 1))


def _create(store: Store) -> None:
    draft = f"{store.sessions_path}.tmp"
    for path in (draft, f"{store.sessions_path}-wal", f"{store.sessions_path}-shm"):
        remove(path)
    os.close(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600))
    db = sqlite.connect(draft, isolation_level=None)
    try:
        db.execute("PRAGMA synchronous = OFF")
        db.execute("PRAGMA journal_mode = OFF")
        _create_tables(db, "main")
        db.execute(f"PRAGMA journal_mode = {journal_mode(store.sessions_folder)}")
    finally:
        db.close()
    os.replace(draft, store.sessions_path)
    if store.meta.get("apart"):  # there was one before, so the worker fills it from the backup
        store.set("fresh", 1)
        store.set("backed_up", None)


def _copy_rows(source: sqlite.Connection, target: sqlite.Connection, schema: str, tables: tuple[str, ...]) -> None:
    for table in tables:
        rows = source.execute(f"SELECT * FROM {table}")
        marks = ",".join("?" * len(rows.description))
        target.executemany(f"INSERT OR IGNORE INTO {schema}.{table} VALUES ({marks})", rows)


def _move_files_out(store: Store) -> None:
    """The index, the copy of an older format and damaged databases all hold conversations."""
    beside = os.path.dirname(store.path)
    for name in os.listdir(beside):
        path = os.path.join(beside, name)
        if name.startswith((_INDEX, f"{DATABASE}.damaged-")):
            target = os.path.join(store.sessions_folder, name)
        elif name.startswith(f"{DATABASE}.format-") and not name.endswith(".tmp"):
            os.makedirs(os.path.join(store.sessions_folder, "backups"), 0o700, exist_ok=True)
            target = os.path.join(store.sessions_folder, "backups", f"{name[len(DATABASE) + 1 :]}.db")
        else:
            continue
        if os.path.isfile(path) and not os.path.islink(path):
            import shutil

            shutil.move(path, target)


def _move_tables_out(store: Store) -> None:
    """A commit to two files may reach only one, so the rows are copied in one transaction and dropped in the next."""
    with store.write():
        store.refresh()
        if store.meta.get("apart"):
            return
        has_journal = store.value("SELECT 1 FROM private.journal")  # whose numbers would clash
        for table in RECORD_TABLES if has_journal else _TABLES:
            if table == "journal_stale":  # a trigger has just filled it
                store.db.execute("DELETE FROM private.journal_stale")
            store.db.execute(f"INSERT OR IGNORE INTO private.{table} SELECT * FROM main.{table}")
    _drop_tables(store)
    if not store.meta.get("fresh"):
        store.db.execute("VACUUM main")  # rows that were deleted long ago linger in its pages
        store.rows("PRAGMA wal_checkpoint(TRUNCATE)")


def _drop_tables(store: Store) -> None:
    store.db.execute("PRAGMA main.secure_delete = ON")
    with store.write():
        for table in _TABLES:
            store.db.execute(f"DROP TABLE IF EXISTS main.{table}")
        store.set("apart", 1)


def copy_whole(store: Store, target: sqlite.Connection) -> None:
    """Put both of a store's databases into one, without the journal, which is made again."""
    store.db.backup(target)
    if store.meta.get("apart"):
        target.execute("BEGIN")
        _create_tables(target, "main")
        _copy_rows(store.db, target, "main", RECORD_TABLES)
        target.execute("DELETE FROM meta WHERE key = 'apart'")
        target.execute("COMMIT")
