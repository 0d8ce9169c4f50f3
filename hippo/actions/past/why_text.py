"""The words of a `why` answer, for a person and for a model."""

from __future__ import annotations

from hippo.actions.past import why_sessions
from hippo.actions.past.hits import quoted
from hippo.model import context
from hippo.words.text import clip, short_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.actions.past.why import Reasons
    from hippo.actions.past.why_sessions import Work

_LINKS = {
    why_sessions.BY_HASH: "made this commit",
    why_sessions.BY_SUBJECT: "committed this work, under the same subject",
    why_sessions.BY_PULL_REQUEST: "edited the file and had this pull request",
    why_sessions.BY_EDIT: "edited the file shortly before, so it may be behind this commit",
}
_REQUEST_LENGTH = 240


def _session_lines(work: Work, part: str, told: set[str]) -> list[str]:
    """`told` has the references of what is quoted already: one request often leads to several commits."""
    turn = work.turn
    branch = f" on {clip(turn['branch'], 60)}" if turn["branch"] else ""
    lines = [context.inert(f"Session {short_id(turn['session'])} ({turn['day']}{branch}) {part}.")]
    if work.asked and work.asked["ref"] not in told:
        lines.append(f"Asked {quoted(work.asked, for_reason=True, length=_REQUEST_LENGTH)}")
    if work.said and work.said["ref"] not in told:
        lines.append(f"Said {quoted(work.said, for_reason=True)}")
    told.update(hit["ref"] for hit in (work.asked, work.said) if hit)
    return lines


def entries(found: Reasons) -> list[str]:
    """An entry may have further lines, which are indented."""
    told: set[str] = set()
    listed = [context.line(memory) for memory in found.memories]
    for work in found.sessions:
        part = "edited it after its last commit here" if found.steps else "edited it"
        listed.append("- " + "\n  ".join(_session_lines(work, part, told)))
    for step in found.steps:
        lines = [step.change.commit.line(found.wanted)]
        if step.change.path != found.target.path:
            lines.append(context.inert(f"It was in {clip(step.change.path, 200)} then."))
        for work in step.sessions:
            lines += _session_lines(work, _LINKS[work.link], told)
        listed.append("\n  ".join(lines))
    return listed


def heading(found: Reasons) -> str:
    name = context.inert(clip(str(found.target), 300))
    if found.is_empty:
        return f"No commit, session or memory tells why {name} is as it is."
    return f"Why {name} is as it is, newest first:"


def remarks(found: Reasons) -> list[str]:
    said = []
    if found.is_uncommitted:
        said.append("Some of it is not committed yet." if found.steps else "It is not committed yet.")
    if found.has_older:
        said.append("There are older commits: raise the limit.")
    return said + found.notes


def for_model(found: Reasons, budget: int) -> str:
    closing = remarks(found)
    room = budget - sum(len(line) + 1 for line in closing)
    text, _ = context.block(heading(found), entries(found), room, "raise the budget")
    if not text:
        text = f"{context.SIGN} {heading(found) if found.is_empty else 'What was found does not fit the budget.'}"
    return "\n".join([text, *closing])
