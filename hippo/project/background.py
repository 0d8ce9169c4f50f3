"""Starting the project's worker, detached, so that it outlives the hook and holds none of the host's pipes."""

from __future__ import annotations

import os
import sys
import time

from hippo.base.files import remove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.project import Project
    from hippo.project.settings import Settings

WANTED = "worker.wanted"
LONGEST_WAIT = 45  # seconds that a worker waits for the one before it


def start_worker(project: Project, settings: Settings) -> None:
    """The marker stays until a worker has the lock, so at most one runs and one waits, however many hooks ask."""
    if not settings["worker"]:
        return
    marker = os.path.join(project.folder, WANTED)
    try:
        os.close(os.open(marker, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        if 0 <= time.time() - os.lstat(marker).st_mtime < LONGEST_WAIT:
            return
        remove(marker)  # its worker died, or the clock has jumped
        start_worker(project, settings)
        return
    script = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "__main__.py")
    _detach([sys.executable, "-I", "-S", script, "--worker", project.root])


def _detach(command: list[str]) -> None:
    if sys.platform == "win32":
        import subprocess

        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        null = subprocess.DEVNULL
        subprocess.Popen(command, stdin=null, stdout=null, stderr=null, creationflags=flags)
        return
    silenced = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    try:
        os.posix_spawn(command[0], command, os.environ, file_actions=silenced, setsid=True)
    except NotImplementedError:  # an older macOS or C library
        os.posix_spawn(command[0], command, os.environ, file_actions=silenced, setpgroup=0)
