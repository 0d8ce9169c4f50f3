"""Taking along what the user's own files hold under a project's path: settings, links, pauses and spooled writes."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from hippo.base.files import remove, write_text
from hippo.base.lean import dumps
from hippo.project import global_folder, pauses, registry, settings, spool_folder


@contextmanager
def editing_pauses() -> Iterator[pauses.Pauses]:
    """A file that is lost or broken is brought back from its copy."""
    sound = pauses.recorded()
    if pauses.load()[1]:
        remove(os.path.join(global_folder(), pauses.FILE))
    with registry.editing(pauses.FILE) as state:
        for name, part in sound.items():
            state.setdefault(name, part)
        yield cast("pauses.Pauses", state)
        write_text(os.path.join(global_folder(), pauses.COPY), dumps(state))


def refile(former: str, root: str, leave_private: bool = False) -> None:
    """File all under the new root. With `leave_private`, the choices to record less hold at the former one too."""
    _take_pauses(former, root, leave_private)
    with registry.editing("config.json") as config:
        sections = config.get("projects")
        if isinstance(sections, dict):
            private = settings.private_values(config, former)
            if isinstance(sections.get(former), dict):
                sections[root] = sections.pop(former) | settings.private_values(config, root)
            if private and leave_private:
                sections[former] = private
            for section in sections.values():
                if isinstance(section, dict) and isinstance(section.get("links"), list):
                    section["links"] = [root if link == former else link for link in section["links"]]
    if os.path.isdir(spool_folder(former)) and not os.path.isdir(spool_folder(root)):
        os.rename(spool_folder(former), spool_folder(root))


def copy_private(former: str, root: str) -> None:
    """Give a copied project the pauses of the original, and its choices to record less."""
    _take_pauses(former, root, leave=True)
    with registry.editing("config.json") as config:
        if private := settings.private_values(config, former):
            config["projects"][root] = private | config["projects"].get(root, {})


def refile_private(former: str, root: str) -> None:
    """The same for a project that has become part of another, whose pause must then be able to end."""
    _take_pauses(former, root, leave=False)
    copy_private(former, root)
    with registry.editing("config.json") as config:
        if settings.private_values(config, former):
            del config["projects"][former]


def _take_pauses(former: str, root: str, leave: bool) -> None:
    known = pauses.recorded()
    if former not in known["open"] and all(scope != former for scope, _, _ in known["times"]):
        return
    with editing_pauses() as state:
        state["times"] += [(root, since, to) for scope, since, to in state["times"] if scope == former]
        if former in state["open"]:
            state["open"].setdefault(root, state["open"][former])
            if not leave:
                del state["open"][former]
        if os.path.isdir(pauses.seen_folder(former)):
            shutil.copytree(pauses.seen_folder(former), pauses.seen_folder(root), dirs_exist_ok=True)
