"""The memory.json of hippocampus-mcp: each session's task, next step and milestones, for every project in one file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from hippo.base import HippoError
from hippo.importers.found import Found
from hippo.memories import DORMANT, FADED, Memory
from hippo.project import locate, user_home
from hippo.text import count

FORMAT = "hippocampus-mcp"


def default_path() -> str:
    path = os.path.expanduser(os.environ.get("HIPPOCAMPUS_STORAGE_PATH") or os.path.join(user_home(), ".hippocampus"))
    return path if path.endswith(".json") or os.path.isfile(path) else os.path.join(path, "memory.json")


def read(path: str, sessions: dict[str, Any], root: str) -> Found:
    """The sessions of the project at `root`; with no root, all of them."""
    found = Found(path, FORMAT)
    found.problems += [(f"session {name}", "not an object") for name, s in sessions.items() if not isinstance(s, dict)]
    folders = {name: str(s.get("project_dir") or "") for name, s in sessions.items() if isinstance(s, dict)}
    projects = {folder for folder in folders.values() if folder}
    ours = {p for p in projects if not root or (os.path.isdir(p) and locate(p).root == root)}
    # A file from another machine names folders that are not here: go by the name, or by there being only one.
    absent = {p for p in projects if not os.path.isdir(p)}
    ours = ours or {p for p in absent if len(projects) == 1 or _name(p) == os.path.basename(root)}
    if projects and not ours:
        raise HippoError(
            f"{path} has no session of this project, only of {', '.join(sorted(projects)[:5])}.",
            "Import it in one of those, or take all of it with --global.",
        )
    taken = [name for name, folder in folders.items() if folder in ours or not root or not projects]
    for name in taken:
        found.drafts += [(f"session {name}", draft) for draft in _drafts(sessions[name])]
    if left := len(folders) - len(taken):
        found.remarks.append(f"Left out: {count(left, 'session')} of other projects.")
    return found


def _name(folder: str) -> str:
    return folder.replace("\\", "/").rstrip("/").rpartition("/")[2]


def _drafts(session: dict[str, Any]) -> Iterator[Memory]:
    task, step = session.get("current_task"), session.get("next_step")
    said = [f"{label}: {str(text).rstrip('.')}." for label, text in (("Task", task), ("Next step", step)) if text]
    if said:
        yield Memory(" ".join(said), "import", tags=("task",))
    journey = session.get("journey")
    for entry in journey if isinstance(journey, list) else ():
        if isinstance(entry, dict) and (text := entry.get("detail") or entry.get("summary")):
            draft = Memory(str(text), "import", tags=("milestone",), summary=str(entry.get("summary") or ""))
            if entry.get("importance") != "major":  # it would have dropped these itself within a few steps
                draft.status, draft.reason = DORMANT, FADED
            yield draft
