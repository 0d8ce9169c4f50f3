"""Opening a store: creating and migrating it, transactions, and setting a damaged one aside."""

from __future__ import annotations

import os
import time

from hippo.errors import Busy, HippoError
from hippo.files import own_folder, size_of, write_text
from hippo.project import APPLICATION_ID, DATABASE
from hippo.runtime.lean import sqlite
from hippo.store.schema import MIGRATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hippo.project import Project

CLOSED_IGNORE = "# Nothing here is committed until `hippo init` opens memories/.\n*\n"
_LARGEST_IDLE_LOG = 200_000
_LONGEST_CREATION = 3  # seconds


def is_damage(error: BaseException) -> bool:
    signs = ("malformed", "not a database", "unsupported file format", "vtable constructor failed", "fts5: corrupt")
    return isinstance(error, sqlite.DatabaseError) and any(sign in str(error) for sign in signs)


def _is_busy(error: Exception) -> bool:
    return "locked" in str(error) or "busy" in str(error)


class Store:
    """One hippo.db and its folder. With no folder it lives in memory, as a project that has no store yet."""

    project: Project | None = None  # the checkout that reads it, against which a memory's branch and files are judged

    def __init__(
        self, folder: str, scope: str = "project", timeout: float = 30.0, read_only: bool = False, name: str = DATABASE
    ) -> None:
        self.folder = folder
        self.scope = scope
        self.timeout = timeout  # seconds to wait for another writer
        self.read_only = read_only
        self.path = os.path.join(folder, name) if folder else ":memory:"
        self.meta: dict[str, Any] = {}
        self._inode = 0
        if folder and not read_only and name == DATABASE:
            self._lay_out()
        self._connect()
        try:
            self._open_in_turn()
        except sqlite.DatabaseError as error:
            if read_only or name != DATABASE or not is_damage(error):
                self.db.close()
                raise
            self.set_aside()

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
            write_text(ignore, CLOSED_IGNORE, 0o644)

    def _connect(self) -> None:
        target = self.path
        if self.read_only:
            quoted = self.path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
            target = f"file:{quoted}?mode=ro"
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
                return
            except (Busy, sqlite.OperationalError) as error:
                if not (isinstance(error, Busy) or _is_busy(error)):
                    raise
                if time.monotonic() > deadline:
                    self.db.close()
                    raise Busy(f"Another process is holding {self.path}.", "Try again.") from None
                time.sleep(0.01)

    def _read_format(self) -> None:
        self.db.execute("PRAGMA synchronous = NORMAL")
        try:
            self.refresh()
        except sqlite.OperationalError as error:
            if "no such table" not in str(error):
                raise
        if self.meta.get("format") == len(MIGRATIONS):
            return
        self._check_known()
        if self.read_only:
            raise HippoError(f"{self.path} is of an older format.", "Run `hippo sleep` in that project.")
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            self.db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        self.value("PRAGMA journal_mode = WAL")
        with self.write():
            if self.value("SELECT count(*) FROM sqlite_master"):
                self.refresh()  # another process may have got here first
                self._check_known()
            for migration in MIGRATIONS[self.meta.get("format", 0) :]:
                for statement in migration:
                    self.db.execute(statement)
            self.set("format", len(MIGRATIONS))
        self.refresh()

    def _check_known(self) -> None:
        found = self.meta.get("format", 0)
        if self.value("SELECT count(*) FROM sqlite_master") and self.value("PRAGMA application_id") != APPLICATION_ID:
            raise HippoError(f"{self.path} belongs to another program.", "Move it away, then run `hippo doctor`.")
        if not isinstance(found, int) or found > len(MIGRATIONS):
            raise HippoError(
                f"{self.path} was written by a newer hippo (format {found}; this one reads {len(MIGRATIONS)}).",
                "Update hippo. The store has not been touched.",
            )

    def set_aside(self) -> None:
        """Keep a damaged database under another name and start a fresh one, which the next sleep fills again."""
        self.db.close()
        if size_of(self.path) >= 0 and os.stat(self.path).st_ino == self._inode:  # or another process already has
            kept = f"{self.path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}"
            for suffix in ("-wal", "-shm", ""):
                try:
                    os.replace(self.path + suffix, kept + suffix)
                except FileNotFoundError:
                    pass
        self.meta = {}
        self._lay_out()
        self._connect()
        self._open_in_turn()

    @property
    def replaced(self) -> bool:
        """Has the file been deleted or set aside since it was opened?"""
        return bool(self.folder) and (size_of(self.path) < 0 or os.stat(self.path).st_ino != self._inode)

    def rows(self, sql: str, given: Sequence[Any] = ()) -> list[Any]:
        return self.db.execute(sql, given).fetchall()

    def value(self, sql: str, given: Sequence[Any] = ()) -> Any:
        found = self.rows(sql, given)
        return found[0][0] if found else None

    def refresh(self) -> None:
        self.meta = dict(self.rows("SELECT key, value FROM meta"))

    def revisit(self) -> None:
        """For a process that keeps the store open: a newer hippo may have migrated it meanwhile."""
        self.refresh()
        if self.meta.get("format") != len(MIGRATIONS):
            self._check_known()

    def set(self, key: str, value: str | float | None) -> None:
        """Set a row of `meta`; None removes it."""
        if value is None:
            self.db.execute("DELETE FROM meta WHERE key = ?", (key,))
            self.meta.pop(key, None)
        else:
            self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))
            self.meta[key] = value

    @property
    def day(self) -> int:
        """How many days have had a prompt: the clock by which memories age."""
        return int(self.meta.get("day", 0))

    def wait_at_most(self, seconds: float) -> None:
        self.timeout = seconds
        self.db.execute(f"PRAGMA busy_timeout = {int(1000 * seconds)}")

    def write(self) -> Transaction:
        """`with store.write():` holds the write lock and commits at its end. Inside another, it joins that one."""
        return Transaction(self)

    def leave_open(self) -> None:
        """For a process that exits without closing, to spare the checkpoint's disk syncs.

        The next process then has to read the whole write-ahead log, so it is emptied once it has grown.
        """
        if size_of(self.path + "-wal") > _LARGEST_IDLE_LOG:
            self.wait_at_most(0)
            self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.db.close()


class Transaction:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._outermost = False

    def __enter__(self) -> None:
        self._outermost = not self._store.db.in_transaction
        if self._outermost:
            try:
                self._store.db.execute("BEGIN IMMEDIATE")
            except sqlite.OperationalError as error:
                if _is_busy(error):
                    raise Busy(f"Another process is writing to {self._store.path}.", "Try again.") from None
                raise

    def __exit__(self, failure: object, *_: object) -> None:
        if self._outermost and self._store.db.in_transaction:
            self._store.db.execute("ROLLBACK" if failure else "COMMIT")
