"""Finding what belongs to a project outside its folder: its data folder, and the agents' transcripts of it."""

from __future__ import annotations

import os

from hippo import hosts, moving, recognition, registry
from hippo.actions.workspace import Workspace
from hippo.project import Project
from hippo.store import sessions, sessions_database
from hippo.store.database import Store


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
    return [path for host in hosts.every() for path in host.transcripts_of(project)]


def subagent_transcripts(transcript: str) -> list[str]:
    return hosts.of_transcript(transcript).subagent_transcripts(transcript)


def followed_transcripts(ws: Workspace) -> dict[str, str]:
    """The transcript of each session that the hooks have seen, if it is still there."""
    return {name: path for name, path in sessions.transcripts(ws.store).items() if os.path.isfile(path)}
