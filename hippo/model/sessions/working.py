"""Working memory: the task, next step and milestones that the agent saves. Age is counted in prompts."""

from __future__ import annotations

from hippo.model.memories.lifecycle import DETAIL, GONE, stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo.settings import Settings

    Working = dict[str, Any]

MAJOR, MINOR = "major", "minor"


def empty() -> Working:
    """`ticks` counts the saves that were made with no hooks to count prompts."""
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


def journey(working: Working, prompts: int, settings: Settings) -> list[dict[str, Any]]:
    """The milestones that are left, oldest first, each with its `age` and the `text` that its age allows."""
    left = []
    for milestone in working["journey"]:
        age = max(0, prompts + working["ticks"] - milestone["sequence"])
        if milestone["importance"] == MAJOR:
            reached = stage(age, settings["major_compress"])
        else:
            reached = stage(age, settings["minor_compress"], settings["minor_delete"])
        if reached != GONE:
            left.append(milestone | {"age": age, "text": milestone["detail" if reached == DETAIL else "summary"]})
    return left


def add(working: Working, milestone: dict[str, str], prompts: int, settings: Settings) -> str:
    """Add a milestone and return its id. On overflow the oldest minor one leaves first."""
    working["made"] += 1
    staying = {left["id"] for left in journey(working, prompts, settings)}
    kept = [earlier for earlier in working["journey"] if earlier["id"] in staying]
    while kept and len(kept) >= settings["max_entries"]:
        kept.remove(next((earlier for earlier in kept if earlier["importance"] == MINOR), kept[0]))
    name = f"e{working['made']}"
    working["journey"] = [*kept, {"id": name, "sequence": prompts + working["ticks"], **milestone}]
    return name
