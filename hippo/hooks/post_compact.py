"""PostCompact: keep the lessons that the summary lists, and tell the user what was saved."""

from __future__ import annotations

from hippo.base import Busy
from hippo.sessions import ledger_table, spool
from hippo.sessions.handover import tally
from hippo.text import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call
    from hippo.store.workspace import Workspace
    from hippo.store.writes import LessonsWrite


def handle(call: Call) -> None:
    if call.agent:
        return
    ws = call.ws
    session = call.session
    summary = call.field("compact_summary")
    call.wants_worker = True
    ledger = ledger_table.ledger(ws.store, session.id)
    saved = tally(ledger) if ledger else {}
    if working := ledger_table.working(ws.store, session.id):
        saved["milestone"] = len(working["journey"])
    if ws.settings["learn"] and "lasting lessons" in summary.lower():
        saved["new lesson"] = _keep_summary_lessons(ws, session.transcript, summary)
    parts = [count(number, noun) for noun, number in saved.items() if number]
    if (ledger and ledger["goal"]) or (working and working["task"]):
        parts.insert(0, "the task")
    if not parts:
        return
    listed = f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
    if call.host.instructs_summary:  # such a host shows plain text, and would show JSON as it is
        call.plain = f"hippo saved {listed}."
    else:
        call.notices.append(f"hippo saved {listed}.")


def _keep_summary_lessons(ws: Workspace, transcript: str, summary: str) -> int:
    """Returns how many were new. A summary may retell what was paused or private, so of such a session none are."""
    from hippo.agents.withheld import Withheld
    from hippo.secrets import masked_ends
    from hippo.sessions.summary_lessons import keep_lessons, lessons_in

    ledger = ledger_table.ledger(ws.store, ws.session)
    if Withheld(ws.project.root, transcript).spans or (ledger and ledger["private"]):
        return 0
    texts = lessons_in(masked_ends(summary, 0, 100_000))
    write: LessonsWrite = {"kind": "lessons", "time": ws.now, "source": "summary", "texts": texts}
    try:
        return len(keep_lessons(ws, write))
    except Busy:
        spool.commit(ws, [write])
        return 0
