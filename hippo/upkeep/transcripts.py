"""Learning from whole transcripts, off the hot path: those that the hooks have seen, and those that are captured."""

from __future__ import annotations

import os
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING

from hippo import agents
from hippo.agents.files import is_packed, open_transcript, transcript_size
from hippo.archive.manifest import MAIN
from hippo.archive.reading import UNREADABLE
from hippo.archive.sources import identify
from hippo.fixes import refusals
from hippo.fixes.attempts import FIXED
from hippo.fixes.learning import learn_from
from hippo.journal import journal_table
from hippo.memories import memory_table, mirrors
from hippo.sessions import ledger_table, spool
from hippo.sessions.follow import follow, follow_file, write_of
from hippo.store import places, sessions
from hippo.store.workspace import Workspace
from hippo.text.dates import moment_of

if TYPE_CHECKING:
    from hippo.fixes.attempts import Finding
    from hippo.sessions.records import Ledger
    from hippo.store.writes import Write
    from hippo.upkeep.one_reading import MadeLedger


def _session_of(transcript: str) -> str:
    if agents.of_transcript(transcript) is agents.usual():
        return os.path.basename(transcript).removesuffix(".jsonl")
    return identify(transcript)[0]


def _subagent_of(transcript: str) -> str:
    known = agents.of_transcript(transcript).identify(transcript)
    return known[1] if known else os.path.basename(transcript).removesuffix(".jsonl").removeprefix("agent-")


def _known(ws: Workspace, forgotten: set[str]) -> dict[str, str]:
    """Each ledger's name and transcript. On first use that includes the sessions from before hippo."""
    found = places.followed_transcripts(ws)
    if ws.store.meta.get("learned:backfill") != places.places_searched() and places.may_backfill(ws):
        earlier = {_session_of(path): path for path in sorted(places.to_backfill(ws.project), key=os.path.getmtime)}
        found = {name: path for name, path in earlier.items() if not journal_table.get(ws.store, name)} | found
    for name in forgotten & found.keys():
        del found[name]
    for session, transcript in list(found.items()):
        for path in places.subagent_transcripts(transcript):
            found[f"{session}/{_subagent_of(path)}"] = path
    return found


def _ledger_name(path: str) -> str:
    session, transcript = identify(path)
    return session if transcript == MAIN else f"{session}/{transcript.removeprefix('agent-')}"


class Backlog:
    """The transcripts that one sleep or capture learns from.

    A capture reads the newest first, and hands over the ledgers that it makes on the way. What a failure teaches
    depends on those before it, so the findings wait for `learn`, which goes from the oldest to the newest.
    """

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._known: dict[str, str] = {}  # each ledger's name and transcript
        self._names: dict[str, str] = {}  # the same, the other way round
        self._followed: dict[str, str] | None = None
        self._findings: dict[str, list[Finding]] = {}  # of the ledgers that were handed over, by name
        self._may_be_forks: dict[str, MadeLedger] = {}
        self._is_for_sleep = False
        self.captured: list[str] = []  # the paths that had new bytes, oldest first

    def add_known(self, forgotten: set[str]) -> dict[str, int]:
        """A step of sleep. The hooks have not read all of their sessions, as at the end of one that died."""
        if not self._ws.settings.in_doubt:
            self._known = _known(self._ws, forgotten)
            self._names = {path: name for name, path in self._known.items()}
            self._is_for_sleep = True
        return {}

    def _source_of(self, name: str, captured: str) -> str:
        """A session that the hooks follow is read from its own transcript: the captured file may be an older copy."""
        if self._followed is None:
            self._followed = places.followed_transcripts(self._ws)
        return self._known.get(name) or self._followed.get(name, captured)

    def ledger_to_make(self, path: str) -> str:
        """The name of the ledger that can be made of this file alone; empty if it needs the store."""
        name = self._names.get(path) or _ledger_name(path)
        store = self._ws.store
        has_a_past = ledger_table.ledger(store, name) or refusals.standing(store, name.partition("/")[0])
        return "" if has_a_past or self._source_of(name, path) != path else name

    def keep(self, name: str, path: str, made: MadeLedger) -> None:
        if made.boundary:
            self._may_be_forks[name] = made  # its parent would be older, and is yet to come
        else:
            self._keep(name, path, made)

    def _keep(self, name: str, path: str, made: MadeLedger) -> None:
        """Until its findings are learned, a ledger is marked to be read again: so a kill loses none of them."""
        store = self._ws.store
        session = name.partition("/")[0]
        if ledger_table.ledger(store, name) or (name != session and not ledger_table.ledger_offset(store, session)):
            return  # a hook has got there first, or a subagent would come before its session
        write = write_of(self._ws, name, made.ledger, made.findings, from_offset=0)
        self._findings[name] = write["findings"]
        if write["findings"]:
            write["findings"] = []
            write["ledger"]["reread"] = True
            write["ledger"]["learned_to"] = 0
        self._save(name, path, write["ledger"], [write])

    def _is_followed_later(self, name: str, path: str) -> bool:
        return name in self._known and not is_packed(path)

    def _save(self, name: str, path: str, ledger: Ledger, writes: list[Write]) -> None:
        with self._ws.store.write():
            unseen = sessions.new(name.partition("/")[0], moment_of(ledger["time"]) or os.path.getmtime(path))
            unseen.ended = unseen.touched
            if self._is_followed_later(name, path) and "/" not in name:
                unseen.transcript = path
            sessions.add(self._ws.store, unseen.row())
            spool.make_all(self._ws, writes)

    def _learn_findings(self, name: str, findings: list[Finding]) -> None:
        store = self._ws.store
        with store.write():
            ledger = ledger_table.ledger(store, name)
            if not (ledger and ledger["reread"]):
                return  # a hook has read it all again, and has drawn the same lessons
            learn_from(self._ws, name.partition("/")[0], ledger, findings)
            if not ledger["learned_to"]:
                ledger["learned_to"] = ledger["offset"]
                ledger["reread"] = False
            ledger_table.amend_ledger(store, name, ledger)

    def _learn_from(self, name: str, path: str, offsets: dict[str, int]) -> None:
        made = self._may_be_forks.pop(name, None)
        if made and not ledger_table.ledgers_holding(self._ws.store, made.boundary):
            self._keep(name, path, made)
        if name in self._findings:
            if findings := self._findings[name]:
                self._learn_findings(name, findings)
                self._findings[name] = []
            if is_packed(path) or transcript_size(path) == ledger_table.ledger_offset(self._ws.store, name):
                return
        if transcript_size(path) in (offsets.get(name, 0), -1):
            return
        with open_transcript(path) as file:
            ledger, writes = follow_file(self._ws, name, path, file)
        if writes or self._is_followed_later(name, path):
            self._save(name, path, ledger, writes)

    def learn(self) -> dict[str, int]:
        """Read what is still unread, and count what was learned."""
        store = self._ws.store
        last_row = memory_table.last_row(store)
        offsets = ledger_table.ledger_offsets(store)
        for name, path in self._known.items():
            with suppress(*UNREADABLE):  # the archive's capture reports it
                self._learn_from(name, path, offsets)
        for path in self.captured:
            if path not in self._names:
                name = _ledger_name(path)
                self._learn_from(name, self._source_of(name, path), offsets)
        mirrors.flush(store)
        if self._is_for_sleep and store.meta.get("learned:backfill") != places.places_searched():
            with store.write():
                store.set("learned:backfill", places.places_searched())
        sources = Counter(memory.source for memory in memory_table.every(store, after=last_row))
        return {"fixes": sources["failure"]}


def preview(ws: Workspace, forgotten: set[str]) -> Counter[str]:
    """A count of fixes is at most so many: the write path may still fold or refuse some."""
    done: Counter[str] = Counter()
    for name, path in _known(ws, forgotten).items():
        _, writes = follow(ws, name, path)
        if writes and ws.settings["archive"]:
            done["archived"] += 1
        if ws.settings["learn"]:
            findings = [found for write in writes if write["kind"] == "ledger" for found in write["findings"]]
            done["fixes"] += sum(found["kind"] == FIXED and found["sure"] for found in findings)
    return done
