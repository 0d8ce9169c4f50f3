"""The hand-over after a compaction: the ledger and the working memory, fitted to a budget.

Each item has a short and a long form. All the short forms go in first, by rank; then as many as fit grow to their
long form. So an item shortens before another vanishes.
"""

from __future__ import annotations

import time

from hippo.text import shorten
from hippo.text.context import SIGN, inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.sessions.records import AgedMilestone, Commit, Ledger, Plan, Run, Said, Working

HEADING = f"{SIGN} Hand-over: where this session stood, from its transcript."
FULL_LENGTH = "`hippo checkpoint show` gives all of it at full length."
# section: (its heading, what joins its items), in the order printed
_SECTIONS = {
    "state": ("", "\n"),
    "steps": ("The plan's steps (some may be done):\n", "\n"),
    "found": ("You last reported: ", "\n"),
    "tasks": ("Open tasks:\n", "\n"),
    "unresolved": ("Still failing:\n", "\n"),
    "milestones": ("Milestones you saved, oldest first:\n", "\n"),
    "said": ("What the user said, oldest first (a later message overrides an earlier one):\n", "\n"),
    "commits": ("Commits: ", "; "),
    "pulls": ("Pull requests: ", ", "),
    "files": ("Files edited: ", ", "),
}
_NOUNS = {"said": "messages", "state": "lines", "unresolved": "failures", "pulls": "pull requests", "found": "reports"}
_HOW_SAID = {"prompt": "", "refusal": "(refusing a tool call) ", "answer": "(asked) "}
_FOOTER_ROOM = 190


class _Item:
    """A lower `rank` gets in sooner; a lower `growth` gets its long form sooner."""

    def __init__(self, section: str, short: str, long: str, rank: float, growth: float) -> None:
        self.section = section
        self.short = short
        self.long = long
        self.rank = rank
        self.growth = growth
        self.text = ""  # the form that is printed; empty if it does not fit


def _commit_forms(name: str, commit: Commit) -> tuple[str, str]:
    """Short and full. The agent has seen the hashes that an amend replaced, and must know that they are gone."""
    amends = f" (amends {', '.join(commit['amends'])})" if "amends" in commit else ""
    full = name if name == commit["subject"] else f"{name} {commit['subject']}"
    return name + amends, full + amends


def message_of(run: Run) -> str:
    """Empty if the command failed without a word."""
    return "" if run["line"].startswith("Exit code") else run["line"]


def _run(label: str, run: Run) -> _Item:
    result = run["status"] if run["status"] in ("passed", "failed") else "has no known result"
    message = message_of(run)
    short = f"{label}: `{run['command']}` {result}"
    return _Item("state", short, f"{short} ({message})" if message else short, 0, 1)


def task_in_progress(ledger: Ledger) -> str:
    return next((task["text"] for task in ledger["tasks"].values() if task["status"] == "in_progress"), "")


def _said_after(ledger: Ledger, plan: Plan) -> list[Said]:
    return [said for said in ledger["said"] if said["offset"] > plan["offset"]]


def _plan_label(ledger: Ledger, plan: Plan) -> str:
    """Whether a later message has changed the plan is for the agent to judge."""
    if not _said_after(ledger, plan):
        return "Approved plan"
    when = time.strftime(" at %H:%M", time.localtime(plan["time"])) if plan["time"] else ""
    return f"Plan that was approved{when}, before later messages of the user's"


def _state_lines(ledger: Ledger, working: Working, stale: bool) -> dict[str, str]:
    """What the agent saved outranks what was inferred."""
    saved = "as you saved it before later requests" if stale else "as you saved it"
    lines = {f"Task, {saved}": working["task"], f"Next step, {saved}": working["next_step"]}
    lines["Goal (the first request)"] = ledger["goal"]
    plan = ledger["plan"]
    if plan and plan["gist"] != ledger["goal"]:
        lines[_plan_label(ledger, plan)] = plan["gist"]
    if ledger["task"] not in (ledger["goal"], plan and plan["gist"]):
        lines["Latest request"] = ledger["task"]
    lines["You last asked"] = ledger["question"]
    if ledger["branch"] not in ("HEAD", "main", "master"):
        lines["Branch"] = ledger["branch"]
    return {label: text for label, text in lines.items() if text}


def _state(ledger: Ledger, working: Working, stale: bool) -> list[_Item]:
    shorts = {said["long"]: said["short"] for said in ledger["said"]}
    items = [
        _Item("state", f"{label}: {shorts.get(text, text)}", f"{label}: {text}", 0, 0)
        for label, text in _state_lines(ledger, working, stale).items()
    ]
    checks = ledger["checks"]
    if "test" in checks:
        items.append(_run("Last test run", checks["test"]))
        if "finished" in checks and checks["finished"]["command"] != checks["test"]["command"]:
            items.append(_run("An earlier test run", checks["finished"]))
    if "build" in checks and checks["build"]["status"] in ("passed", "failed"):
        items.append(_run("Last build or lint", checks["build"]))
    return items


def _messages(ledger: Ledger) -> list[_Item]:
    items = []
    plan = ledger["plan"]
    for at, said in enumerate(ledger["said"]):
        long = said["long"] or said["short"]
        is_after_plan = bool(plan and plan["gist"] != ledger["goal"] and said["offset"] > plan["offset"])
        if long in (ledger["goal"], ledger["task"]):
            continue
        age = len(ledger["said"]) - 1 - at
        rank = (1 if said["kind"] == "refusal" else 2) + age * 0.004
        opening = f"- {'(after the plan) ' if is_after_plan else ''}{_HOW_SAID[said['kind']]}"
        items.append(_Item("said", opening + said["short"], opening + long, rank, 2 + age * 0.1))
    return items


def _plan(ledger: Ledger) -> list[_Item]:
    plan = ledger["plan"]
    if not plan:
        return []
    if plan["text"]:
        return [_Item("steps", plan["text"], plan["text"], 1, 1)]
    rank = 3 if _said_after(ledger, plan) else 2.3
    return [
        _Item("steps", f"- {shorten(step, 6)}", f"- {step}", rank + at * 0.01, rank + at * 0.01)
        for at, step in enumerate(plan["steps"])
    ]


def _findings(ledger: Ledger) -> list[_Item]:
    text = ledger["finding"]
    if not text:
        return []
    return [
        _Item(
            "found", shorten(text, 25), ledger["found"][-1].strip() if ledger["whole"] else shorten(text, 70), 1.5, 1.5
        )
    ]


def _short_path(path: str) -> str:
    """A file outside the project is known well enough by its end."""
    outside = path.startswith("/") or path[1:2] == ":"
    return "…/" + "/".join(path.split("/")[-2:]) if outside and len(path) >= 70 else path


def _items(ledger: Ledger, working: Working, journey: list[AgedMilestone], stale: bool) -> list[_Item]:
    items = _messages(ledger) + _state(ledger, working, stale)
    items += _plan(ledger) + _findings(ledger)

    def add(section: str, forms: list[tuple[str, str]], rank: float, growth: float, decay: float = 0.01) -> None:
        """Each form is (short, long). The newest of a section rank best."""
        for at, (short, long) in enumerate(forms):
            age = (len(forms) - 1 - at) * decay
            items.append(_Item(section, short, long, rank + age, growth + 10 * age))

    tasks = [
        f"- {task['text']} (in progress)" if task["status"] == "in_progress" else f"- {task['text']}"
        for task in ledger["tasks"].values()
    ]
    add("tasks", [(task, task) for task in tasks], 1, 1, -0.001)
    reported = [run["line"] for run in ledger["checks"].values()]
    failing = [failure for failure in ledger["unresolved"] if failure["line"] not in reported]
    add(
        "unresolved",
        [(f"- `{f['command']}`", f"- `{f['command']}`: {message_of(f)}".removesuffix(": ")) for f in failing],
        1,
        1,
    )
    add("milestones", [(f"- {m['summary']}", f"- {m['text']}") for m in journey], 1, 1)
    commits = [_commit_forms(name, commit) for name, commit in ledger["commits"].items()]
    add("commits", commits, 1.5, 2)
    add("pulls", [(url, url) for url in ledger["pulls"]], 1.5, 2)
    add("files", [(path.rpartition("/")[2], _short_path(path)) for path in ledger["files"]], 2, 2.5, 0.003)
    return items


def _fit(items: list[_Item], room: int) -> None:
    opened = set()
    for item in sorted(items, key=lambda item: item.rank):
        heading, joiner = _SECTIONS[item.section]
        short = inert(item.short)
        cost = len(short) + len(joiner)
        if item.section not in opened:
            cost += len(heading)
        if cost <= room:
            item.text = short
            room -= cost
            opened.add(item.section)
    for item in sorted(items, key=lambda item: item.growth):
        if item.text and item.long != item.short:
            long = inert(item.long)
            cost = len(long) - len(item.text)
            if cost <= room:
                item.text = long
                room -= cost


def render(ledger: Ledger, working: Working, journey: list[AgedMilestone], budget: int, stale: bool = False) -> str:
    """At most `budget` characters; empty if there is nothing to hand over. `stale`: requests followed the last save."""
    items = _items(ledger, working, journey, stale)
    if all(item.section == "state" and item.short.startswith("Branch") for item in items):
        return ""
    _fit(items, budget - len(HEADING) - _FOOTER_ROOM)
    lines = [HEADING]
    left_out = []
    for section, (heading, joiner) in _SECTIONS.items():
        own = [item.text for item in items if item.section == section]
        kept = [text for text in own if text]
        if kept:
            lines.append(heading + joiner.join(dict.fromkeys(kept)))
        missing = len(own) - len(kept)
        if section == "said":
            missing += ledger["dropped"]
        if missing:
            left_out.append(f"{missing} {_NOUNS.get(section, section)}")
    omitted = f"Left out: {', '.join(left_out)[:110]}. " if left_out else ""
    is_shortened = ledger["plan"] or any(item.text != item.long or "…" in item.text for item in items)
    if omitted or (is_shortened and not ledger["whole"]):
        lines.append(f"{omitted}{FULL_LENGTH}")
    text = "\n".join(lines)
    return text if len(text) <= budget else ""


def tally(ledger: Ledger) -> dict[str, int]:
    """How much the ledger holds, by singular noun."""
    return {
        "message": len(ledger["said"]),
        "commit": len(ledger["commits"]),
        "edited file": len(ledger["files"]),
        "open task": len(ledger["tasks"]),
    }
