"""hippo's accounts: why it did what it did, what it holds, and what it costs in context."""

from __future__ import annotations

import time
from collections import Counter
from typing import Any

from hippo.actions.memories.scopes import describe_links, link_lines
from hippo.actions.workspace import Workspace
from hippo.model.memories.memory import STATUSES
from hippo.runtime import packages
from hippo.store import events, memories, sessions
from hippo.words.text import clip, count, iso, size_in_words

KINDS = ("stored", "refused", "recalled", "injected", "withheld", "judged", "failed", "slept")
CHARACTERS_A_TOKEN = 4
_BILLED_SESSIONS = 20


def _clock(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(max(0.0, moment)))


def log(ws: Workspace, limit: int = 30, kind: str = "", memory: str = "", session: str = "") -> list[dict[str, Any]]:
    """The latest events of the project and of the global store, oldest first."""
    wanted = ws.find(memory).id if memory else ""
    found = [event for store in ws.stores() for event in events.latest(store, limit, kind, session, wanted)[::-1]]
    return sorted(found, key=lambda event: event["time"])[-limit:]


def log_lines(ws: Workspace, found: list[dict[str, Any]]) -> list[str]:
    lines = []
    for event in found:
        ids = [event["memory"]] if event["memory"] else event.get("ids", [])
        notes = [" ".join(ids[:4]) + f" and {len(ids) - 4} more" * (len(ids) > 4), event.get("why", "")]
        if event["kind"] == "injected":
            notes.append(f"({event.get('characters', 0):,} characters, {event.get('hook', '')})")
        elif event["kind"] == "refused":
            notes.append(f"(from {event.get('source', '')})")
        elif event["kind"] == "recalled" and not ids:
            notes.append("no memory")
        about = next((m for s in ws.stores() if len(ids) == 1 and (m := memories.get(s, ids[0]))), None)
        notes += ["(UNTRUSTED)" if about.untrusted else f'"{clip(about.text, 60)}"'] if about else []
        lines.append(f"{_clock(event['time'])}  {event['kind']:<8}  {'  '.join(filter(None, notes))}")
    return lines or ["Nothing has been logged that fits."]


def bill(ws: Workspace, schema: int) -> dict[str, Any]:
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
    """The archive is the packages' work, and the MCP server may be running before they are built."""
    if not (ws.store.folder and packages.available()):
        return {}
    from hippo.actions.past.capture import disk_use

    return disk_use(ws)


def status(ws: Workspace, schema_characters: int) -> dict[str, Any]:
    slept = ws.store.meta.get("slept_at")
    stores = [
        {"scope": store.scope, "folder": store.folder, "pinned": len(memories.pinned(store))}
        | dict.fromkeys(STATUSES, 0)
        | memories.counts(store)
        for store in ws.stores()
    ]
    return {
        "project": ws.project.root,
        "paused": ws.settings["paused"],
        "stores": stores,
        "links": describe_links(ws),
        "slept_at": iso(slept) if slept else None,
        "disk": _disk_use(ws),
        "context": bill(ws, schema_characters),
        "hippo_memory_store": ws.project.foreign_store or None,
    }


def status_lines(found: dict[str, Any]) -> list[str]:
    from hippo.words.dates import parse_moment

    rows = [("paused", "Nothing is read, saved or injected until `hippo resume`.")] * found["paused"]
    for store in found["stores"]:
        held = ", ".join(f"{store[name]:,} {name}" for name in (*STATUSES, "pinned") if store[name] or name == "live")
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
