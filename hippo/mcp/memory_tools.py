"""The tools that save, correct and list memories."""

from __future__ import annotations

from hippo.actions.context.inject import note_in_context
from hippo.actions.workspace import Workspace
from hippo.errors import HippoError
from hippo.mcp.tool import ADDS, CHANGES, IMPORTANCE, LIMIT, READS, SCOPE, TEXT, Tool, argument
from hippo.model.context import SIGN, line, memory_block
from hippo.model.memories.memory import Memory
from hippo.words.text import clean


def _remember(
    ws: Workspace,
    text: str,
    error: bool = False,
    pin: bool = False,
    scope: str = "project",
    tags: tuple[str, ...] = (),
    importance: float | None = None,
    rule: bool = False,
    file: str = "",
    cite: tuple[str, ...] = (),
) -> str:
    from hippo.actions.memories.saving import save

    draft = Memory(text, "agent", kind="lesson" if error else "note", tags=tuple(tags), pinned=pin, rule=rule)
    if importance is not None:
        draft.importance = importance
    written = save(ws, draft, scope == "global", cite, [file] if file else [], wait=False)
    note_in_context(ws, [written.memory])
    return f"{SIGN} {written.sentence()}"


def _revise(ws: Workspace, action: str, id: str = "", text: str = "") -> str:
    from hippo.actions.memories import correct

    if action in ("good", "bad"):
        judged = correct.outcome(ws, id.replace(",", " ").split(), action == "good")
        return f"{SIGN} Marked {action}: {', '.join(memory.id for memory in judged)}."
    if not id or (action in ("supersede", "reject") and not text.strip()):
        raise HippoError(f"{action} needs {'text' if id else 'an id'}.", "text is the correction, or the reason.")
    if action == "supersede":
        old, new = correct.supersede(ws, id, text, "agent")
        note_in_context(ws, [new])
        return f"{SIGN} {old.id} is superseded by {new.id}."
    if action == "reject":
        memory = correct.reject(ws, id, text)
    elif action in ("pin", "unpin"):
        memory = correct.pin(ws, id, action == "pin")
    else:
        memory = {"forget": correct.forget, "restore": correct.restore, "unreject": correct.unreject}[action](ws, id)
    pinned = " and pinned" if memory.pinned and memory.live else ""
    return f"{SIGN} {memory.id} is now {memory.status}{pinned}."


def _list(ws: Workspace, status: str = "live", tag: str = "", limit: int = 20) -> str:
    from hippo.store import memories

    found = [memory for store in ws.stores() for memory in memories.listed(store, status, clean(tag), "", limit)]
    return memory_block("Memories:", found[:limit], ws.settings["recall_budget"])[0] or f"{SIGN} There are none."


def _conflicts(ws: Workspace) -> str:
    from hippo.actions.memories.conflicts import conflicts

    pairs = [f"{pair.why}:\n{line(pair.older)}\n{line(pair.newer)}" for pair in conflicts(ws)[:20]]
    return "\n".join([f"{SIGN} {'Settle each with revise.' if pairs else 'No memories conflict.'}", *pairs])


def _share(ws: Workspace, id: str) -> str:
    from hippo.actions.memories.correct import share

    return f"{SIGN} The mirror of {share(ws, id).id} is in .hippo/memories/."


_ACTIONS = ["good", "bad", "supersede", "reject", "unreject", "forget", "restore", "pin", "unpin"]
REMEMBER = Tool(
    "remember",
    "Save one lasting rule, decision or lesson, as a sentence that stands alone.",
    ADDS,
    _remember,
    {
        "text": TEXT,
        "error": argument("boolean", "A lesson from a mistake"),
        "pin": argument("boolean", "Keep in every context; rare"),
        "rule": argument("boolean", "For every session"),
        "file": argument("string", "Path that it is about"),
        "cite": argument("array", "History refs", items=TEXT),
        "scope": SCOPE,
        "tags": argument("array", items=TEXT),
        "importance": IMPORTANCE,
    },
    required=("text",),
    makes_store=True,
)
REVISE = Tool(
    "revise",
    "Correct a memory. good or bad without id marks the last recall. reject bars the value for good.",
    CHANGES,
    _revise,
    {
        "action": argument("string", enum=_ACTIONS),
        "id": TEXT,
        "text": argument("string", "The correction for supersede; the reason for reject"),
    },
    required=("action",),
)
TOOLS = [
    Tool(
        "list",
        "Memories: pins first, then the newest.",
        READS,
        _list,
        {"status": argument("string", enum=["live", "dormant", "superseded", "rejected"]), "tag": TEXT, "limit": LIMIT},
    ),
    Tool("conflicts", "Live facts that give two values for one thing.", READS, _conflicts),
    Tool("share", "Make an automatic memory committable.", CHANGES, _share, {"id": TEXT}, required=("id",)),
]
