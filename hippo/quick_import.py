"""A start-up trick: hippo's own modules straight from their compiled files.

A hook imports some sixty small modules, and the ordinary machinery spends longer on each (listing folders, trying path
hooks, making specs and locks) than running it. This loads them before that machinery looks. Whatever it cannot vouch
for, such as a module that is not compiled yet or has changed since, it leaves to the ordinary import.

It takes no locks, so it is for a process with one thread.
It is not in `runtime`, so that reaching it imports nothing else.
"""

from __future__ import annotations

import builtins
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType
    from typing import Any
else:
    ModuleType = type(sys)

_ROOT = os.path.dirname(os.path.dirname(__file__))
_COMPILED = f".{sys.implementation.cache_tag}.pyc"
_LARGEST = 1 << 16  # a compiled file of this size or more is left to the ordinary import
# A compiled file opens with this number, four bytes of flags, and its source's time and size.
_MAGIC: bytes = getattr(sys.modules.get("_frozen_importlib_external"), "MAGIC_NUMBER", b"")
_ordinary_import = builtins.__import__


def _code_of(folder: str, module: str) -> CodeType | None:
    cache = sys.pycache_prefix + folder if sys.pycache_prefix else f"{folder}/__pycache__"
    try:
        facts = os.stat(f"{folder}/{module}.py")
        file = os.open(f"{cache}/{module}{_COMPILED}", os.O_RDONLY)
    except OSError:
        return None
    compiled = os.read(file, _LARGEST)
    os.close(file)
    stamp = (int(facts.st_mtime) & 0xFFFFFFFF | facts.st_size << 32).to_bytes(8, "little")
    if compiled[:16] != _MAGIC + bytes(4) + stamp or len(compiled) == _LARGEST:
        return None
    code: CodeType = marshal.loads(compiled[16:])
    return code


def _load(name: str) -> ModuleType | None:
    if name in sys.modules:
        return sys.modules[name]
    package_name, _, own_name = name.rpartition(".")
    package = _load(package_name)
    if not package or name in sys.modules:  # the package may have imported it
        return sys.modules.get(name)
    folder = f"{_ROOT}/{package_name.replace('.', '/')}"
    module = ModuleType(name)
    module.__package__ = package_name
    module.__file__ = f"{folder}/{own_name}.py"
    code = _code_of(folder, own_name)
    if not code:
        module.__package__ = name
        module.__path__ = [f"{folder}/{own_name}"]
        module.__file__ = f"{folder}/{own_name}/__init__.py"
        code = _code_of(f"{folder}/{own_name}", "__init__")
    if not code:
        return None
    sys.modules[name] = module
    try:
        exec(code, module.__dict__)
    except BaseException:
        del sys.modules[name]
        raise
    setattr(package, own_name, module)
    return module


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> ModuleType:
    if not level and (name == "hippo" or name.startswith("hippo.")):
        module = _load(name)
        if module and fromlist and "__path__" in module.__dict__:
            for wanted in fromlist:
                if wanted not in module.__dict__:
                    _load(f"{name}.{wanted}")
    return _ordinary_import(name, globals, locals, fromlist, level)


def install() -> None:
    """An interpreter that keeps its bytecode's magic number somewhere else only imports more slowly."""
    if os.name == "posix" and _MAGIC:
        builtins.__import__ = _import


def uninstall() -> None:
    """Before a command that may start threads, or import large packages."""
    builtins.__import__ = _ordinary_import
