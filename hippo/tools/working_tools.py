"""The working-memory tools. Their names and arguments are those of hippocampus-mcp."""

from __future__ import annotations

from hippo.base import HippoError
from hippo.sessions import checkpoint
from hippo.sessions.handover import HEADING
from hippo.text import clip, count, day_of, short_id
from hippo.text.context import SIGN, inert
from hippo.tools.tool import ADDS, CHANGES, READS, TEXT, Tool, argument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.sessions.records import NewMilestone
    from hippo.store.workspace import Workspace

_SHORT_ID = 8  # characters by which hippo names a session


def _session(ws: Workspace, given: str) -> str:
    if len(given) > 200 or not given.isprintable():
        raise HippoError("A session id is at most 200 printable characters.")
    return given or ws.session


def _save(
    ws: Workspace,
    session_id: str = "",
    project_dir: str = "",
    current_task: str | None = None,
    next_step: str | None = None,
    event: NewMilestone | None = None,
) -> str:
    saved = checkpoint.save(ws, _session(ws, session_id), current_task, next_step, event, project_dir)
    added = f" Milestone {saved['entry_id']}, one of {saved['entries']}." if saved["entry_id"] else ""
    return f"{SIGN} Saved for session {saved['session_id']}.{added}"


def _load(ws: Workspace, session_id: str = "") -> str:
    """A client without hooks calls this at its start and after a compaction, so it also brings what always holds."""
    from hippo.recall.brief import standing

    hand_over = _hand_over(ws, session_id)
    return hand_over if ws.settings["paused"] else "\n".join(filter(None, (hand_over, standing(ws))))


def _hand_over(ws: Workspace, session_id: str) -> str:
    session = _session(ws, session_id)
    budget = ws.settings["restore_budget"]
    if not session_id and (earlier := checkpoint.before_clear(ws, session)):
        heading = f"{SIGN} Earlier work: session {short_id(earlier.id)}, ended by /clear on {day_of(earlier.touched)}."
        text = checkpoint.load(ws, earlier.id, budget)["text"].replace(HEADING, heading, 1)
        return text.replace("`hippo checkpoint show`", f"`hippo checkpoint show {short_id(earlier.id)}`")
    if len(session_id) == _SHORT_ID:
        session = checkpoint.resolve(ws, session_id)
    text = checkpoint.load(ws, session, budget)["text"]
    others = "" if text or session_id or not checkpoint.listed(ws, 1) else f"\n{_list(ws)}"
    return str(text) or f"{SIGN} No memory is saved for session {session}.{others}"


def _list(ws: Workspace, session_id: str = "") -> str:
    if session_id:
        saved = checkpoint.load(ws, _session(ws, session_id))
        lines = [f"Task: {saved['current_task']}", f"Next step: {saved['next_step']}"] if saved["text"] else []
        lines += [f"- [{m['id']}, {m['importance']}, age {m['age']}] {m['text']}" for m in saved["journey"]]
    else:
        lines = [
            f"- {s['session_id']} ({s['updated']}, {count(s['entries'], 'milestone')}): {clip(s['current_task'], 100)}"
            for s in checkpoint.listed(ws, ws.settings["max_sessions"])
        ]
    heading = f"Session {session_id}:" if session_id else "Sessions of this project:"
    return "\n".join([f"{SIGN} {heading}", *map(inert, lines)]) if lines else f"{SIGN} No memory is saved."


def _delete(ws: Workspace, session_id: str = "", entry_id: str = "") -> str:
    return f"{SIGN} Deleted {checkpoint.delete(ws, _session(ws, session_id), entry_id)['deleted']}."


_SESSION = argument("string", "Omit for this session")
_EVENT = {"importance": argument("string", enum=["major", "minor"]), "detail": TEXT, "summary": TEXT}
SAVE = Tool(
    "save_memory",
    "Save this session's working memory, which outlasts compaction. Task and next step replace the last; "
    "event adds a milestone.",
    ADDS,
    _save,
    {
        "session_id": _SESSION,
        "project_dir": TEXT,
        "current_task": TEXT,
        "next_step": TEXT,
        "event": argument("object", properties=_EVENT),
    },
    makes_store=True,
)
LOAD = Tool(
    "load_memory", "Get the rules, and a session's task, next step and trail.", READS, _load, {"session_id": _SESSION}
)
TOOLS = [
    Tool(
        "list_memories",
        "List the sessions that have working memory, or one's milestones.",
        READS,
        _list,
        {"session_id": _SESSION},
    ),
    Tool(
        "delete_memory",
        "Delete a session's working memory, or one milestone.",
        CHANGES,
        _delete,
        {"session_id": _SESSION, "entry_id": TEXT},
    ),
]
