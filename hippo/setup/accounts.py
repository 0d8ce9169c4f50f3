"""Status and log: why hippo did what it did, what it holds, and what it costs in context."""

from __future__ import annotations

import time
from collections import Counter
from typing import TYPE_CHECKING, TypedDict

from hippo.memories import memory_table
from hippo.memories.memory_table import find_memory
from hippo.memories.scopes import describe_links, link_lines
from hippo.project import packages
from hippo.store import Store, events, sessions
from hippo.store.workspace import Workspace
from hippo.text import clip, count, iso, size_in_words

if TYPE_CHECKING:
    from hippo.memories.scopes import LinkedProject
    from hippo.store.events import Event

KINDS = ("stored", "refused", "recalled", "injected", "withheld", "judged", "failed", "slept")
CHARACTERS_A_TOKEN = 4
_BILLED_SESSIONS = 20


class Bill(TypedDict):
    """What hippo adds to a session's context, in characters, as the mean of the latest sessions."""

    sessions: int
    characters: int
    tokens: int
    mcp_schema: int
    injected: dict[str, int]  # by cause
    latest_session: int | None


class StoreStatus(TypedDict):
    scope: str
    folder: str
    pinned: int
    live: int
    dormant: int
    superseded: int
    rejected: int


class Status(TypedDict):
    project: str
    paused: bool
    stores: list[StoreStatus]
    links: list[LinkedProject]
    slept_at: str | None
    disk: dict[str, int]
    context: Bill
    hippo_memory_store: str | None


def _clock(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(max(0.0, moment)))


def log(ws: Workspace, limit: int = 30, kind: str = "", memory: str = "", session: str = "") -> list[Event]:
    """The latest events of the project and of the global store, oldest first."""
    wanted = find_memory(ws, memory).id if memory else ""
    session = sessions.whole_id(ws.store, session)
    found = [event for store in ws.stores() for event in events.latest(store, limit, kind, session, wanted)[::-1]]
    return sorted(found, key=lambda event: event["time"])[-limit:]


def log_lines(ws: Workspace, found: list[Event]) -> list[str]:
    lines = []
    for event in found:
        ids = [event["memory"]] if event["memory"] else event.get("ids", [])
        named = " ".join(ids[:4])
        if len(ids) > 4:
            named += f" and {len(ids) - 4} more"
        notes = [named, event.get("why", "")]
        if event["kind"] == "injected":
            notes.append(f"({event.get('characters', 0):,} characters, {event.get('hook', '')})")
        elif event["kind"] == "refused":
            notes.append(f"(from {event.get('source', '')})")
        elif event["kind"] == "recalled" and not ids:
            notes.append("no memory")
        about = next((m for s in ws.stores() if len(ids) == 1 and (m := memory_table.get(s, ids[0]))), None)
        if about:
            notes.append("(UNTRUSTED)" if about.untrusted else f'"{clip(about.text, 60)}"')
        lines.append(f"{_clock(event['time'])}  {event['kind']:<8}  {'  '.join(filter(None, notes))}")
    return lines or ["Nothing has been logged that fits."]


def bill(ws: Workspace, schema: int) -> Bill:
    counted = [session for session in sessions.latest(ws.store, -1) if session.prompts][:_BILLED_SESSIONS]
    by_cause: Counter[str] = Counter()
    by_session: Counter[str] = Counter()
    for session, _, why, characters in events.injections(ws.store, _BILLED_SESSIONS):
        by_cause[why] += characters
        by_session[session] += characters
    many = max(1, len(counted))
    total = round(sum(by_cause.values()) / many) + schema
    return {
        "sessions": len(counted),
        "characters": total,
        "tokens": round(total / CHARACTERS_A_TOKEN),
        "mcp_schema": schema,
        "injected": {why: round(characters / many) for why, characters in by_cause.most_common()},
        "latest_session": by_session[counted[0].id] + schema if counted else None,
    }


def _disk_use(ws: Workspace) -> dict[str, int]:
    """Empty until the packages are installed: measuring the archive needs them, and the MCP server runs without."""
    if not (ws.store.folder and packages.available()):
        return {}
    from hippo.upkeep.capture import disk_use

    return disk_use(ws)


def _store_status(store: Store) -> StoreStatus:
    counts = Counter(memory_table.counts(store))
    return StoreStatus(
        scope=store.scope,
        folder=store.folder,
        pinned=len(memory_table.pinned(store)),
        live=counts["live"],
        dormant=counts["dormant"],
        superseded=counts["superseded"],
        rejected=counts["rejected"],
    )


def status(ws: Workspace, schema_characters: int) -> Status:
    slept = ws.store.meta.get("slept_at")
    return {
        "project": ws.project.root,
        "paused": ws.settings["paused"],
        "stores": [_store_status(store) for store in ws.stores()],
        "links": describe_links(ws),
        "slept_at": iso(slept) if slept else None,
        "disk": _disk_use(ws),
        "context": bill(ws, schema_characters),
        "hippo_memory_store": ws.project.foreign_store or None,
    }


def status_lines(found: Status) -> list[str]:
    from hippo.text.dates import parse_moment

    rows = [("paused", "Nothing is read, saved or injected until `hippo resume`.")] if found["paused"] else []
    for store in found["stores"]:
        others = ("dormant", "superseded", "rejected", "pinned")
        held = ", ".join(
            [f"{store['live']:,} live", *(f"{store.get(name):,} {name}" for name in others if store.get(name))]
        )
        absent = f"No store yet in {found['project']}; the first session or `hippo remember` makes one."
        rows.append((store["scope"], f"{store['folder']}: {held}" if store["folder"] else absent))
    rows += [("linked", text) for text in link_lines(found["links"]) if found["links"]]
    rows.append(("last sleep", _clock(parse_moment(found["slept_at"])) if found["slept_at"] else "never"))
    if found["disk"]:
        rows.append(("on disk", ", ".join(f"{name} {size_in_words(size)}" for name, size in found["disk"].items())))
    if foreign := found["hippo_memory_store"]:
        rows.append(("also here", f"A hippo-memory store, in {foreign}. `hippo doctor` says how to move over."))
    bill = found["context"]
    basis = f"the mean of the last {count(bill['sessions'], 'session')}" if bill["sessions"] else "before any session"
    costs = {"MCP schema and instructions": bill["mcp_schema"], **bill["injected"]}
    return [
        *(f"{name:<11}{text}" for name, text in rows),
        "",
        f"Context: {bill['characters']:,} characters a session, about {bill['tokens']:,} tokens ({basis})",
        *(f"{characters:>9,}  {cause}" for cause, characters in costs.items()),
    ]
