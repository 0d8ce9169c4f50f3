"""hippo: memory for Claude Code. Its Python modules are internal; use the command line, the hooks or MCP."""

from __future__ import annotations

import sys

__version__ = "0.2.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec


class _OldNames:
    """Python asks this finder last, so only an import by an old name pays for loading the table."""

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> ModuleSpec | None:
        if not name.startswith("hippo."):
            return None
        from hippo.runtime.old_names import spec_for

        return spec_for(name)


sys.meta_path.append(_OldNames())
