"""The archive's git repository: reading objects, and adding a commit that appears whole or not at all.

It is bare, because a checked-out copy would be three times the size of all its objects. Only plumbing is used, so no
hook, filter, signature or identity of the user's comes into it.
"""

from __future__ import annotations

import glob
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from hippo.base import HippoError, programs
from hippo.base.files import read_object, remove, write_text
from hippo.project.git import REDIRECTING
from hippo.secrets import mask
from hippo.text import clip

MAIN = "refs/heads/main"
REPAIR = "Run `hippo verify`."
ATTRIBUTES = ".gitattributes"
_STATE = "hippo.json"
_MOST_PACKS = 40
_WRITING = ("fast-import", "repack", "prune")
_OPTIONS = (
    f"core.hooksPath={os.devnull}", "core.fsmonitor=false", "core.logAllRefUpdates=false", "gc.auto=0",
    "maintenance.auto=false", "push.gpgSign=false", "transfer.fsckObjects=true", "fetch.writeCommitGraph=false",
    "core.fsync=committed,reference", "fastimport.unpackLimit=0", "pack.compression=1", "repack.writeBitmaps=false",
    # These bound git's memory: segments are streamed and never compared, and packs are mapped a little at a time.
    "core.bigFileThreshold=512k", "core.packedGitWindowSize=8m", "core.packedGitLimit=32m", "pack.threads=1",
    "pack.window=0",  # segments do not repeat each other, and looking for deltas would unpack them all
)  # fmt: skip
_UNWANTED = (*REDIRECTING, "GIT_DEFAULT_HASH", "GIT_DEFAULT_REF_FORMAT", "GIT_NAMESPACE", "GIT_QUARANTINE_PATH")


class Damaged(HippoError):
    """Something that the archive should hold cannot be read."""


def _failure(action: str, said: bytes) -> HippoError:
    text = said.decode("utf-8", "replace")
    if any(sign in text for sign in ("No space left", "File too large", "Out of diskspace", "quota exceeded")):
        return HippoError("The disk is full.", "Free some space and run it again; nothing already saved is lost.")
    lines = [line for line in text.splitlines() if line.startswith(("fatal", "error", "remote", "!", " !"))]
    cause = clip(mask("; ".join(lines[:2]) or text), 300).rstrip(".") or "it was stopped"
    return Damaged(f"git {action} failed in the archive ({cause}).", REPAIR)


class Repository:
    def __init__(self, path: str) -> None:
        self.path = path

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.path)

    def start(self, *args: str, **streams: Any) -> subprocess.Popen[bytes]:
        env = {name: value for name, value in os.environ.items() if name not in _UNWANTED} | {"LC_ALL": "C"}
        options = [part for option in _OPTIONS for part in ("-c", option)]
        try:
            # Python ignores SIGXFSZ. Left so, git reports a limit on file size and does not die of it.
            command = [programs.require("git"), f"--git-dir={self.path}", *options, *args]
            with self._folder_lock(wanted=args[0] in _WRITING, alone=False) as held:
                return subprocess.Popen(command, env=env, restore_signals=False, pass_fds=held, **streams)
        except FileNotFoundError:
            raise HippoError(
                "The archive needs git, which is not installed.", "Install git, or run `hippo config archive false`."
            ) from None

    @contextmanager
    def _folder_lock(self, wanted: bool, alone: bool) -> Iterator[list[int]]:
        """Gives the descriptors of the lock, which lasts for as long as any process has them. Windows has none."""
        if sys.platform == "win32" or not (wanted and self.exists):
            yield []
            return
        import fcntl

        folder = os.open(self.path, os.O_RDONLY)
        try:
            with suppress(OSError):  # a network disk may not lock folders
                fcntl.flock(folder, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
            yield [folder]
        finally:
            os.close(folder)

    def wait_for_writers(self) -> None:
        """A killed hippo's git goes on alone, and to a reader the packs that it replaces would look damaged."""
        with self._folder_lock(wanted=True, alone=True):
            pass

    def attempt(self, *args: str) -> tuple[int, bytes, bytes]:
        with self.start(*args, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            out, said = process.communicate()
        return process.returncode, out, said

    def run(self, *args: str) -> str:
        status, out, said = self.attempt(*args)
        if status:
            raise _failure(args[0], said)
        return out.decode("utf-8", "replace")

    def create(self) -> None:
        draft = Repository(self.path + ".new")
        delete_folder(draft.path)
        os.makedirs(draft.path, 0o700)
        draft.run("-c", "init.defaultRefFormat=files", "-c", "init.defaultObjectFormat=sha1", "init", "--bare", "-q",
                  "--template=")  # fmt: skip
        write_text(os.path.join(draft.path, "HEAD"), f"ref: {MAIN}\n")
        os.rename(draft.path, self.path)

    def head(self, ref: str = MAIN) -> str:
        """The commit at a ref; empty if there is none. It is read from its file, to spare a process."""
        try:
            with open(os.path.join(self.path, ref), encoding="ascii", errors="replace") as file:
                return file.read(100).strip() or "damaged"
        except (FileNotFoundError, NotADirectoryError):
            packed = os.path.exists(os.path.join(self.path, "packed-refs"))
            return self.attempt("rev-parse", "-q", "--verify", ref)[1].decode().strip() if packed else ""

    def files(self, commit: str = "") -> dict[str, str]:
        """The object of each plain file of a commit, by path. The default is the archive as it stands."""
        commit = commit or self.head()
        listed = self.run("ls-tree", "-r", "-z", commit).split("\0") if commit else []
        entries = (entry.partition("\t") for entry in listed if entry.startswith("100"))
        return {path: facts.rpartition(" ")[2] for facts, _, path in entries}

    def state(self) -> dict[str, Any]:
        """This machine's notes on the archive. They are not committed, and losing them costs only time."""
        try:
            return read_object(os.path.join(self.path, _STATE))
        except HippoError:
            return {}

    def note(self, **changes: Any) -> None:
        write_text(os.path.join(self.path, _STATE), json.dumps(self.state() | changes))

    @contextmanager
    def reading(self) -> Iterator[Objects]:
        objects = Objects(self)
        try:
            yield objects
        finally:
            objects.close()

    @contextmanager
    def committing(self, message: str, ref: str = MAIN, afresh: bool = False) -> Iterator[Commit]:
        """Objects are written first and the ref moves last. With `afresh` the commit has no parent and no files."""
        self._clear_leftovers()
        parent = "" if afresh else self.head(ref)
        command = ["fast-import", "--quiet", "--done", "--depth=0"]
        if afresh:
            command.append("--force")
        process = self.start(*command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert process.stdin and process.stderr
        try:
            commit = Commit(process.stdin)
            yield commit
            commit.finish(ref, parent, message, afresh)
        except BrokenPipeError:
            pass  # git says why
        finally:
            with suppress(OSError):
                process.stdin.close()  # without `done`, git leaves the ref alone
            with process.stderr:
                said = process.stderr.read()
            if process.wait():
                self._clear_leftovers()
        if process.returncode:
            raise _failure("fast-import", said)

    def _inside(self, *patterns: str) -> list[str]:
        base = glob.escape(self.path)
        return [path for pattern in patterns for path in glob.glob(os.path.join(base, pattern), recursive=True)]

    def _clear_leftovers(self) -> None:
        """What a killed git leaves behind. The caller holds the archive's lock, so none of it is in use."""
        packs = ("objects/pack/tmp_*", "objects/pack/.tmp-*", "objects/pack/*.keep", "objects/*/tmp_obj_*")
        for path in self._inside("refs/**/*.lock", "*.lock", "fast_import_crash_*", *packs):
            remove(path)

    def tidy(self) -> None:
        """Each commit adds a pack. Merging them is optional, so a failure here is left for `verify` to find."""
        if len(self._inside("objects/pack/*.pack")) > _MOST_PACKS:
            self.attempt("repack", "-a", "-d", "-q")

    def drop_refs(self, prefix: str) -> None:
        for ref in self.run("for-each-ref", "--format=%(refname)", prefix).split():
            if ref != MAIN:
                self.run("update-ref", "-d", ref)

    def erase_unreachable(self) -> None:
        """Leave only the objects that a ref leads to."""
        self._clear_leftovers()
        delete_folder(os.path.join(self.path, "logs"))
        self.run("repack", "-a", "-d", "-q")
        self.run("prune", "--expire=now")
        for pack in self._inside("objects/pack/*.pack"):
            if not os.path.exists(pack[: -len("pack")] + "idx"):
                remove(pack)


class Objects:
    """Reads objects through one git process."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, name: str, limit: int) -> bytes:
        if not self._process:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            self._process = self._repository.start("cat-file", "--batch", **pipes)
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):
            self._process.stdin.write(f"{name}\n".encode())
            self._process.stdin.flush()
            header = self._process.stdout.readline().split()
            if len(header) == 3 and (size := int(header[2])) <= limit:
                data = self._process.stdout.read(size)
                if len(data) == size and self._process.stdout.read(1) == b"\n":
                    return data
        self.close()  # git dies on a corrupt object; the next read gets a new process
        raise Damaged(f"The archive's object {name[:12]} cannot be read.", REPAIR)

    def close(self) -> None:
        if self._process:
            self._process.kill()
            with suppress(OSError), self._process:
                self._process = None


class Commit:
    """A commit being streamed to git. Paths are hippo's own making, and never need quoting."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._changes: list[str] = []

    def write(self, path: str, data: bytes) -> None:
        mark = f":{len(self._changes) + 1}"
        self._pipe.write(f"blob\nmark {mark}\ndata {len(data)}\n".encode())
        self._pipe.write(data)
        self.link(path, mark)

    def link(self, path: str, name: str) -> None:
        """Put an object that git already has at a path."""
        self._changes.append(f"M 100644 {name} {path}\n")

    def delete(self, path: str) -> None:
        self._changes.append(f"D {path}\n")

    def finish(self, ref: str, parent: str, message: str, even_if_empty: bool) -> None:
        if self._changes or even_if_empty:
            if not parent:
                self.write(ATTRIBUTES, b"* -text\n")  # a clone must not convert line ends
            header = f"commit {ref}\ncommitter hippo <hippo@localhost> {int(time.time())} +0000\n"
            header += f"data {len(message.encode())}\n{message}\n"
            if parent:
                header += f"from {parent}\n"
            self._pipe.write("".join([header, *self._changes, "\n"]).encode())
        self._pipe.write(b"done\n")


def delete_folder(path: str) -> None:
    """git makes its objects read-only, which on Windows keeps them from being deleted."""
    if os.path.isdir(path):
        for folder, _, names in os.walk(path) if os.name == "nt" else ():
            for name in names:
                os.chmod(os.path.join(folder, name), 0o600)
        shutil.rmtree(path)
