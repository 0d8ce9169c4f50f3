"""A session's checkpoint: the working memory that the agent saves, with the ledger that hippo keeps."""

from __future__ import annotations

from hippo.base import HippoError
from hippo.sessions import handover, ledger_table
from hippo.sessions import working as rules
from hippo.sessions.working import hand_over, prompts_in, working_of, working_store
from hippo.store import events, sessions
from hippo.text import clip, iso

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from hippo.sessions.records import AgedMilestone, Ledger, Milestone, NewMilestone
    from hippo.store.workspace import Workspace

    class Saved(TypedDict):
        session_id: str
        entry_id: str | None
        entries: int

    class CommitMade(TypedDict):
        id: str
        subject: str

    class Checkpoint(TypedDict):
        session_id: str
        current_task: str
        next_step: str
        journey: list[AgedMilestone]
        goal: str
        branch: str
        said: list[str]
        commits: list[CommitMade]
        files: list[str]
        text: str  # the hand-over; empty if nothing is known of the session

    class Listed(TypedDict):
        session_id: str
        updated: str
        current_task: str
        entries: int


LONGEST_FIELD = 2000
_NO_BUDGET = 1 << 30
_MOST_CLEARS = 20
_LONGEST_CLEAR = 120  # seconds from the end of a session to the start of the next


def _field(name: str, text: str) -> str:
    from hippo.secrets import mask

    if len(text) > LONGEST_FIELD:
        raise HippoError(f"The {name} has {len(text):,} characters; the limit is {LONGEST_FIELD:,}.", "Shorten it.")
    return mask(text).strip()


def _checked(ws: Workspace, given: NewMilestone) -> Milestone:
    from hippo.text import one_line, shorten

    detail = _field("detail", given.get("detail", ""))
    summary = one_line(_field("summary", given.get("summary", "")))
    if not (detail or summary):
        raise HippoError("The milestone is empty.", "Give its detail and a one-line summary.")
    return {
        "id": "",
        "sequence": 0,
        "time": ws.now,
        "importance": given.get("importance", rules.MINOR),
        "detail": detail or summary,
        "summary": summary or shorten(detail, 12),
    }


def save(
    ws: Workspace,
    session: str,
    task: str | None = None,
    next_step: str | None = None,
    milestone: NewMilestone | None = None,
    project_dir: str = "",
) -> Saved:
    """What is given replaces what was there; a milestone joins the journey."""
    ws.require_unpaused()
    if task is None and next_step is None and not milestone:
        raise HippoError("There is nothing to save.", "Give a task, a next step or a milestone.")
    store = working_store(ws)
    session = sessions.whole_id(ws.store, session)
    prompts = prompts_in(ws, session)
    with store.write():
        working = ledger_table.working(store, session) or rules.empty()
        if not prompts:
            working["ticks"] += 1
        if task is not None:
            working["task"] = _field("task", task)
        if next_step is not None:
            working["next_step"] = _field("next_step", next_step)
        if task is not None or next_step is not None:
            working["set_at"] = prompts
            working["time"] = ws.now
        working["saved"] = ws.now
        working["project_dir"] = _field("project_dir", project_dir) or working["project_dir"]
        added = rules.add(working, _checked(ws, milestone), prompts, ws.settings) if milestone else None
        ledger_table.save_working(store, session, working, ws.settings["max_sessions"])
        events.add(store, ws.now, "stored", session, why="working memory")
    return {"session_id": session, "entry_id": added, "entries": len(rules.journey(working, prompts, ws.settings))}


def current_ledger(ws: Workspace, session: str) -> Ledger:
    from hippo.sessions import spool
    from hippo.sessions.follow import follow

    known = sessions.get(ws.store, session)
    ledger, writes = follow(ws, session, known.transcript if known and not ws.settings["paused"] else "", seconds=5)
    if writes:
        spool.commit(ws, writes)
    return ledger


def load(ws: Workspace, session: str, budget: int = _NO_BUDGET) -> Checkpoint:
    return describe(ws, session, current_ledger(ws, session), budget)


def before_clear(ws: Workspace, session: str) -> sessions.Session | None:
    """The latest session with work in it that this process of the agent ran before, while this one has none."""
    own = sessions.get(ws.store, session)
    if not (own and own.host) or _has_work(ws, session):
        return None
    moment = own.started
    for other in sessions.latest(ws.store, _MOST_CLEARS):
        # A process id comes round again, so only a session that ended as the next began was really before it.
        if other.id != session and other.host == own.host and abs(moment - other.touched) < _LONGEST_CLEAR:
            if _has_work(ws, other.id):
                return other
            moment = other.started
    return None


def _has_work(ws: Workspace, session: str) -> bool:
    if working_of(ws, session)["saved"]:
        return True
    ledger = current_ledger(ws, session)
    return bool(ledger["files"] or ledger["commits"] or ledger["tasks"] or ledger["plan"] or len(ledger["said"]) > 1)


def describe(ws: Workspace, session: str, ledger: Ledger, budget: int = _NO_BUDGET) -> Checkpoint:
    working = rules.without_undone(working_of(ws, session), ledger["undone"])
    return {
        "session_id": session,
        "current_task": working["task"] or ledger["task"],
        "next_step": working["next_step"] or handover.task_in_progress(ledger),
        "journey": rules.journey(working, prompts_in(ws, session), ws.settings),
        "goal": ledger["goal"],
        "branch": ledger["branch"],
        "said": [entry["long"] or entry["short"] for entry in ledger["said"]],
        "commits": [{"id": name, "subject": commit["subject"]} for name, commit in ledger["commits"].items()],
        "files": list(ledger["files"]),
        "text": hand_over(ws, session, ledger, budget),
    }


def listed(ws: Workspace, limit: int = 20) -> list[Listed]:
    """The sessions that have a checkpoint, newest first."""
    saved = ledger_table.all_working(working_store(ws))
    times = {name: working["saved"] for name, working in saved.items()}
    times |= {known.id: max(known.touched, times.get(known.id, 0)) for known in sessions.latest(ws.store, 5 * limit)}
    found: list[Listed] = []
    for name in sorted(times, key=times.__getitem__, reverse=True):
        working = saved.get(name, rules.empty())
        ledger = ledger_table.ledger(ws.store, name)
        if name in saved or (ledger and ledger["goal"]):
            task = working["task"] or (ledger["goal"] if ledger else "")
            entries = len(rules.journey(working, prompts_in(ws, name), ws.settings))
            found.append({"session_id": name, "updated": iso(times[name]), "current_task": task, "entries": entries})
    return found[:limit]


def resolve(ws: Workspace, given: str) -> str:
    """A session's id from the start of it; with nothing given, this session, or else the latest."""
    names = [entry["session_id"] for entry in listed(ws, 1000 if given else 1)]
    if not given:
        return ws.session or (names[0] if names else "default")
    names += [known.id for known in sessions.latest(ws.store, _MOST_CLEARS) if known.id not in names]  # not read yet
    fitting = [name for name in names if name.startswith(given)]
    if given not in names and len(fitting) > 1:
        raise HippoError(f"{clip(given, 40)!r} fits {len(fitting)} sessions.", "Give more of the id.")
    return fitting[0] if given not in names and fitting else given


def delete(ws: Workspace, session: str, entry: str = "") -> dict[str, str]:
    """Delete one milestone, or the session's whole checkpoint. The archive keeps the transcript."""
    from hippo.sessions.ledger import blank_copy

    store = working_store(ws)
    with store.write():
        working = ledger_table.working(store, session)
        ledger = ledger_table.ledger(ws.store, session)
        if entry:
            kept = [milestone for milestone in (working or rules.empty())["journey"] if milestone["id"] != entry]
            if not working or len(kept) == len(working["journey"]):
                raise HippoError(
                    f"That session has no milestone {clip(entry, 40)!r}.", "Listing the session shows ids."
                )
            working["journey"] = kept
            ledger_table.save_working(store, session, working, ws.settings["max_sessions"])
        elif not (working or ledger):
            raise HippoError(f"There is no checkpoint of session {clip(session, 60)!r}.", "List them to see ids.")
        else:
            ledger_table.delete_working(store, session)
            if ledger:  # the offset stays, or the next hook would read it all back in
                ledger["floor"] = ledger["offset"]
                ledger_table.save_ledger(ws.store, session, blank_copy(ledger))
    return {"session_id": session, "deleted": entry or session}
