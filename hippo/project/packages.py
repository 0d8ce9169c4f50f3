"""The private packages: finding them, and building them when they are missing.

Installing a plugin installs no Python packages. They go into a folder of their own, named after the requirements and
the interpreter's ABI, so an update or another Python gets a new one. Any process adds it to `sys.path`.
"""

from __future__ import annotations

import os
import sys
import time

from hippo.base import HippoError
from hippo.base.files import read_text, remove, write_text
from hippo.base.lean import digest
from hippo.project import runtime_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

CORE = "core"
# group: {module to import: requirement}. pyproject.toml has the same, and a test keeps them equal.
GROUPS: dict[str, dict[str, str]] = {
    CORE: {
        "charset_normalizer": "charset-normalizer>=3.4,<4",
        "click": "click>=8.1,<9",
        "filelock": "filelock>=3.12,<5",
        "markdown_it": "markdown-it-py>=3,<5",
        "orjson": "orjson>=3.9,<4",
        "platformdirs": "platformdirs>=4,<5",
        "sqlite_utils": "sqlite-utils>=3.36,<5",
    },
    "semantic": {
        "huggingface_hub": "huggingface-hub>=0.23,<3",
        "numpy": "numpy>=2,<3",
        "safetensors": "safetensors>=0.4,<1",
        "tokenizers": "tokenizers>=0.20,<2",
        "wordllama": "wordllama>=0.4,<0.5",
    },
    "dashboard": {
        "flask": "flask>=3.1,<4",
        "markupsafe": "markupsafe>=2.1,<4",
        "werkzeug": "werkzeug>=3.1,<4",
    },
}
if sys.version_info < (3, 11):  # later Pythons have it, as tomllib
    GROUPS[CORE]["tomli"] = "tomli>=2,<3"
if sys.version_info < (3, 14):  # and this, as compression.zstd
    GROUPS[CORE]["backports"] = "backports.zstd>=1,<2"
_RETRY_AFTER = 600
_BUILD_SECONDS = 600
_DAY = 86_400


def folder(group: str = CORE) -> str:
    platform = f"{sys.implementation.cache_tag}{getattr(sys, 'abiflags', '')}"
    machine = os.uname().machine if hasattr(os, "uname") else os.environ.get("PROCESSOR_ARCHITECTURE", "")
    wanted = digest(" ".join([sys.platform, machine, *GROUPS[group].values()]), 4)
    return os.path.join(runtime_folder(), f"{group}-{platform}-{wanted}")


def _failure_note(group: str = CORE) -> str:
    return os.path.join(runtime_folder(), f"{group}.failed")


def last_failure() -> str:
    """Why the last build failed, with the remedy; empty if it did not."""
    try:
        return "" if os.environ.get("HIPPO_PYTHON") else read_text(_failure_note())
    except OSError:
        return ""


def forget_failure(group: str = CORE) -> None:
    remove(_failure_note(group))


def _importable(group: str) -> bool:
    from importlib.machinery import PathFinder

    # In the user's own interpreter, only Codex's compressed rollouts go unread without this one, and doctor says so.
    optional = ("backports",) if os.environ.get("HIPPO_PYTHON") else ()
    return all(PathFinder.find_spec(module) for module in GROUPS[group] if module not in optional)


def installed_as_package() -> bool:
    above_package = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    return not os.path.isdir(os.path.join(above_package, ".claude-plugin"))


def available(group: str = CORE) -> bool:
    """Make the group importable if that needs no build."""
    if sys.flags.no_site and "site" not in sys.modules and (os.environ.get("HIPPO_PYTHON") or installed_as_package()):
        import site

        site.main()  # the launcher's -S put this off
    if not _importable(group) and os.path.isdir(own := folder(group)) and own not in sys.path:
        sys.path.append(own)
        _note_use(group, own)
    return _importable(group)


def _note_use(group: str, own: str) -> None:
    """Once a day, date this folder and delete the group's others that no hippo or Python has used for a week."""
    try:
        if 0 <= time.time() - os.stat(own).st_mtime < _DAY:
            return
        import shutil

        os.utime(own)
        for entry in os.scandir(runtime_folder()):
            if entry.name.startswith(f"{group}-") and time.time() - entry.stat().st_mtime > 7 * _DAY:
                shutil.rmtree(entry.path)
    except OSError:  # a folder that cannot be tidied can still be used
        pass


def raise_recent_failure(note: str, seconds: float) -> None:
    """If a download has just failed, raise the error that it left in this file, and do not try again."""
    if os.path.exists(note) and 0 <= time.time() - os.stat(note).st_mtime < seconds:
        raise HippoError(read_text(note))


def require(group: str = CORE, progress: Callable[[str], object] | None = None) -> None:
    """Make the group importable, building it if need be. With no `progress`, a recent failure is not tried again."""
    if available(group):
        return
    wanted = " ".join(f"'{requirement}'" for requirement in GROUPS[group].values())
    if os.environ.get("HIPPO_PYTHON"):
        raise HippoError(
            "HIPPO_PYTHON lacks hippo's packages.", f"Unset it, or install them there: pip install {wanted}"
        )
    note = _failure_note(group)
    if progress:
        progress(f"hippo: installing its {group} packages, once…")
    else:
        raise_recent_failure(note, _RETRY_AFTER)
    from hippo.project.installer import install

    try:
        install(folder(group), GROUPS[group], _BUILD_SECONDS)
    except HippoError as error:
        write_text(note, str(error))
        raise
    forget_failure(group)
    sys.path_importer_cache.pop(folder(group), None)
    available(group)
