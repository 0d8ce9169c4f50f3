"""What any part of hippo needs: errors, limits, files and quick start-up.

This file has the failures that are expected, each with what to do next. Anything else that is raised is a bug.
"""

from __future__ import annotations

from hippo.base.lean import sqlite


class HippoError(Exception):
    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(f"{message} {remedy}".strip())
        self.message, self.remedy = message, remedy


class Refused(HippoError):
    """The write path declined a text."""


class UnknownInput(HippoError):
    """An agent, event or record that hippo passes over. It is logged, and is no fault."""


class Busy(HippoError):
    """Another process holds the store for longer than this one may wait."""


class Unwritable(Busy):
    """The store's disk is full or read-only. As with a busy store, an answer is still given."""


def explain(error: Exception) -> HippoError | None:
    """The error in the user's terms, or None if it is a bug."""
    import errno

    if isinstance(error, HippoError):
        return error
    full = "disk is full" in str(error) or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EFBIG)
    if full and isinstance(error, (OSError, sqlite.Error)):
        return HippoError("The disk is full.", "Free some space and run it again; nothing already saved is lost.")
    if isinstance(error, OSError):
        cause = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
        return HippoError(cause, "Check the path and its permissions.")
    if isinstance(error, sqlite.DatabaseError):
        remedy = "Check that the disk has space and the folder can be written, then run `hippo doctor --fix`."
        return HippoError(f"The database cannot be used: {error}.", remedy)
    return None


def is_busy(error: Exception) -> bool:
    return "locked" in str(error) or "busy" in str(error)
