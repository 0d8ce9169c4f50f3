"""Learning from whole transcripts, off the hot path: those that the hooks have seen, and those that are captured."""

from __future__ import annotations

import os
from collections import Counter
from contextlib import suppress

from hippo import agents
from hippo.agents.files import is_packed, open_transcript, transcript_size
from hippo.archive.manifest import MAIN
from hippo.archive.sources import identify
from hippo.fixes.attempts import FIXED
from hippo.journal import journal_table
from hippo.memories import memory_table, mirrors
from hippo.sessions import ledger_table, spool
from hippo.sessions.follow import follow, follow_file
from hippo.store import places, sessions
from hippo.store.workspace import Workspace
from hippo.text.dates import moment_of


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


def _learn_from(ws: Workspace, name: str, path: str, follow_later: bool) -> None:
    with open_transcript(path) as file:
        ledger, writes = follow_file(ws, name, path, file)
    if not (writes or follow_later):
        return
    with ws.store.write():
        unseen = sessions.new(name.partition("/")[0], moment_of(ledger["time"]) or os.path.getmtime(path))
        unseen.ended = unseen.touched
        if follow_later and "/" not in name:
            unseen.transcript = path
        sessions.add(ws.store, unseen.row())
        spool.make_all(ws, writes)


def catch_up(ws: Workspace, forgotten: set[str]) -> dict[str, int]:
    """Read what the hooks have not, which is all of the end of a session that died. Counts what was learned."""
    if ws.settings.in_doubt:
        return {}
    offsets = ledger_table.ledger_offsets(ws.store)
    last_row = memory_table.last_row(ws.store)
    for name, path in _known(ws, forgotten).items():
        if transcript_size(path) not in (offsets.get(name, 0), -1):
            with suppress(OSError, EOFError):  # the archive's capture reports it
                _learn_from(ws, name, path, follow_later=not is_packed(path))
    mirrors.flush(ws.store)
    if ws.store.meta.get("learned:backfill") != places.places_searched():
        with ws.store.write():
            ws.store.set("learned:backfill", places.places_searched())
    sources = Counter(memory.source for memory in memory_table.every(ws.store, after=last_row))
    return {"fixes": sources["failure"]}


def learn_from_captured(ws: Workspace, paths: list[str]) -> None:
    """A session that the hooks follow is read from its own transcript, since the captured file may be an older copy."""
    followed = places.followed_transcripts(ws) if paths else {}
    offsets = ledger_table.ledger_offsets(ws.store)
    for path in paths:
        session, transcript = identify(path)
        name = session if transcript == MAIN else f"{session}/{transcript.removeprefix('agent-')}"
        path = followed.get(name, path)
        if transcript_size(path) != offsets.get(name, 0):
            _learn_from(ws, name, path, follow_later=False)
    mirrors.flush(ws.store)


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
