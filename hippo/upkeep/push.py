"""Sending the archive to a remote, behind the secret gate.

The archive's own commits never leave. What is sent is a separate line of commits that has only ever held sessions
which passed the gate, so nothing held back can be reached through its history.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from hashlib import sha1

from hippo import secrets
from hippo.archive import gate
from hippo.archive.manifest import LARGEST_FILE, session_named, session_of
from hippo.archive.masking import masked_copy
from hippo.archive.opening import Progress, archive_of, forgotten_in, locked, snapshot_of
from hippo.archive.reading import Snapshot
from hippo.archive.remote import Remote, own_branch
from hippo.archive.repository import ATTRIBUTES, Repository
from hippo.archive.scanning import DAMAGE, findings_by_session
from hippo.base import HippoError
from hippo.store.workspace import Workspace
from hippo.text import count
from hippo.upkeep import capture, machines
from hippo.upkeep.transcripts import Backlog


@dataclass
class Pushed:
    remote: str
    branch: str = ""  # empty if nothing has been sent
    sessions: list[str] = field(default_factory=list)
    held: dict[str, list[str]] = field(default_factory=dict)  # the names of the findings, by session
    masked: list[str] = field(default_factory=list)  # the sessions that went with their secrets masked
    memories: int = 0


def push(
    ws: Workspace,
    given: str = "",
    progress: Progress = None,
    announce: Callable[[str], None] | None = None,
    masked: Sequence[str] = (),
) -> Pushed:
    """`announce` gets the address before anything is sent there. `masked` names sessions that may go masked."""
    backlog = Backlog(ws)
    if capture.catch_up(ws, progress, backlog)["sessions"]:
        backlog.learn()
    archive = archive_of(ws)
    made = machines.to_send(ws)
    if not (archive.head() or made):
        raise HippoError("Nothing is archived yet, so there is nothing to push.", "`hippo sleep` captures what is new.")
    with locked(archive, create=True):
        remote = Remote(archive, given, ws.project.root, pushing=True)
        remote.refuse_if_it_has_the_code(ws.project.root)
        if announce:
            announce(remote.shown)
        branch = own_branch(archive)
        there = remote.tip(branch)
        offered = archive.state().get("offered", {})
        if there and there not in offered.get(remote.name, ()):
            raise HippoError(f"Something else has pushed to {branch} at {remote.shown}.", "Run `hippo pull` first.")
        done = Pushed(remote.shown, memories=sum(content.count(b"\n") for content in made.values()))
        with snapshot_of(archive) as snapshot:
            files = _cleared(archive, snapshot, done, progress)
            known = set(map(session_of, snapshot.paths()))
            allowed = {*archive.state().get("masked", ()), *(session_named(name, known) for name in masked)}
            archive.note(masked=sorted(allowed))
            made |= _masked_files(snapshot, allowed - forgotten_in(archive), done)
        done.sessions = sorted(set(map(session_of, [*files, *made])) - {""})
        if files or made or there:
            _stage(archive, remote, files, made, there)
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
    listed = [path for name in snapshot.paths() for path in snapshot.manifest(name).files()]
    paths = [*listed, *derived]
    return {path: snapshot.files[path] for path in paths if session_of(path) not in barred}


def _masked_files(snapshot: Snapshot, allowed: set[str], done: Pushed) -> dict[str, bytes]:
    """The copy has to pass the gate too."""
    made: dict[str, bytes] = {}
    for session in sorted(allowed & done.held.keys()):
        if DAMAGE in done.held[session]:
            continue
        manifests = [snapshot.manifest(path) for path in snapshot.paths() if session_of(path) == session]
        copies = [masked_copy(snapshot, manifest) for manifest in manifests]
        if not any(gate.scan(io.BufferedReader(io.BytesIO(content)), lambda _: None) for content, _ in copies):
            made |= {path: content for _, files in copies for path, content in files.items()}
            done.masked.append(session)
            del done.held[session]
    return made


def _stage(archive: Repository, remote: Remote, files: dict[str, str], made: dict[str, bytes], there: str) -> None:
    """Commit them on top of what the remote has. After `forget` that is gone from here, and is replaced."""
    afresh = not there or archive.head(remote.sent) != there
    before = {} if afresh else archive.files(there)
    message = f"Push {count(len(set(map(session_of, files))), 'session')}"
    with archive.committing(message, remote.sent, afresh) as commit:
        for path in before.keys() - files.keys() - made.keys() - {ATTRIBUTES}:
            commit.delete(path)
        for path, name in files.items():
            if before.get(path) != name:
                commit.link(path, name)
        for path, content in made.items():
            if before.get(path) != sha1(b"blob %d\0%b" % (len(content), content)).hexdigest():
                commit.write(path, content)
