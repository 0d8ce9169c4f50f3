"""The tools that save, correct and list memories."""

from __future__ import annotations

from hippo.base import HippoError
from hippo.memories.injection import note_in_context
from hippo.memories.memory_lines import line, memory_block
from hippo.store.workspace import Workspace
from hippo.text import clean
from hippo.text.context import SIGN, inert
from hippo.tools.tool import ADDS, CHANGES, IMPORTANCE, LIMIT, READS, SCOPE, SWITCH, TEXT, Tool, argument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.rules.saving import Request


def request_of(
    text: str,
    error: bool = False,
    pin: bool = False,
    scope: str = "project",
    tags: tuple[str, ...] = (),
    importance: float | None = None,
    rule: bool | None = None,
    file: str = "",
    cite: tuple[str, ...] = (),
    quote: str | None = None,
    replaces: str = "",
    until: str | None = None,
    **check: list[str],
) -> Request:
    from hippo.rules.saving import Request

    return Request(
        text,
        "agent",
        error=error,
        pin=pin,
        rule=rule,
        everywhere=scope == "global",
        tags=tags,
        importance=importance,
        files=[file] if file else [],
        refs=cite,
        quote=quote,
        replaces=replaces,
        until=until,
        check=check,
    )


def _remember(ws: Workspace, **given: Any) -> str:
    from hippo.rules.saving import save

    saved = save(ws, request_of(**given), wait=False)
    note_in_context(ws, [saved.memory])
    return f"{SIGN} {saved.sentences()}"


def _rules(ws: Workspace) -> str:
    from hippo.rules import managing

    return managing.rules_text(managing.rules(ws), 20_000)


def _revise(ws: Workspace, action: str, id: str = "", text: str = "") -> str:
    from hippo.memories import correct

    if action in ("good", "bad"):
        judged = correct.outcome(ws, id.replace(",", " ").split(), action == "good")
        return f"{SIGN} {inert(' '.join(correct.outcome_lines(judged, action == 'good')))}"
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
    from hippo.memories import memory_table

    found = [memory for store in ws.stores() for memory in memory_table.listed(store, status, clean(tag), "", limit)]
    return memory_block("Memories:", found[:limit], ws.settings["recall_budget"])[0] or f"{SIGN} There are none."


def _conflicts(ws: Workspace) -> str:
    from hippo.memories.conflicts import conflicts

    pairs = [f"{pair.why}:\n{line(pair.older)}\n{line(pair.newer)}" for pair in conflicts(ws)[:20]]
    return "\n".join([f"{SIGN} {'Settle each with revise.' if pairs else 'No memories conflict.'}", *pairs])


def _share(ws: Workspace, id: str) -> str:
    from hippo.memories.correct import share

    return f"{SIGN} The mirror of {share(ws, id).id} is in .hippo/memories/."


_ACTIONS = ["good", "bad", "supersede", "reject", "unreject", "forget", "restore", "pin", "unpin"]
_TEXTS = argument("array", items=TEXT)
REMEMBER = Tool(
    "remember",
    "Save a lasting rule or lesson as one sentence; never progress or secrets. A check refuses a call that fits "
    "every part given.",
    ADDS,
    _remember,
    {
        "text": TEXT,
        "quote": argument("string", "The user's exact clause"),
        "rule": argument("boolean", "For every session"),
        "on_command": argument("array", 'Check: first words, as "git push"', items=TEXT),
        "on_path": argument("array", "Check: globs not to edit", items=TEXT),
        "containing": _TEXTS,
        "lacking": _TEXTS,
        "on_branch": _TEXTS,
        "unless_ran": argument("array", "Must have passed since the last edit", items=TEXT),
        "replaces": argument("string", "A memory's id"),
        "until": argument("string", "Last day"),
        "file": argument("string", "Path or glob"),
        "error": SWITCH,
        "pin": SWITCH,
        "cite": argument("array", "History refs", items=TEXT),
        "scope": SCOPE,
        "tags": _TEXTS,
        "importance": IMPORTANCE,
    },
    required=("text",),
    makes_store=True,
)
REMEMBER.always_loaded = True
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
    Tool("rules", "The rules, each with the user's words, its check and how often it refused.", READS, _rules),
    Tool("conflicts", "Live facts that give two values for one thing.", READS, _conflicts),
    Tool("share", "Make an automatic memory committable.", CHANGES, _share, {"id": TEXT}, required=("id",)),
]
