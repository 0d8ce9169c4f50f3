"""Erasing sessions for good: from the archive and git's objects, the index, the store and its backups."""

from __future__ import annotations

import glob
import json
from collections.abc import Callable
from dataclasses import dataclass, field

from hippo import agents
from hippo.agents import withheld
from hippo.agents.withheld import keep_off_the_record
from hippo.archive import first_ids
from hippo.archive.manifest import session_named, session_of
from hippo.archive.opening import FORGOTTEN, archive_of, beside, forgotten_in, locked, snapshot_of
from hippo.archive.reading import Snapshot
from hippo.archive.repository import Repository, delete_folder
from hippo.archive.sources import safe_name
from hippo.base.files import size_of, write_text
from hippo.history import index
from hippo.history.history_db import History
from hippo.memories import memory_table, quotes
from hippo.store import Store, places, sessions
from hippo.store.workspace import Workspace
from hippo.text import day_of
from hippo.upkeep import databases, vectors
from hippo.upkeep.backup import damaged_copies, erase_everywhere
from hippo.upkeep.forget_forks import Copies
from hippo.upkeep.lock import one_at_a_time


def _ended_before(ws: Workspace, archive: Repository, moment: float, dry_run: bool = False) -> list[str]:
    """By their turns, or failing those by the hooks. A dry run goes by the index as it stands."""
    ended = {session.id: session.touched for session in sessions.latest(ws.store, -1)}
    if archive.head():
        if not dry_run:
            index.update(ws, archive)
        if not dry_run or index.is_current(ws, archive):
            with History(ws.store.folder) as turns:
                ended |= turns.last_times()
    return sorted(name for name, last in ended.items() if last < moment)


@dataclass
class Forgotten:
    sessions: list[str] = field(default_factory=list)
    forks: list[str] = field(default_factory=list)  # the sessions that lost their copies of its records
    originals: list[str] = field(default_factory=list)  # those that it was forked from, which keep theirs
    sharing: list[str] = field(default_factory=list)  # those that may be either, and keep theirs too
    repeating: list[str] = field(default_factory=list)  # forks whose copies cannot be told from their own words
    memories: list[str] = field(default_factory=list)  # those that came from it, and stay
    damaged_copies: list[str] = field(default_factory=list)  # databases that were set aside, and may hold its words

    def remarks(self) -> list[str]:
        return [
            *(f"Its fork {name} has lost the copied messages, and keeps its own." for name in self.forks),
            *(
                f"It was forked from {name}, which still has the earlier messages: `hippo forget --session {name}`."
                for name in self.originals
            ),
            *(
                f"It shared messages with {name}, which still has them: `hippo forget --session {name}`."
                for name in self.sharing
            ),
            *(f"Its fork {name} repeats its messages: `hippo forget --session {name}`." for name in self.repeating),
            *(f"The memory {name} came from it, and stays: `hippo forget {name} --purge`." for name in self.memories),
            *(f"{path} was set aside as damaged and may still have its words." for path in self.damaged_copies),
        ]


def forget(
    ws: Workspace, session: str = "", before: float = 0.0, ask: Callable[[int, int], None] | None = None
) -> Forgotten:
    """Erase one session, or all that ended before a moment. They are never captured again, nor are copies in forks.

    The list of forgotten sessions is written first, so a run that was killed is completed by running it again.
    `ask` gets how many would go and how many there are, and may raise to stop it.
    """
    if not ws.store.folder:
        return Forgotten([session_named(session, set())] if session else [])
    archive = archive_of(ws)
    with one_at_a_time(ws), locked(archive):  # or a sleep could be making a backup that still has them
        forgotten = forgotten_in(archive)
        archived = set(map(session_of, archive.files())) - {""}
        seen = {known.id for known in sessions.latest(ws.store, -1)}
        if session:
            chosen = [session_named(session, archived | forgotten | seen)]
        else:
            chosen = _ended_before(ws, archive, before)
        if not chosen:
            return Forgotten()
        if ask:
            ask(len(chosen), len(archived | seen))
        done = Forgotten(chosen, damaged_copies=damaged_copies(ws.store))
        forgotten |= {*chosen, *map(safe_name, chosen)}
        write_text(beside(archive, FORGOTTEN), json.dumps(dict.fromkeys(sorted(forgotten), True), indent=1) + "\n")
        transcripts = places.followed_transcripts(ws)
        done.repeating = _repeating(transcripts, forgotten)
        done.memories = [memory.id for memory in memory_table.every(ws.store) if memory.origin.session in chosen]
        for name in chosen:
            keep_off_the_record(f"{name}.jsonl")  # or a hook of a resumed session would read it back into a ledger
            keep_off_the_record(transcripts.get(name, ""))
        index.erase(ws, archive, forgotten)
        try:
            if archive.exists:
                _erase(archive, forgotten, ws.store, done)
        finally:
            _erase_from_stores(ws, done, transcripts)
        if archive.exists:
            if done.forks:
                index.erase(ws, archive, done.forks)  # they are read again, without the copies
            index.update(ws, archive)
            vectors.catch_up(ws)
    return done


def _repeating(transcripts: dict[str, str], forgotten: set[str]) -> list[str]:
    found = []
    for name, path in transcripts.items():
        branching = agents.of_transcript(path).branching(path)
        if branching and branching.repeats_records and branching.session in forgotten and name not in forgotten:
            found.append(name)
    return found


def _erase(archive: Repository, forgotten: set[str], store: Store, done: Forgotten) -> None:
    """Start the history anew from what stays. What was derived across sessions, or from a fork, goes too."""
    with snapshot_of(archive) as snapshot:
        copies = Copies(snapshot, sorted(forgotten), store, first_ids.listed(archive))
        first_ids.replace(archive, copies.first_ids)
        withheld.withhold(copies.ids)
        done.forks = sorted({fork.session for fork in copies.forks})
        done.originals = sorted(set(copies.originals))
        done.sharing = sorted(set(copies.sharing) - {*done.forks, *done.originals})
        _start_anew(archive, snapshot, forgotten, copies)
    _erase_objects(archive)


def _start_anew(archive: Repository, snapshot: Snapshot, without: set[str], copies: Copies | None) -> None:
    forked = copies.forks if copies else []
    rewritten = tuple(folder for fork in forked for folder in (f"{fork.folder}/", f"derived/{fork.session}/"))
    with archive.committing("Start anew, without the erased sessions", afresh=True) as commit:
        for path, name in snapshot.files.items():
            if session_of(path) and session_of(path) not in without and not path.startswith(rewritten):
                commit.link(path, name)
        if copies:
            for fork in forked:
                copies.rewrite(fork, commit)


def _erase_objects(archive: Repository) -> None:
    archive.drop_refs("refs/")
    archive.erase_unreachable()
    for folder in glob.glob(glob.escape(archive.path) + ".*/"):  # copies that a repair left
        delete_folder(folder)


def _erase_from_stores(ws: Workspace, done: Forgotten, transcripts: dict[str, str]) -> None:
    """The transcripts on disk tell of what the archive lacks: newer records, and forks that it has not taken in."""
    for name in transcripts.keys() & done.sessions:
        is_copy = bool(done.originals or done.sharing)
        withheld.watch(transcripts[name], size_of(transcripts[name]) if is_copy else 0)
    others = transcripts.keys() - {*done.sessions, *done.originals, *done.sharing}
    stale = {*done.forks, *(name for name in others if withheld.withheld_ids(transcripts[name]) is not None)}

    def erase(store: Store) -> None:
        databases.erase_copies(store, sorted(stale), done.sessions)
        databases.erase_sessions(store, done.sessions)

    erase_everywhere(ws, ws.store, erase)
    for store in ws.stores()[1:]:
        if quotes.any_from(store, done.sessions):
            erase_everywhere(ws, store, lambda each: databases.erase_sessions(each, done.sessions))


def expiry_cutoff(ws: Workspace) -> float:
    """A session that ended before this moment is not kept. It is 0 if all are."""
    days: int = ws.settings["archive_days"]
    return ws.now - days * 86_400 if days else 0.0


def expire(ws: Workspace, dry_run: bool = False) -> dict[str, int]:
    """A step of sleep: erase the sessions that are older than `archive_days`, once a day.

    Unlike a forgotten one, such a session is recorded again if it is resumed, and memories keep their quotations.
    """
    days = ws.settings["archive_days"]
    today = f"{day_of(ws.now)} {days}"
    if not days or ws.store.meta.get("expired") == today:
        return {}
    archive = archive_of(ws)
    cutoff = expiry_cutoff(ws)
    if dry_run:
        return {"expired": len(_ended_before(ws, archive, cutoff, dry_run=True))}
    with locked(archive):
        old = _ended_before(ws, archive, cutoff)
        if old and archive.exists:  # or `verify` would miss them
            sources = archive.state().get("sources", {})
            for facts in sources.values():
                if session_of(facts.get("manifest", "")) in old:
                    del facts["manifest"]
            archive.note(sources=sources)
        if old:
            index.erase(ws, archive, old)
            if archive.exists:
                with snapshot_of(archive) as snapshot:
                    _start_anew(archive, snapshot, set(old), None)
                _erase_objects(archive)
                index.update(ws, archive)
            erase_everywhere(ws, ws.store, lambda each: databases.erase_sessions(each, old, keep_quotes=True))
    with ws.store.write():
        ws.store.set("expired", today)
    return {"expired": len(old)}
