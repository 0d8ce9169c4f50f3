"""Working memory: the task, next step and milestones that the agent saves. Age is counted in prompts."""

from __future__ import annotations

from hippo.memories.lifecycle import DETAIL, GONE, stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.project.settings import Settings
    from hippo.sessions.records import AgedMilestone, Milestone, Period, Working

MAJOR, MINOR = "major", "minor"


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
