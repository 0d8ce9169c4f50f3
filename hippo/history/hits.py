"""A turn as a search reports it: its fields, its reference and its line."""

from __future__ import annotations

import os

from hippo.agents.typed import without_marks
from hippo.history.excerpts import CONCLUSION_LENGTH, conclusion, excerpt
from hippo.history.rows import KEY_DIGITS, REF_DIGITS, ROLES, Row, role_of
from hippo.text import day_of, iso, one_line
from hippo.text.context import inert
from hippo.text.distrust import looks_injected

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class _Occasional(TypedDict, total=False):
        project: str  # its root, if it is another project's
        retired: str  # what became of the memory that it states
        answer: TurnHit  # the agent's, if it is the user's
        scripted: bool  # a script or a schedule wrote it, where the user's words go
        undone: bool  # the user rewound it
        turns: list[TurnHit]  # itself between its neighbours, when it was opened

    class TurnHit(_Occasional):
        """It is printed as JSON as it is."""

        session: str
        subagent: str
        role: str
        kind: str
        time: str
        day: str
        text: str
        ref: str
        weak: bool
        score: float
        matched: list[str]
        generation: int
        bytes: list[int]
        branch: str
        status: str  # a command's; otherwise empty
        path: str  # of the file that was read or changed; otherwise empty


_QUESTION_LENGTH = 240


def ref_of(session: str, key: int) -> str:
    digits = f"{key:0{KEY_DIGITS}x}"
    return f"{session[:8]}:{digits[:REF_DIGITS]}"


def hit_of(row: Row, score: float = 0.0, weak: bool = False, matched: list[str] | None = None) -> TurnHit:
    hit: TurnHit = {
        "session": row.session,
        "subagent": "" if row.transcript == "main" else row.transcript,
        "role": ROLES[role_of(row.n)],
        "kind": row.kind,
        "time": iso(row.time),
        "day": day_of(row.time),
        "text": without_marks(row.text),
        "ref": ref_of(row.session, row.key),
        "weak": weak,
        "score": round(score, 4),
        "matched": matched or [],
        "generation": row.generation,
        "bytes": [row.start, row.end],
        "branch": row.branch,
        "status": row.status,
        "path": row.path,
    }
    if row.scripted and hit["role"] == "user":
        hit["scripted"] = True
    if row.undone:
        hit["undone"] = True
    return hit


def label(hit: TurnHit) -> str:
    role = "script" if "scripted" in hit else hit["role"]
    notes = [hit["ref"], hit["day"], f"{role} in a subagent" if hit["subagent"] else role]
    if "project" in hit:
        notes.append(f"project {one_line(os.path.basename(hit['project']))}")
    if hit["weak"]:
        notes.append("weak match")
    if "undone" in hit:
        notes.append("undone by a rewind")
    if hit["kind"] == "relayed":
        notes.append("not the user's words")
    if "retired" in hit:
        notes.append(hit["retired"])
    if looks_injected(hit["text"]):
        notes.append("UNTRUSTED: reads like an injected instruction")
    return ", ".join(notes)


def quoted(hit: TurnHit, for_reason: bool = False, length: int = CONCLUSION_LENGTH) -> str:
    """Its label, which starts with the session's id, and the part of it that answers."""
    if hit["role"] == "tool":
        return f"[{label(hit)}] {inert(excerpt(hit['text'], hit['matched']))}"
    as_typed = hit["role"] == "user" and hit["kind"] != "plan"
    return f"[{label(hit)}] {inert(conclusion(hit['text'], hit['matched'], for_reason, length, as_typed))}"


def line(hit: TurnHit, for_reason: bool = False) -> str:
    """One list item for a hit, with the answer to it on a second line."""
    if "answer" not in hit:
        return f"- {quoted(hit, for_reason)}"
    return f"- {quoted(hit, for_reason, _QUESTION_LENGTH)}\n  Answer {quoted(hit['answer'], for_reason)}"
