"""The command by which a settings file or a scheduler starts this hippo, and which must outlast an update."""

from __future__ import annotations

import os
import shlex
import sys

import hippo
from hippo.files import remove, write_text
from hippo.project import hippo_home
from hippo.runtime.packages import installed_as_package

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


def _forward(path: str) -> str:
    """Git Bash takes C:/… and would eat backslashes."""
    return path.replace(os.sep, "/")


def _stand_in() -> str:
    return os.path.join(hippo_home(), "bin", "hippo")


def _is_in_plugin_cache(root: str) -> bool:
    return _forward(root).split("/")[-4:-3] == ["cache"]  # plugins/cache/<marketplace>/<plugin>/<version>


def gate() -> str:
    """The path of gate.sh, which a wheel has inside the package. Empty where the next update would take it away."""
    root = os.path.dirname(_PACKAGE)
    if _is_in_plugin_cache(root):
        return ""
    places = (os.path.join(_PACKAGE, "gate.sh"), os.path.join(root, "hooks", "gate.sh"))
    return next((_forward(path) for path in places if os.path.isfile(path)), "")


def command(with_shell: bool = True) -> list[str]:
    """The words that start hippo. Without `with_shell`, which Windows has only inside Git Bash, they need no `sh`."""
    root = os.path.dirname(_PACKAGE)
    if installed_as_package() or not with_shell:
        return [_forward(sys.executable), "-I", "-S", _forward(os.path.join(_PACKAGE, "__main__.py"))]
    if not _is_in_plugin_cache(root):
        return ["sh", _forward(os.path.join(root, "bin", "hippo"))]
    os.makedirs(os.path.dirname(_stand_in()), 0o700, exist_ok=True)
    write_text(_stand_in(), _STAND_IN.format(versions=shlex.quote(_forward(os.path.dirname(root)))), 0o700)
    return ["sh", _forward(_stand_in())]


def remove_stand_in() -> None:
    remove(_stand_in())
    if os.path.isdir(folder := os.path.dirname(_stand_in())) and not os.listdir(folder):
        os.rmdir(folder)
