"""Finding what belongs to a project outside its folder: its data folder, and Claude Code's transcripts of it."""

from __future__ import annotations

import glob
import os

from hippo import moving, recognition, registry
from hippo.actions.workspace import Workspace
from hippo.project import Project, claude_folder, claude_slug, locate
from hippo.store import sessions
from hippo.store.database import Store
from hippo.transcripts.lines import records

_LONGEST_SLUG = 200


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
        with store.write():
            store.set("id", name)
    if ws.note.root not in ("", root):
        moving.copy_private(ws.note.root, root)
    if (ws.note.id, ws.note.root) != (name, root) or store.meta.get("root") != root:
        ws.write_note(name, root)
        if not store.unwritable:
            with store.write():
                store.set("root", root)
    return name


def may_backfill(ws: Workspace) -> bool:
    """Claude Code files transcripts by path, so those at a path that another project had are not this one's."""
    return bool(ws.settings["backfill"]) and not registry.owner_of(str(ws.store.meta.get("id"))).get("path_reused")


def _launch_folder(transcript: str) -> str:
    try:
        with open(transcript, "rb") as file:
            lines = [file.readline(1 << 20) for _ in range(40)]
    except OSError:
        return ""
    found = (record.get("cwd") for line in lines if b'"cwd"' in line for record in records(line))
    return next((folder for folder in found if isinstance(folder, str) and "\0" not in folder), "")


def hosts_transcripts(project: Project) -> list[str]:
    """The main transcripts that Claude Code holds for the project, its subfolders and its worktrees."""
    checkouts = {project.root, project.checkout, *project.worktrees}
    found: set[str] = set()
    for checkout in checkouts:
        slug = claude_slug(os.path.normpath(checkout))
        pattern = os.path.join(glob.escape(claude_folder()), "projects", slug[:_LONGEST_SLUG] + "*", "*.jsonl")
        for path in glob.glob(pattern):
            # app/v2, app-v2 and app.v2 share a slug, so it is the launch folder inside that decides.
            launched = _launch_folder(path)
            exact = os.path.basename(os.path.dirname(path)) == slug
            if launched and (claude_slug(launched) == slug or not exact):
                exact = locate(launched, launched_here=True).root == project.root
            if exact:
                found.add(path)
    return sorted(found)


def subagent_transcripts(transcript: str) -> list[str]:
    pattern = os.path.join(glob.escape(transcript[: -len(".jsonl")]), "subagents", "**", "*.jsonl")
    return sorted(glob.glob(pattern, recursive=True))


def followed_transcripts(ws: Workspace) -> dict[str, str]:
    """The transcript of each session that the hooks have seen, if it is still there."""
    return {name: path for name, path in sessions.transcripts(ws.store).items() if os.path.isfile(path)}
