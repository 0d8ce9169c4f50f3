"""Working memory: the task, next step and milestones that the agent saves. Age is counted in prompts."""

from __future__ import annotations

from hippo.sessions import handover, ledger_table
from hippo.store import Store, sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.project.settings import Settings
    from hippo.sessions.records import AgedMilestone, Ledger, Milestone, Period, Working
    from hippo.store.workspace import Workspace

MAJOR, MINOR = "major", "minor"
DETAIL, SUMMARY, GONE = "detail", "summary", "gone"
_in_memory: dict[str, Store] = {}


def empty() -> Working:
    return {
        "task": "",
        "next_step": "",
        "set_at": 0,
        "project_dir": "",
        "saved": 0.0,
        "ticks": 0,
        "made": 0,
        "journey": [],
    }


def journey(working: Working, prompts: int, settings: Settings) -> list[AgedMilestone]:
    """The milestones that are left, oldest first, each with its `age` and the `text` that its age allows."""
    left: list[AgedMilestone] = []
    for milestone in working["journey"]:
        age = max(0, prompts + working["ticks"] - milestone["sequence"])
        if milestone["importance"] == MAJOR:
            reached = stage(age, settings["major_compress"])
        else:
            reached = stage(age, settings["minor_compress"], settings["minor_delete"])
        if reached != GONE:
            text = milestone["detail"] if reached == DETAIL else milestone["summary"]
            left.append({**milestone, "age": age, "text": text})
    return left


def add(working: Working, milestone: Milestone, prompts: int, settings: Settings) -> str:
    """Number a milestone, add it and return its id. On overflow the oldest minor one leaves first."""
    working["made"] += 1
    staying = {left["id"] for left in journey(working, prompts, settings)}
    kept = [earlier for earlier in working["journey"] if earlier["id"] in staying]
    while kept and len(kept) >= settings["max_entries"]:
        kept.remove(next((earlier for earlier in kept if earlier["importance"] == MINOR), kept[0]))
    milestone["id"] = f"e{working['made']}"
    milestone["sequence"] = prompts + working["ticks"]
    working["journey"] = [*kept, milestone]
    return milestone["id"]


def without_undone(working: Working, undone: list[Period]) -> Working:
    """Leaves out what the agent saved in turns that the user has since rewound."""

    def stands(time: float) -> bool:
        return not any(period["start"] <= time <= period["end"] for period in undone)

    left = working.copy()
    left["journey"] = [milestone for milestone in working["journey"] if stands(milestone.get("time", 0.0))]
    if not stands(working.get("time", 0.0)):
        left["task"] = left["next_step"] = ""
    return left


def stage(age: float, summary_at: float, gone_at: float = float("inf")) -> str:
    if age >= gone_at:
        return GONE
    return SUMMARY if age >= summary_at else DETAIL


def working_store(ws: Workspace) -> Store:
    """Where working memory is kept: with `persist` off, only in this process."""
    if ws.settings["persist"]:
        return ws.store
    return _in_memory.get(ws.project.root) or _in_memory.setdefault(ws.project.root, Store(""))


def prompts_in(ws: Workspace, session: str) -> int:
    known = sessions.get(ws.store, session)
    return known.prompts if known else 0


def working_of(ws: Workspace, session: str) -> Working:
    return ledger_table.working(working_store(ws), session) or empty()


def hand_over(ws: Workspace, session: str, ledger: Ledger | None, budget: int) -> str:
    if not ledger:
        from hippo.sessions import ledger as ledgers

        ledger = ledgers.empty()
    working = without_undone(working_of(ws, session), ledger["undone"])
    prompts = prompts_in(ws, session)
    milestones = journey(working, prompts, ws.settings)
    return handover.render(ledger, working, milestones, budget, stale=prompts - working["set_at"] > 2)
