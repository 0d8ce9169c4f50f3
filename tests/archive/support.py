"""Looking into an archive as a stranger would, with git alone, and tampering with one."""

import hashlib
import json
import os
import subprocess
from pathlib import Path

from hippo.archive.repository import Repository
from hippo.base import pool
from tests.support import Box


def git(repository, *args, check=True):
    return subprocess.run(["git", f"--git-dir={repository}", *map(str, args)], check=check, capture_output=True).stdout


def archive_of(box):
    return Path(box.json("verify", check=False)["archive"])


def paths(repository, commit="main"):
    return git(repository, "ls-tree", "-r", "--name-only", commit).decode().split()


def manifest(repository, session="s1", transcript="main"):
    return json.loads(git(repository, "show", f"main:sessions/{session}/{transcript}/manifest.json"))


def rebuilt(repository, session="s1", transcript="main", generation=1):
    """The bytes of one generation, checked as the documentation says."""
    whole, reached = b"", 0
    for segment in manifest(repository, session, transcript)["generations"][generation - 1]:
        assert segment["start"] == reached
        reached = segment["end"]
        if "gap" not in segment:
            name = f"sessions/{session}/{transcript}/g{generation}/{segment['start']:012}-{reached:012}.jsonl"
            data = git(repository, "show", f"main:{name}")
            assert (len(data), hashlib.sha256(data).hexdigest()) == (reached - segment["start"], segment["sha256"])
            whole += data
    return whole


def every_object(repository):
    """All that git holds, whether or not anything leads to it."""
    return git(repository, "cat-file", "--batch-all-objects", "--batch")


def tamper(repository, changes, ref="refs/heads/main"):
    """Commit {path: bytes, or None to delete}."""
    with Repository(str(repository)).committing("Tamper", ref) as commit:
        for path, data in changes.items():
            commit.delete(path) if data is None else commit.write(path, data)


def take(box, session, *records):
    return box.json("capture", box.append(session, *records))


def recalled(box, *query):
    return [hit["text"] for hit in box.json("recall", "--history", *query)["history"]]


def other_machine(box, name="laptop"):
    """Another project has another archive, which is all that another machine is to a remote."""
    return Box(box.project.parent / name, box.home)


def die():
    os._exit(1)


def use_the_pool(monkeypatch, dying=False):
    """However little work there is, and however few cores. What a test patches is not patched in its processes."""
    monkeypatch.setattr(pool, "_WORTH_A_POOL", 0)
    monkeypatch.setattr(pool, "cores", lambda: 2)
    if dying:
        monkeypatch.setattr(pool, "_prepare", die)
