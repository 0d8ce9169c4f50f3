"""Sleep: the one maintenance pass. Each step is safe to repeat and to kill, and costs little when nothing is new."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from hippo.agents import withheld
from hippo.agents.withheld import name_of
from hippo.base.files import remove
from hippo.history import commit_index
from hippo.importers.notes import import_notes
from hippo.journal import upkeep as journal
from hippo.memories import memory_table, mirrors
from hippo.memories.anchors import anchor_memories
from hippo.memories.citations import complete_quotes
from hippo.memories.consolidate import consolidate
from hippo.project import log, pauses
from hippo.project.background import LONGEST_WAIT, WANTED
from hippo.rules.commit_lessons import learn_commits
from hippo.rules.enforcing import settle_hints
from hippo.rules.invite import invite_to_reflect
from hippo.store import events
from hippo.store.damage import is_damage
from hippo.store.places import note_agents_folders, transcripts_to_pause
from hippo.store.workspace import Workspace
from hippo.upkeep import backup, capture, databases, health, report, transcripts
from hippo.upkeep.forget_sessions import expire
from hippo.upkeep.keep_true import keep_true
from hippo.upkeep.lock import one_at_a_time
from hippo.upkeep.redate import redate
from hippo.upkeep.refresh import refresh
from hippo.upkeep.tend_fixes import tend_fixes

Progress = Callable[[str], None]


def sleep(ws: Workspace, dry_run: bool = False, progress: Progress | None = None, wait: float = -1) -> dict[str, int]:
    """Returns counts of what was, or would be, done. If a step fails the others still run, and then it is raised."""
    if ws.settings["paused"]:
        return {}
    if dry_run:
        return _preview(ws)
    with one_at_a_time(ws, wait):
        return _sleep(ws, progress)


def sleep_if_wanted(ws: Workspace) -> None:
    """For the worker, whose work another sleep may have done while it was starting."""
    marker = os.path.join(ws.project.folder, WANTED)
    if os.path.lexists(marker) and not ws.settings["paused"]:
        with one_at_a_time(ws, LONGEST_WAIT):
            if os.path.lexists(marker):
                _sleep(ws, None)


def _sleep(ws: Workspace, progress: Progress | None) -> dict[str, int]:
    remove(os.path.join(ws.project.folder, WANTED))  # whatever was asked for until now is about to be done
    done: Counter[str] = Counter()
    failure: Exception | None = None
    for step in _steps(ws, progress):
        try:
            done.update(step())
        except Exception as error:
            if is_damage(error) and ws.recover(error):
                done.update(refresh(ws))
            log.record("worker", ws.project.root, error)
            failure = failure or error
    _report(ws, +done, succeeded=failure is None)
    if failure:
        raise failure
    return dict(+done)


def _steps(ws: Workspace, progress: Progress | None) -> Iterator[Callable[[], dict[str, int]]]:
    yield lambda: _note_start(ws)
    yield lambda: backup.refill_global(ws)
    yield lambda: refresh(ws)
    if ws.settings["paused"]:  # the project has moved, and its pause has only now been found
        return
    yield lambda: health.check(ws)
    yield note_agents_folders
    yield lambda: watch_earlier_pauses(ws)
    backlog = transcripts.Backlog(ws)
    yield lambda: backlog.add_known(capture.forgotten_sessions(ws))
    yield lambda: {"archived": capture.catch_up(ws, progress, backlog)["sessions"]}
    yield backlog.learn
    if ws.settings["learn"]:
        yield lambda: {"notes": len(import_notes(ws))}
        yield lambda: {"commits": len(learn_commits(ws))}
    yield lambda: tend_fixes(ws)
    yield lambda: anchor_memories(ws)
    for store in ws.stores():
        yield partial(consolidate, ws, store)
    yield lambda: keep_true(ws)
    yield lambda: capture.make_vectors(ws, progress)
    yield lambda: expire(ws)
    yield lambda: journal.catch_up(ws, progress)
    yield lambda: commit_index.catch_up(ws)
    yield lambda: complete_quotes(ws)
    yield lambda: redate(ws)
    yield lambda: invite_to_reflect(ws)
    yield lambda: _tidy(ws)


def _note_start(ws: Workspace) -> dict[str, int]:
    with ws.store.write():
        ws.store.set("sleep_began", ws.now)
    return {}


def _tidy(ws: Workspace) -> dict[str, int]:
    settle_hints(ws)
    for store in ws.stores():
        mirrors.flush(store)
        databases.prune(store, ws.now)
        if memory_table.last_row(store) - store.meta.get("merged_at", 0) > 200:
            databases.merge_index(store)
        backup.back_up(ws, store)
    return {}


def _report(ws: Workspace, done: Counter[str], succeeded: bool) -> None:
    store = ws.store
    with store.write():
        store.refresh()
        store.set("sleep_report", report.added(store.meta.get("sleep_report", ""), done) or None)
        if succeeded:
            store.set("slept_at", ws.now)
        if said := report.phrases(done):
            events.add(store, ws.now, "slept", why=", ".join(said))


def _preview(ws: Workspace) -> dict[str, int]:
    done = transcripts.preview(ws, capture.forgotten_sessions(ws))
    done.update(expire(ws, dry_run=True))
    if ws.settings["learn"]:
        done.update(notes=len(import_notes(ws, dry_run=True)), commits=len(learn_commits(ws, dry_run=True)))
    for store in ws.stores():
        done.update(consolidate(ws, store, dry_run=True))
        for folder in (mirrors.SHARED, mirrors.LOCAL) if store.folder else ():
            done["synced"] += len(mirrors.differences(store, folder)[0])
    return dict(+done)


def watch_earlier_pauses(ws: Workspace) -> dict[str, int]:
    """A step of sleep, done once. 0.1.0 noted the bytes of a pause, but nothing by which to know a fork of them."""
    if not ws.store.meta.get("pauses_watched") and not ws.settings.in_doubt:
        spans = pauses.recorded()["spans"]
        for transcript in transcripts_to_pause(ws, False, []) if spans else ():
            if name_of(transcript) in spans:
                withheld.withhold_spans(transcript, spans[name_of(transcript)])
                withheld.watch(transcript, pauses.FOREVER)
        with ws.store.write():
            ws.store.set("pauses_watched", 1)
    return {}
