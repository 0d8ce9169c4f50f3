"""The command line's error boundary: an expected failure gets its cause and remedy, and a bug gets logged."""

from __future__ import annotations

import errno
import io
import os
import sys

from hippo import packages
from hippo.errors import HippoError
from hippo.lean import sqlite


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def explain(error: Exception) -> HippoError | None:
    """The error in the user's terms, or None if it is a bug."""
    if isinstance(error, HippoError):
        return error
    full = "disk is full" in str(error) or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EFBIG)
    if full and isinstance(error, (OSError, sqlite.Error)):
        return HippoError("The disk is full.", "Free some space and run it again; nothing already saved is lost.")
    if isinstance(error, OSError):
        cause = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
        return HippoError(cause, "Check the path and its permissions.")
    if isinstance(error, sqlite.DatabaseError):
        return HippoError(f"The database cannot be used: {error}.", "Run `hippo doctor --fix`.")
    return None


def run_command(args: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe is not UTF-8 unless told so
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        packages.require(progress=_say)
        from hippo.cli.main import dispatch

        status = dispatch(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if expected := explain(error):
            _say(f"hippo: {expected}")
            return 1
        from hippo import log
        from hippo.secrets import mask

        log.record("command", "", error)
        _say(f"hippo: this is a bug in hippo: {type(error).__name__}: {mask(str(error))}. Details: {log.path()}")
        return 70
