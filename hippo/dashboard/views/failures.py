"""The view of failed commands, each with its fix."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hippo.dashboard.views.memories import Paging, paged
from hippo.dashboard.views.viewer import Viewer
from hippo.fixes import failures, fixes
from hippo.memories import Memory, memory_table

if TYPE_CHECKING:
    from hippo.fixes.failures import Failure


class FailureWithFix(NamedTuple):
    failure: Failure
    lesson: Memory | None
    once: str  # a fix that was seen to work once, and is not yet a lesson

    @property
    def is_fixed(self) -> bool:
        return bool(self.once or (self.lesson and self.lesson.live and not self.lesson.marked_bad))


class FailureLog(NamedTuple):
    failures: Sequence[FailureWithFix]
    paging: Paging
    counts: dict[str, int]  # for each choice of `only`
    totals: Mapping[str, int]


def _with_fix(ws: Viewer, failure: Failure) -> FailureWithFix:
    if failure["lesson"]:
        lesson = ws.named(failure["lesson"])
        return FailureWithFix(failure, lesson and memory_table.current(ws.store_of(lesson.scope), lesson), "")
    fix = failure["fix"]
    return FailureWithFix(failure, None, fixes.lesson_text(fix) if fix and fixes.is_fix(fix) else "")


def failure_log(ws: Viewer, only: str, page: int) -> FailureLog:
    """The most frequent first. `only` is "repeating", "fixed" or empty."""
    listed = sorted(failures.listed(ws.store, -1), key=lambda failure: -failure["count"])
    found = [_with_fix(ws, failure) for failure in listed]
    groups = {
        "": found,
        "repeating": [one for one in found if one.failure["count"] > 1],
        "fixed": [one for one in found if one.is_fixed],
    }
    shown, paging = paged(groups[only], page)
    return FailureLog(shown, paging, {name: len(group) for name, group in groups.items()}, failures.totals(ws.store))
