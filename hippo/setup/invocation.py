"""The command by which a settings file or a scheduler starts this hippo, and which must outlast an update."""

from __future__ import annotations

import os
import shlex
import shutil
import sys

import hippo
from hippo.base import programs
from hippo.base.files import remove, write_text
from hippo.project import hippo_home, is_in_plugin_cache
from hippo.project.packages import installed_as_package

_PACKAGE = os.path.dirname(os.path.abspath(hippo.__file__))
_STAND_IN = """#!/bin/sh
# Runs the current version of the hippo plugin, whose folder is named after the version. `hippo uninstall` removes it.
newest=
for version in {versions}/*; do
    [ -f "$version/bin/hippo" ] && [ ! -e "$version/.orphaned_at" ] || continue
    [ -z "$newest" ] || [ "$version" -nt "$newest" ] && newest=$version
done
[ -n "$newest" ] || {{ echo "The hippo plugin is no longer installed." >&2; exit 1; }}
exec sh "$newest/bin/hippo" "$@"
"""
_PYTHON_STAND_IN = """# Runs the current version of hippo where there is no sh. `hippo uninstall` removes it.
import os
import sys

root = {root!a}
if {versioned}:
    versions = [entry.path for entry in os.scandir(os.path.dirname(root)) if entry.is_dir()]
    root = max((path for path in versions if not os.path.exists(path + "/.orphaned_at")), key=os.path.getmtime)
sys.path.append(root)

from hippo.entry import main

main()
"""
_STAND_IN_MODULE = "start_hippo"


def _forward(path: str) -> str:
    """Git Bash takes C:/… and would eat backslashes."""
    return path.replace(os.sep, "/")


def _stand_in() -> str:
    return os.path.join(hippo_home(), "bin", "hippo")


def gate() -> str:
    """The path of gate.sh, which a wheel has inside the package. Empty where the next update would take it away."""
    root = os.path.dirname(_PACKAGE)
    if is_in_plugin_cache(root):
        return ""
    places = (os.path.join(_PACKAGE, "gate.sh"), os.path.join(root, "hooks", "gate.sh"))
    return next((_forward(path) for path in places if os.path.isfile(path)), "")


def needs_no_shell() -> bool:
    """Whether what is wired has to start without `sh`, which Windows has only inside Git Bash."""
    return sys.platform == "win32" or not programs.find("sh")


def _python_stand_in() -> str:
    path = os.path.join(os.path.dirname(_stand_in()), f"{_STAND_IN_MODULE}.py")
    root = os.path.dirname(_PACKAGE)
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    write_text(path, _PYTHON_STAND_IN.format(root=root, versioned=is_in_plugin_cache(root)))
    return _forward(path)


def command(with_shell: bool = True) -> list[str]:
    """The words that start hippo. Without `with_shell` they need no `sh`."""
    root = os.path.dirname(_PACKAGE)
    if installed_as_package() or not with_shell:
        script = _python_stand_in() if is_in_plugin_cache(root) else _forward(os.path.join(_PACKAGE, "__main__.py"))
        return [_forward(sys.executable), "-I", "-S", script]
    if not is_in_plugin_cache(root):
        return ["sh", _forward(os.path.join(root, "bin", "hippo"))]
    os.makedirs(os.path.dirname(_stand_in()), 0o700, exist_ok=True)
    write_text(_stand_in(), _STAND_IN.format(versions=shlex.quote(_forward(os.path.dirname(root)))), 0o700)
    return ["sh", _forward(_stand_in())]


def hook_without_shell() -> list[str]:
    """It imports the stand-in, because Python exits 2 for a missing script, and 2 would block the user's prompt."""
    program = f"import sys; sys.path.append(sys.argv.pop(1)); import {_STAND_IN_MODULE}"
    return [_forward(sys.executable), "-I", "-S", "-c", program, os.path.dirname(_python_stand_in())]


def is_stand_in(word: object) -> bool:
    return _STAND_IN_MODULE in str(word)


def remove_stand_in() -> None:
    folder = os.path.dirname(_stand_in())
    remove(_stand_in())
    remove(os.path.join(folder, f"{_STAND_IN_MODULE}.py"))
    shutil.rmtree(os.path.join(folder, "__pycache__"), ignore_errors=True)
    if os.path.isdir(folder) and not os.listdir(folder):
        os.rmdir(folder)
