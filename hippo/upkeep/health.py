"""What git and the disk may do to a store. Sleep looks, and the next hook tells the user."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress

from hippo.base import disks
from hippo.project import database_folder, git_folder
from hippo.project.git import NoAnswer, ask
from hippo.project.git_guard import DATABASES, exclude_private_files, tracked_databases
from hippo.store.migrating import suit_journal_to_disk
from hippo.store.workspace import Workspace
from hippo.text.finding import NOTE, PROBLEM, Finding


def git_findings(ws: Workspace) -> Iterator[Finding]:
    project = ws.project
    if not git_folder(project.root) or project.is_bare or not project.folder.startswith(project.root):
        return
    ours = [os.path.join(project.folder, name) for name in DATABASES]
    try:
        tracked = tracked_databases(project)
        exposed = ask(project.root, "ls-files", "--others", "--exclude-standard", "--", *ours).splitlines()
    except NoAnswer as error:
        yield Finding("git", PROBLEM, f"{error.message} Meanwhile hippo concludes nothing from git.", error.remedy)
        return
    if tracked:
        said = f"git tracks {tracked[0]}."
        if database_folder(project.folder) != project.folder:
            said += " It came with the repository, so hippo does not open it."
        remedy = f"It may hold private text. Run `git rm --cached {shlex.join(tracked)}` and commit."
        yield Finding("git", PROBLEM, said, remedy)
    if exposed and os.path.lexists(os.path.join(project.folder, ".gitignore")):  # or the next opening writes one
        remedy = "It holds memories that you have not shared. Remove the line of a .gitignore that lets it through."
        yield Finding("git", PROBLEM, f"git does not ignore {exposed[0]}.", remedy)


def disk_findings(ws: Workspace) -> Iterator[Finding]:
    for folder in (ws.project.folder, *(store.folder for store in ws.opened() if store.scope == "global")):
        if risk := disks.risk(folder):
            remedy = "hippo uses SQLite's rollback journal there, and keeps backups. Work on one machine at a time."
            yield Finding("disk", NOTE, risk, remedy)


def check(ws: Workspace) -> dict[str, int]:
    """A step of sleep."""
    if ws.project.git:
        with suppress(OSError):
            exclude_private_files(ws.project)
    for store in ws.stores():
        suit_journal_to_disk(store)
    found = {"problems": list(git_findings(ws)), "disk_risk": list(disk_findings(ws))[:1]}
    for key, findings in found.items():
        said = "\n".join(f"{finding.text} {finding.remedy}" for finding in findings) or None
        if said != ws.store.meta.get(key):
            with ws.store.write():
                ws.store.set(key, said)
    return {}
