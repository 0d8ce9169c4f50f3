"""What the user has to be told, and only once."""

from __future__ import annotations

import os

from hippo.base.lean import digest, dumps, loads
from hippo.memories import memory_table
from hippo.memories.injection import mark_of
from hippo.project import runtime_folder
from hippo.text import clip, count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call

_MOST_SHOWN = 10
_REMIND_AFTER = 7 * 86_400  # seconds; Claude Code deletes a transcript after 30 days, archived or not


def warn_of_missing_packages(call: Call) -> None:
    """The build runs in the background, so its failure may first be seen at a prompt."""
    if call.window.notes.get("warned") or not os.path.exists(os.path.join(runtime_folder(), "core.failed")):
        return
    from hippo.project.packages import last_failure

    if failure := last_failure():
        call.notices.append(failure)
        call.window.note({"warned": True})


def pass_on_invitation(call: Call) -> None:
    """Sleep's line about /hippo:reflect. The first backfill ends in mid-session, so a prompt may be first to see it."""
    if invitation := call.ws.store.meta.get("invitation"):
        call.notices.append(invitation)
        call.set_meta("invitation", None)


def report_sleep(call: Call) -> None:
    """For the user alone, who sees some of what was learned, and so can object to it."""
    store = call.ws.store
    report = store.meta.get("sleep_report")
    if not report:
        return
    from hippo.upkeep.report import learned_lines, sentence

    if said := sentence(report):
        learned = learned_lines(memory_table.learned_after(store, store.meta.get("reported_row", 0), 50))
        ending = ["/hippo:review lets you keep, reword or reject what was learned."] if learned else []
        call.notices.append("\n".join([f"hippo: {said}", *learned, *ending]))
    call.set_meta("sleep_report", None)
    call.set_meta("reported_row", memory_table.last_row(store))


def warn_of_problems(call: Call) -> None:
    """With the settings, and those that sleep found with git and the disk. One that lasts is repeated once a week."""
    ws = call.ws
    meta = ws.store.meta
    if not (ws.settings.problems or "problems" in meta or "disk_risk" in meta or "told" in meta):
        return
    problems = [*map(str, ws.settings.problems), *meta.get("problems", "").splitlines()]
    told: dict[str, float] = loads(meta.get("told", "{}"))
    still_told = {}
    for problem in filter(None, [*problems, meta.get("disk_risk")]):
        key = digest(problem)
        still_told[key] = told.get(key, 0.0)
        if key not in told or (problem in problems and abs(ws.now - told[key]) > _REMIND_AFTER):
            call.notices.append(f"hippo: {problem}")
            still_told[key] = ws.now
    if still_told != told:
        call.set_meta("told", dumps(still_told) if still_told else None)


def show_the_repositorys_rules(call: Call) -> None:
    """Once for each wording. Somebody else may have written them, and the agent is about to be told."""
    came = [memory for memory in call.offered if memory.from_repository and (memory.rule or memory.pinned)]
    if not came:
        return
    shown = str(call.ws.store.meta.get("shown_from_repository", "")).split()
    new = [memory for memory in came if mark_of(memory) not in shown]
    if not new:
        return
    lines = [
        f"hippo: this repository's files give the agent {count(len(new), 'rule')}. /hippo:review keeps or rejects one."
    ]
    lines += [f"  {memory.id}  {clip(memory.text, 200)}" for memory in new[:_MOST_SHOWN]]
    if len(new) > _MOST_SHOWN:
        lines.append(f"  and {len(new) - _MOST_SHOWN} more")
    call.notices.append("\n".join(lines))
    call.set_meta("shown_from_repository", " ".join([*shown, *map(mark_of, new)][-1000:]))


def pass_on_news(call: Call) -> None:
    """What a command or the worker has left for the user."""
    if news := call.ws.store.meta.get("news"):
        call.notices.append(news)
        call.set_meta("news", None)
