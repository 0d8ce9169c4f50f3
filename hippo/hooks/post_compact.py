"""PostCompact: keep the lessons that the summary lists, and tell the user what was saved."""

from __future__ import annotations

from hippo.sessions.handover import tally
from hippo.store import sessions
from hippo.text.plain import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def handle(call: Call) -> None:
    if call.agent:
        return
    ws = call.ws
    session = call.session
    summary = call.field("compact_summary")
    call.wants_worker = True
    ledger = sessions.ledger(ws.store, session.id)
    saved = tally(ledger) if ledger else {}
    if working := sessions.working(ws.store, session.id):
        saved["milestone"] = len(working["journey"])
    if ws.settings["learn"] and "lasting lessons" in summary.lower():
        from hippo.sessions.summary_lessons import keep_summary_lessons

        saved["new lesson"] = keep_summary_lessons(ws, session.transcript, summary)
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
