"""Opening the databases, their schema, and the records that every feature shares: sessions and events.

This file opens a store, runs its transactions, and sets a damaged one aside.
"""

from __future__ import annotations

import os
import time

from hippo.base import Busy, HippoError, Unwritable, is_busy
from hippo.base.files import file_uri, own_folder, size_of, write_text
from hippo.base.lean import sqlite
from hippo.project import DATABASE, FOR_OLDER_RELEASES, OWNER, SESSIONS_DATABASE, database_folder, sessions_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hippo.project import Project

CLOSED_IGNORE = "# Nothing here is committed until `hippo init` opens memories/.\n*\n"
FORMAT = 3  # how many migrations `schema` has, which a hook need not load
_MEMORY_TABLES = ("memories", "links")  # of those that `note_change` is told of, the ones in hippo.db
_LONGEST_CREATION = 3  # seconds


def _write_failure(error: object) -> Unwritable | None:
    """The error in the user's terms, if it means that the disk is full or read-only."""
    if not isinstance(error, sqlite.OperationalError):
        return None
    from hippo.store import damage

    return damage.in_users_terms(error) if damage.is_write_failure(error) else None


def _inode_of(path: str) -> int:
    try:
        return os.stat(path).st_ino
    except OSError:
        return -1


class AnotherStore(HippoError):
    """The database is not the one that the project had. It has not been changed."""


class Store:
    """One hippo.db and its folder. With no folder it lives in memory, as a project that has no store yet.

    A new database gets `project_id`, if that is given, and one that has another id raises AnotherStore.
    """

    project: Project | None = None  # the checkout that reads it, against which a memory's branch and files are judged

    def __init__(
        self,
        folder: str,
        scope: str = "project",
        timeout: float = 30.0,
        read_only: bool = False,
        name: str = DATABASE,
        project_id: str = "",
    ) -> None:
        self.folder = folder
        self.scope = scope
        self.timeout = timeout  # seconds to wait for another writer
        self.read_only = read_only
        self.path = ":memory:"
        self.sessions_folder = ""  # a project's store has a second database there
        if folder and scope in ("global", "backup"):
            self.path = os.path.join(folder, name)
        elif folder:
            self.path = os.path.join(database_folder(folder), name)
            self.sessions_folder = sessions_folder(folder)
        self.sessions_path = os.path.join(self.sessions_folder, SESSIONS_DATABASE)
        self.writes_wait = False  # that one cannot be written, so a copy in memory stands in for it
        self.meta: dict[str, Any] = {}
        self.unwritable: Unwritable | None = None  # why every write fails, if the store could be opened only to read
        self.write_log = ""  # the file of `write_log`, if the store has one
        self.changed: dict[tuple[str, tuple[str | float, ...]], None] = {}  # the table and key of each row to log there
        self.project_id = project_id
        self._inode = 0
        self._sessions_inode = 0
        if folder and not read_only and name == DATABASE:
            self._lay_out()
        self._connect()
        try:
            self._open_in_turn()
        except (sqlite.DatabaseError, Unwritable) as error:
            from hippo.store.damage import is_damage

            self.db.close()
            failure = error if isinstance(error, Unwritable) else _write_failure(error)
            if failure and size_of(self.path) > 0 and name == DATABASE:
                self._open_only_to_read(failure)
            elif failure and name == DATABASE:
                raise failure from None
            elif is_damage(error) and name == DATABASE and not read_only:
                self.set_aside()
            else:
                raise
        except HippoError:
            self.db.close()
            raise

    def _open_only_to_read(self, failure: Unwritable) -> None:
        from hippo.store import damage

        self.db = damage.connect(self.path)
        self.refresh()
        if self.meta.get("format") != FORMAT:  # it is migrated in memory
            on_disk = self.db
            self.db = sqlite.connect(":memory:", isolation_level=None)
            on_disk.backup(self.db)
            on_disk.close()
        self._read_format()
        self.unwritable = failure
        self._open_sessions()

    def _lay_out(self) -> None:
        parent, name = os.path.split(self.folder)
        guarded = [self.path]
        if self.scope != "global":
            guarded.append(self.folder)
            if name == "next":
                guarded.append(parent)
        for path in guarded:
            if os.path.islink(path):
                raise HippoError(f"{path} is a symbolic link, and hippo does not write through one.", "Remove it.")
        if size_of(self.path) <= 0:
            if self.scope != "global" and not os.path.isdir(parent) and name != "home-project":
                raise HippoError(f"The project folder {parent} is gone.", "Run hippo in a folder that exists.")
            os.makedirs(self.folder, 0o700, exist_ok=True)
            self._keep_out_of_git()
            own_folder(os.path.join(self.folder, "local"))
            try:
                os.close(os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
            except FileExistsError:
                pass
        try:
            self._keep_out_of_git()  # a checkout from before `hippo init` takes the committed file away
        except OSError:
            pass

    def _keep_out_of_git(self) -> None:
        if not os.path.lexists(ignore := os.path.join(self.folder, ".gitignore")):
            from hippo.project.git_guard import is_left_out_by_sparse_checkout

            if not is_left_out_by_sparse_checkout(self.folder):  # or else this would change a tracked file
                write_text(ignore, CLOSED_IGNORE, 0o644)

    def _connect(self) -> None:
        target = file_uri(self.path, "mode=ro") if self.read_only else self.path
        self._inode = os.stat(self.path).st_ino if self.folder else 0
        self.db = sqlite.connect(target, timeout=self.timeout, isolation_level=None, uri=self.read_only)

    def _open_in_turn(self) -> None:
        """While another process creates or migrates the store, there is nothing to answer from, so even a hook waits.

        SQLite's own timeout is not enough: it does not apply to a change of the journal mode.
        """
        deadline = time.monotonic() + max(self.timeout, _LONGEST_CREATION)
        while True:
            try:
                self._read_format()
                self._open_sessions()
                return
            except (Busy, sqlite.OperationalError) as error:
                if isinstance(error, Unwritable) or not (isinstance(error, Busy) or is_busy(error)):
                    raise
                if time.monotonic() > deadline:
                    self.db.close()
                    raise Busy(f"Another process is holding {self.path}.", "Try again.") from None
                time.sleep(0.01)

    def _open_sessions(self) -> None:
        if not self.sessions_folder:
            return
        if self._sessions_are_ready():
            try:
                self.attach(self.sessions_path)
                return
            except sqlite.DatabaseError:
                pass
        from hippo.store import sessions_database

        sessions_database.attach(self)

    def _sessions_are_ready(self) -> bool:
        if self.read_only or self.unwritable or not self.meta.get("apart") or self.meta.get("waiting"):
            return False
        try:
            with open(os.path.join(self.sessions_folder, OWNER), "r+b", 0) as file:  # which a sandbox refuses
                ids = file.read().partition(b"\n")[0].split()
        except OSError:
            return False
        return str(self.meta.get("id")).encode() in ids and size_of(self.sessions_path) > 0

    def attach(self, path: str) -> None:
        self.db.execute("ATTACH ? AS private", (path,))
        self.db.execute("PRAGMA private.synchronous = NORMAL")
        self._sessions_inode = max(0, _inode_of(path))

    def detach(self) -> None:
        if "private" in self.schemas():
            self.db.execute("DETACH private")
        self._sessions_inode = 0

    def schemas(self) -> list[str]:
        """The names that SQL has for its databases."""
        return [name for _, name, _ in self.rows("PRAGMA database_list") if name != "temp"]

    @property
    def has_sessions_file(self) -> bool:
        return bool(self._sessions_inode)

    def _read_format(self) -> None:
        self.db.execute("PRAGMA synchronous = NORMAL")
        try:
            self.refresh()
        except sqlite.OperationalError as error:
            if "no such table" not in str(error):
                raise
        is_new = not self.meta and not self.value("SELECT count(*) FROM sqlite_master")
        if self.project_id and not is_new and self.meta.get("id") != self.project_id:
            raise AnotherStore(f"{self.path} is not the database that this project had.")
        if self.meta.get("format") != FORMAT:
            from hippo.store.migrating import migrate

            migrate(self)

    def set_aside(self, schemas: Sequence[str] = ("main",)) -> None:
        """Keep each damaged database under another name and start a fresh one, which the next sleep fills again."""
        from hippo.store.damage import keep_damaged

        self.db.close()
        if "private" in schemas and _inode_of(self.sessions_path) == self._sessions_inode:
            keep_damaged(self.sessions_path)
        if "main" in schemas and _inode_of(self.path) == self._inode:  # or another process already has
            keep_damaged(self.path)
        self.project_id = str(self.meta.get("id", self.project_id))
        self._sessions_inode = 0
        self.meta = {}
        self._lay_out()
        self._connect()
        self._open_in_turn()

    @property
    def replaced(self) -> bool:
        """Has the file been deleted or set aside since it was opened? One that could not be written may be by now."""
        if self.unwritable or self.writes_wait:
            return True
        if self.has_sessions_file and _inode_of(self.sessions_path) != self._sessions_inode:
            return True
        return bool(self.folder) and _inode_of(self.path) != self._inode

    def rows(self, sql: str, given: Sequence[Any] = ()) -> list[Any]:
        return self.db.execute(sql, given).fetchall()

    def value(self, sql: str, given: Sequence[Any] = ()) -> Any:
        found = self.rows(sql, given)
        return found[0][0] if found else None

    def refresh(self) -> None:
        self.meta = dict(self.rows("SELECT key, value FROM meta"))
        number = str(self.meta.get("format")).removesuffix(FOR_OLDER_RELEASES)
        if number.isdecimal():
            self.meta["format"] = int(number)

    def revisit(self) -> None:
        """For a process that keeps the store open: a newer hippo may have migrated it meanwhile."""
        self.refresh()
        if self.meta.get("format") != FORMAT:
            from hippo.store.migrating import check_known

            check_known(self)

    def set(self, key: str, value: str | float | None) -> None:
        """Set a row of `meta`; None removes it."""
        if value is None:
            self.db.execute("DELETE FROM meta WHERE key = ?", (key,))
            self.meta.pop(key, None)
        else:
            self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))
            self.meta[key] = value

    def tell_user(self, line: str) -> None:
        """Leave a line for the next session's start or prompt."""
        self.refresh()
        earlier = str(self.meta.get("news", "")).splitlines()
        self.set("news", "\n".join(dict.fromkeys([*earlier[-9:], f"hippo: {line}"])))

    @property
    def day(self) -> int:
        """How many days have had a prompt: the clock by which memories age."""
        return int(self.meta.get("day", 0))

    def wait_at_most(self, seconds: float) -> None:
        self.timeout = seconds
        self.db.execute(f"PRAGMA busy_timeout = {int(1000 * seconds)}")

    def note_change(self, table: str, *key: str | float) -> None:
        """The rows with this key must not be lost. Where they could be, the transaction logs them: see `write_log`."""
        is_at_risk = bool(self.write_log) if table in _MEMORY_TABLES else self.writes_wait
        if is_at_risk:
            self.changed[table, key] = None

    def write(self) -> Transaction:
        """`with store.write():` holds the write lock and commits at its end. Inside another, it joins that one."""
        return Transaction(self)

    def leave_open(self, largest_log: int) -> None:
        """For a process that exits without closing, to spare the checkpoint's disk syncs.

        The next process then has to read the whole write-ahead log, so it is emptied once it has so many bytes.
        """
        for schema, path in (("main", self.path), ("private", self.sessions_path)):
            if size_of(path + "-wal") > largest_log and not self.unwritable and schema in self.schemas():
                self.wait_at_most(0)
                self.rows(f"PRAGMA {schema}.wal_checkpoint(TRUNCATE)")
                self._start_log(schema)

    def _start_log(self, schema: str) -> None:
        """The first write to an empty log syncs the disk. Making one now spares the next hook that."""
        try:
            self.db.execute(f"PRAGMA {schema}.application_id = {self.value(f'PRAGMA {schema}.application_id')}")
        except sqlite.OperationalError:  # another process is writing, which does as well
            pass

    def close(self) -> None:
        self.db.close()


class Transaction:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._outermost = False

    def __enter__(self) -> None:
        store = self._store
        if store.unwritable:
            raise store.unwritable
        self._outermost = not store.db.in_transaction
        if self._outermost:
            try:
                # A statement is cached by its text, and locks only the databases that were attached when it was new.
                store.db.execute("BEGIN IMMEDIATE TRANSACTION" if store.has_sessions_file else "BEGIN IMMEDIATE")
            except sqlite.OperationalError as error:
                self._raise_in_users_terms(error)
                raise

    def __exit__(self, _: object, failure: object, __: object) -> None:
        store = self._store
        if not self._outermost:
            return
        try:
            if store.db.in_transaction and not failure:
                if store.changed:
                    from hippo.store import write_log

                    write_log.append(store)
                store.db.execute("COMMIT")
        except sqlite.OperationalError as error:
            self._raise_in_users_terms(error)
            raise
        finally:
            store.changed.clear()
            if store.db.in_transaction:
                store.db.execute("ROLLBACK")
        self._raise_in_users_terms(failure)

    def _raise_in_users_terms(self, error: object) -> None:
        """Returns if the error is of no kind that is expected."""
        if isinstance(error, sqlite.OperationalError) and is_busy(error):
            raise Busy(f"Another process is writing to {self._store.path}.", "Try again.") from None
        if failure := _write_failure(error):
            raise failure from None
