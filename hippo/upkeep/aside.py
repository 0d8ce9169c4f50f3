"""Learning from a large capture in a second process, while the first archives and indexes it."""

from __future__ import annotations

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hippo.base.files import size_of
from hippo.store.workspace import Workspace
from hippo.upkeep.transcripts import learn_from_captured

_WORTH_A_PROCESS = 8_000_000  # bytes
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from hippo.upkeep.aside import serve; serve()"


@contextmanager
def learning_aside(ws: Workspace, paths: list[str]) -> Iterator[None]:
    """This only saves time. Call `learn_from_captured` afterwards, which does whatever is left and reports errors."""
    if sum(map(size_of, paths)) < _WORTH_A_PROCESS or (os.cpu_count() or 1) < 2 or not ws.store.folder:
        yield
        return
    command = [sys.executable, "-I", "-S", "-c", _PROGRAM, *sys.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as helper:
        assert helper.stdin
        with suppress(OSError), helper.stdin:
            pickle.dump((ws.project, paths), helper.stdin)
        try:
            yield
        except BaseException:
            helper.kill()
            raise
    ws.store.revisit()


def serve() -> None:
    gc.disable()  # parsed JSON has no cycles to look for
    project, paths = pickle.load(sys.stdin.buffer)
    ws = Workspace(project)
    learn_from_captured(ws, paths)
    ws.close()
