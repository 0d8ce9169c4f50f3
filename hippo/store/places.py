"""Finding what belongs to a project outside its folder: its data folder, and the agents' transcripts of it."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from hippo import agents
from hippo.agents.files import open_transcript
from hippo.base import HippoError
from hippo.base.lean import digest
from hippo.project import Project, moving, recognition, registry
from hippo.project.git import git
from hippo.store import Store, sessions, sessions_database
from hippo.store.workspace import Workspace

# How git announces a commit, inside JSON: its hash, and the plain start of its subject.
_COMMIT = re.compile(rb"\[[\w./-]{1,200} ([0-9a-f]{7,40})\] ([\w :()-]{0,20})")


def data_folder(ws: Workspace, store: Store | None = None) -> str:
    """The private folder for a store's archive and backups. Asking for it registers the project."""
    store = store or ws.store
    name = "global" if store.scope == "global" else project_id(ws)
    os.makedirs(registry.data_root(), 0o700, exist_ok=True)
    folder = os.path.join(registry.data_root(), name)
    os.makedirs(folder, 0o700, exist_ok=True)
    return folder


def project_id(ws: Workspace) -> str:
    """Register the project, and follow it if it has moved. That may change its settings."""
    store = ws.store
    root = ws.project.root
    name = recognition.register(ws.project, str(store.meta.get("id")))
    if store.meta.get("id") != name:
        sessions_database.change_id(store, name)
    if ws.note.root not in ("", root):
        moving.copy_private(ws.note.root, root)
    if (ws.note.id, ws.note.root) != (name, root) or store.meta.get("root") != root:
        ws.write_note(name, root)
        if not store.unwritable:
            with store.write():
                store.set("root", root)
    return name


def may_backfill(ws: Workspace) -> bool:
    """Transcripts are found by path, so those at a path that another project had are not this one's."""
    return bool(ws.settings["backfill"]) and not registry.owner_of(str(ws.store.meta.get("id"))).get("path_reused")


def hosts_transcripts(project: Project) -> list[str]:
    """The main transcripts that the agents hold for the project, its subfolders and its worktrees."""
    return [path for host in agents.every() for path in host.transcripts_of(project)]


def subagent_transcripts(transcript: str) -> list[str]:
    return agents.of_transcript(transcript).subagent_transcripts(transcript)


def followed_transcripts(ws: Workspace) -> dict[str, str]:
    """The transcript of each session that the hooks have seen, if it is still there."""
    return {name: path for name, path in sessions.transcripts(ws.store).items() if os.path.isfile(path)}


def note_agents_folders() -> dict[str, int]:
    """A step of sleep. A user with two accounts has two folders, and a process knows only of its own."""
    known = agents.used_folders()
    for host in agents.every():
        if os.path.isdir(host.folder()) and host.folder() not in known.get(host.name, []):
            with suppress(HippoError), registry.editing(agents.FOLDERS) as listed:
                listed[host.name] = [*known.get(host.name, []), host.folder()]
    return {}


def places_searched() -> str:
    """Stands for the folders in which a backfill looks. When there is another, it looks again."""
    return digest(repr([sorted(host.folders()) for host in agents.every()]))


def to_backfill(project: Project) -> list[str]:
    """All the main transcripts that the agents hold for the project, also of worktrees that are gone."""
    found = hosts_transcripts(project)
    return found + _of_removed_worktrees(project, set(found)) if project.git else found


def _of_removed_worktrees(project: Project, known: set[str]) -> list[str]:
    """A folder that is gone was a checkout of this repository if a session there made one of its commits."""
    from hippo.agents.formats import launch_folder_of

    by_folder: dict[str, list[str]] = {}
    for host in agents.every():
        for path in host.all_transcripts():
            folder = "" if path in known else (host.launched_in(path) or launch_folder_of(path))
            if os.path.isabs(folder) and not os.path.lexists(folder):
                by_folder.setdefault(folder, []).append(path)
    return [path for paths in by_folder.values() if any(_made_a_commit(project, p) for p in paths) for path in paths]


def _made_a_commit(project: Project, transcript: str) -> bool:
    try:
        with open_transcript(transcript) as file:
            made = dict(found for line in file for found in _COMMIT.findall(line))
    except (OSError, EOFError):
        return False
    names = [name.decode() for name in made][-50:]
    logged = git(project.root, "log", "--ignore-missing", "--no-walk", "--format=%H %s", *names, "--") if names else ""
    commits = [line.partition(" ") for line in logged.splitlines()]
    return any(
        whole.startswith(name.decode()) and subject.encode().startswith(start)
        for name, start in made.items()
        for whole, _, subject in commits
    )


def transcripts_to_pause(ws: Workspace, everywhere: bool, noted: list[str]) -> set[str]:
    found = {*followed_transcripts(ws).values(), *hosts_transcripts(ws.project), *noted}
    if everywhere:
        found.update(path for host in agents.every() for path in host.all_transcripts())
    return found
