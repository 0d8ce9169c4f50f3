"""The doctor's check for secrets where masking a store does not reach: mirror files, git, backups, the archive."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from hippo.archive.opening import archive_of, locked, snapshot_of
from hippo.archive.scanning import DAMAGE, findings_by_session
from hippo.base import Busy, HippoError
from hippo.base.files import write_text
from hippo.base.lean import sqlite
from hippo.memories import mirror_format, mirrors
from hippo.project.git import NoAnswer, ask
from hippo.secrets import PRIVATE, findings
from hippo.store import Store
from hippo.store.workspace import Workspace
from hippo.text import count, short_id
from hippo.text.finding import NOTE, PROBLEM, Finding
from hippo.upkeep import remask
from hippo.upkeep.backup import backups

_CHECK = "secrets"
_MOST_NAMED = 20
_SECONDS = 4  # /hippo:doctor is a hook, and has ten


def left_behind(ws: Workspace) -> Iterator[Finding]:
    """Of the stores that the earlier checks could open."""
    for store in ws.opened():
        if store.folder:
            yield from _in_mirrors(store)
            if store.meta.get(remask.HAD_OLDER_RULES):
                yield from _in_backups(ws, store)
            yield from _in_git_history(store)
            if store.scope == "project":
                yield from _in_archive(ws)


def _in_archive(ws: Workspace) -> Iterator[Finding]:
    archive = archive_of(ws)
    if not archive.head():
        return
    try:
        with locked(archive, seconds=1), snapshot_of(archive) as snapshot:
            scan = findings_by_session(archive, snapshot, seconds=_SECONDS)
    except Busy:
        yield Finding(_CHECK, NOTE, "The archive is in use, so it was not searched for secrets.")
        return
    holding = sorted(name for name, found in scan.found.items() if set(found) - {PRIVATE, DAMAGE})
    if holding:
        named = _listed([f"{short_id(name)} ({scan.found[name][0]})" for name in holding])
        said = f"The archive keeps a secret in {count(len(holding), 'session')}: {named}."
        remedy = "`hippo forget --session ID` erases one, and `hippo config archive_days N` all older ones."
        yield Finding(_CHECK, NOTE, said, remedy)
    if scan.unsearched:
        said = f"{count(len(scan.unsearched), 'older session')} in the archive were not searched for secrets yet."
        yield Finding(_CHECK, NOTE, said, "The next `hippo doctor` goes on with them.")


def _listed(paths: list[str]) -> str:
    shown = ", ".join(paths[:_MOST_NAMED])
    return shown if len(paths) <= _MOST_NAMED else f"{shown} and {len(paths) - _MOST_NAMED:,} more"


def _masked_mirror(path: str) -> str:
    """What the file would say without its secrets; empty if it has none."""
    try:
        masked = remask.masked_copy(mirrors.read(path))
    except (ValueError, ImportError):  # the check of the mirrors names it
        return ""
    return mirror_format.render(masked) if masked else ""


def _in_mirrors(store: Store) -> Iterator[Finding]:
    folders = [os.path.join(store.folder, name) for name in (mirrors.SHARED, mirrors.LOCAL)]
    every = [os.path.join(folder, name) for folder in folders for name in sorted(mirrors.stamps_in(folder))]
    paths = [path for path in every if _masked_mirror(path)]
    if paths:
        said = f"A secret is in {_listed(paths)}. hippo masks it when it reads the file."
        remedy = "`hippo doctor --fix` masks it in the file too. Then commit the change, if git tracks the file."
        yield Finding(_CHECK, PROBLEM, said, remedy, partial(_rewrite, paths))


def _rewrite(paths: list[str]) -> None:
    for path in paths:
        if text := _masked_mirror(path):
            write_text(path, text, 0o644)


def _in_git_history(store: Store) -> Iterator[Finding]:
    options = ("--all", "--format=", "--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv")
    try:
        log = ask(store.folder, "log", *options, "--no-prefix", "--", mirrors.SHARED, mirrors.LOCAL)
    except NoAnswer:
        yield Finding(_CHECK, NOTE, "Git's history could not be searched for secrets.")
        return
    paths = set()
    for change in log.split("\n+++ ")[1:]:
        path, *lines = change.split("\n")
        if findings("\n".join(line[1:] for line in lines if line.startswith("+"))):
            paths.add(path.strip())
    if paths:
        said = f"Git's history has a secret in {_listed(sorted(paths))}."
        yield Finding(_CHECK, NOTE, said, "Every clone has that history, so replace the credential with a new one.")


def _in_backups(ws: Workspace, store: Store) -> Iterator[Finding]:
    paths = [path for path in backups(ws, store) if _backup_holds_secret(path)]
    if paths:
        said = f"A secret is in {count(len(paths), 'older backup')}: {_listed(paths)}."
        remedy = "`hippo doctor --fix` masks it there. A restore masks what it brings back in any case."
        yield Finding(_CHECK, NOTE, said, remedy, partial(_mask_backups, paths))


def _open(path: str) -> Store:
    return Store(os.path.dirname(path), "backup", name=os.path.basename(path))


def _backup_holds_secret(path: str) -> bool:
    """It is read through a copy, because opening a backup of an older format would migrate it."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            with closing(_open(shutil.copy(path, folder))) as backup:
                return not remask.is_current(backup) and remask.holds_secret(backup)
        except (HippoError, sqlite.DatabaseError):  # no restore would take it either
            return False


def _mask_backups(paths: list[str]) -> None:
    for path in paths:
        with closing(_open(path)) as backup:
            remask.remask(backup)
