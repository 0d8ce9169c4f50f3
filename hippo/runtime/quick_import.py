"""A start-up trick: hippo's own modules straight from their compiled files.

A hook imports some thirty small modules, and the ordinary machinery spends longer looking for each (listing folders,
trying path hooks) than running it. This finder knows where they are. Whatever it cannot vouch for, such as a module
that is not compiled yet or has changed since, it leaves to the ordinary one.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
else:
    ModuleSpec = type(sys.__spec__)

_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
_COMPILED = f".{sys.implementation.cache_tag}.pyc"
_LARGEST = 1 << 16  # a compiled file of this size or more is left to the ordinary finder


class _Finder:
    def __init__(self, magic: bytes, cache_prefix: str | None) -> None:
        self._magic = magic
        self._cache_prefix = cache_prefix

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> ModuleSpec | None:
        if not name.startswith("hippo."):
            return None
        path = _ROOT + name.replace(".", os.sep)
        package = os.path.isdir(path)
        folder, _, module = (f"{path}{os.sep}__init__" if package else path).rpartition(os.sep)
        source = f"{folder}{os.sep}{module}.py"
        cache = self._cache_prefix + folder if self._cache_prefix else f"{folder}{os.sep}__pycache__"
        try:
            facts = os.stat(source)
            file = os.open(f"{cache}{os.sep}{module}{_COMPILED}", os.O_RDONLY)
        except OSError:
            return None
        compiled = os.read(file, _LARGEST)
        os.close(file)
        # A compiled file opens with the magic number, four bytes of flags, and its source's time and size.
        stamp = (int(facts.st_mtime) & 0xFFFFFFFF | facts.st_size << 32).to_bytes(8, "little")
        if compiled[:16] != self._magic + bytes(4) + stamp or len(compiled) == _LARGEST:
            return None
        spec = ModuleSpec(name, self, origin=source, loader_state=compiled[16:])  # type: ignore[arg-type]
        spec.submodule_search_locations = [path] if package else None
        return spec

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        module.__file__ = module.__spec__.origin
        exec(marshal.loads(module.__spec__.loader_state), module.__dict__)


def install() -> None:
    """An interpreter that keeps its bytecode's magic number somewhere else only imports more slowly."""
    magic = getattr(sys.modules.get("_frozen_importlib_external"), "MAGIC_NUMBER", None)
    if os.name == "posix" and magic:
        sys.meta_path.insert(0, _Finder(magic, sys.pycache_prefix))
