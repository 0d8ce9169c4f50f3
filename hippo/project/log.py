"""The error log: where hooks and the worker, which have nobody to tell, leave what `doctor` shows."""

from __future__ import annotations

import os
import time

from hippo.base import HippoError, UnknownInput, limits
from hippo.base.files import read_bytes, size_of
from hippo.base.lean import dumps, loads
from hippo.project import runtime_folder
from hippo.secrets import mask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class _Traceback(TypedDict, total=False):
        at: list[str]  # for a bug, the last frames

    class Entry(_Traceback):
        """A line of the log."""

        time: float
        where: str  # a hook's event, "worker", "mcp" or "semantic"
        project: str
        error: str


PASSED_OVER = "passed over"


def path() -> str:
    return os.path.join(runtime_folder(), "errors.log")


def record(where: str, root: str, error: BaseException) -> None:
    """Never raises: there is nowhere left to report to."""
    try:
        if isinstance(error, UnknownInput):
            where = PASSED_OVER
        expected = isinstance(error, HippoError)
        message = str(error) if expected else f"{type(error).__name__}: {error}"
        entry: Entry = {"time": time.time(), "where": where, "project": root, "error": mask(message)[:500]}
        if not expected:
            import traceback

            entry["at"] = [f"{f.filename}:{f.lineno}" for f in traceback.extract_tb(error.__traceback__)[-4:]]
        os.makedirs(runtime_folder(), 0o700, exist_ok=True)
        if size_of(path()) > limits.LOG_BYTES:
            os.replace(path(), path() + ".1")
        with open(path(), "ab") as file:
            file.write(dumps(entry).encode() + b"\n")
    except Exception:
        pass


def last_errors(root: str) -> dict[str, Entry]:
    """This project's newest entry for each hook and for the worker."""
    try:
        lines = read_bytes(path()).splitlines()
    except OSError:
        return {}
    newest = {}
    for line in lines:
        try:
            entry = loads(line.decode())
            if entry["project"] == root:
                newest[entry["where"]] = entry
        except (ValueError, KeyError, TypeError):
            continue
    return newest
