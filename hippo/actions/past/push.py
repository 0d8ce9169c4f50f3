"""Sending the archive to a remote, behind the secret gate.

The archive's own commits never leave. What is sent is a separate line of commits that has only ever held sessions
which passed the gate, so nothing held back can be reached through its history.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from hippo import secrets
from hippo.actions.past.archives import Progress, archive_of, forgotten_in, locked, snapshot_of
from hippo.actions.past.scanning import files_of, findings_by_session
from hippo.actions.workspace import Workspace
from hippo.archive.manifest import LARGEST_FILE, session_of
from hippo.archive.reading import Snapshot
from hippo.archive.remote import Remote, own_branch
from hippo.archive.repository import ATTRIBUTES, Repository
from hippo.errors import HippoError
from hippo.words.text import count


@dataclass
class Pushed:
    remote: str
    branch: str = ""  # empty if nothing has been sent
    sessions: list[str] = field(default_factory=list)
    held: dict[str, list[str]] = field(default_factory=dict)  # the names of the findings, by session


def push(
    ws: Workspace, given: str = "", progress: Progress = None, announce: Callable[[str], None] | None = None
) -> Pushed:
    """`announce` gets the address before anything is sent there."""
    archive = archive_of(ws)
    if not archive.head():
        raise HippoError("Nothing is archived yet, so there is nothing to push.", "`hippo sleep` captures what is new.")
    remote = Remote(archive, given, ws.project.root, pushing=True)
    remote.refuse_if_it_has_the_code(ws.project.root)
    if announce:
        announce(remote.shown)
    with locked(archive):
        branch = own_branch(archive)
        there = remote.tip(branch)
        offered = archive.state().get("offered", {})
        if there and there not in offered.get(remote.name, ()):
            raise HippoError(f"Something else has pushed to {branch} at {remote.shown}.", "Run `hippo pull` first.")
        done = Pushed(remote.shown)
        with snapshot_of(archive) as snapshot:
            files = _cleared(archive, snapshot, done, progress)
        done.sessions = sorted(set(map(session_of, files)) - {""})
        if files or there:
            _stage(archive, remote, files, there)
            # Noted first: a push that is killed may have arrived all the same.
            archive.note(offered=offered | {remote.name: [there, archive.head(remote.sent)]})
            if progress:
                progress(f"Sending to {remote.shown}…")
            remote.send(branch, there)
            done.branch = branch.removeprefix("refs/heads/")
        archive.note(remote=remote.url, remote_is_for_pushing=True)
    return done


def _cleared(archive: Repository, snapshot: Snapshot, done: Pushed, progress: Progress) -> dict[str, str]:
    """The files that may go. Only what a manifest lists is scanned, so nothing else goes."""
    held = findings_by_session(archive, snapshot, progress).found
    derived = [path for path in snapshot.files if path.startswith("derived/") and held.get(session_of(path)) == []]
    for path in derived:
        text = snapshot.objects.read(snapshot.files[path], LARGEST_FILE).decode("utf-8", "replace")
        held[session_of(path)] += secrets.findings(text)
    done.held = {session: sorted(set(found)) for session, found in sorted(held.items()) if found}
    barred = done.held.keys() | forgotten_in(archive)
    listed = [path for name in snapshot.paths() for path in files_of(snapshot.manifest(name))]
    paths = [*listed, *derived]
    return {path: snapshot.files[path] for path in paths if session_of(path) not in barred}


def _stage(archive: Repository, remote: Remote, files: dict[str, str], there: str) -> None:
    """Commit these files on top of what the remote has. After `forget` that is gone from here, and is replaced."""
    afresh = not there or archive.head(remote.sent) != there
    before = {} if afresh else archive.files(there)
    message = f"Push {count(len(set(map(session_of, files))), 'session')}"
    with archive.committing(message, remote.sent, afresh) as commit:
        for path in before.keys() - files.keys() - {ATTRIBUTES}:
            commit.delete(path)
        for path, name in files.items():
            if before.get(path) != name:
                commit.link(path, name)
