"""The hand-over after a compaction: the ledger and the working memory, fitted to a budget.

Each item has a short and a long form. All the short forms go in first, by rank; then as many as fit grow to their
long form. So an item shortens before another vanishes.
"""

from __future__ import annotations

from hippo.model.context import SIGN, inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEADING = f"{SIGN} Hand-over: where this session stood, from its transcript."
# section: (its heading, what joins its items), in the order printed
_SECTIONS = {
    "state": ("", "\n"),
    "tasks": ("Open tasks:\n", "\n"),
    "unresolved": ("Still failing:\n", "\n"),
    "milestones": ("Milestones you saved, oldest first:\n", "\n"),
    "said": ("What the user said, oldest first (a later message overrides an earlier one):\n", "\n"),
    "commits": ("Commits: ", "; "),
    "pulls": ("Pull requests: ", ", "),
    "files": ("Files edited: ", ", "),
    "skills": ("Skills used: ", ", "),
}
_NOUNS = {"said": "messages", "state": "lines", "unresolved": "failures", "pulls": "pull requests"}
_HOW_SAID = {"prompt": "", "refusal": "(refusing a tool call) ", "answer": "(asked) "}
_FOOTER_ROOM = 190


class _Item:
    """A lower `rank` gets in sooner; a lower `growth` gets its long form sooner."""

    def __init__(self, section: str, short: str, long: str, rank: float, growth: float) -> None:
        self.section, self.short, self.long, self.rank, self.growth = section, short, long, rank, growth
        self.text = ""


def _check(label: str, command: str, line: str) -> _Item:
    short = f"{label}: `{command}` {'failed' if line else 'passed'}"
    return _Item("state", short, short + f" ({line})" * bool(line), 0, 1)


def _state(ledger: dict[str, Any], working: dict[str, Any], stale: bool) -> list[_Item]:
    """What the agent saved outranks what was inferred."""
    shorts = {entry.get("long"): entry["short"] for entry in ledger["said"]}
    doing = next((text for text, status in ledger["tasks"].values() if status == "in_progress"), "")
    saved = "as you saved it before later requests" if stale else "as you saved it"
    lines = {
        f"Task, {saved}": working["task"],
        f"Next step, {saved}": working["next_step"],
        "Goal (the first request)": ledger["goal"],
        "Approved plan": ledger["plan"] * (ledger["plan"] != ledger["goal"]),
        "Latest request": ledger["task"] * (ledger["task"] not in (ledger["goal"], ledger["plan"])),
        "Next step": "" if working["next_step"] and not stale else ledger["next"] or doing,
        "You last asked": ledger["question"],
        "Branch": ledger["branch"] * (ledger["branch"] != "HEAD"),
    }
    items = [
        _Item("state", f"{name}: {shorts.get(text, text)}", f"{name}: {text}", 0, 0)
        for name, text in lines.items()
        if text
    ]
    checks = ledger["checks"]
    for kind, label in (
        ("test", "Last test run"),
        ("finished", "An earlier test run"),
        ("build", "Last build or lint"),
    ):
        if kind in checks and (kind != "finished" or checks[kind][0] != checks["test"][0]):
            items.append(_check(label, *checks[kind]))
    return items


def _relative(path: str, cwd: str) -> str:
    if cwd and path.startswith(cwd) and path[len(cwd) : len(cwd) + 1] in "/\\":
        return path[len(cwd) + 1 :]
    return path if len(path) < 70 else "…/" + "/".join(path.replace("\\", "/").split("/")[-2:])


def _items(ledger: dict[str, Any], working: dict[str, Any], journey: list[dict[str, Any]], stale: bool) -> list[_Item]:
    items = _state(ledger, working, stale)

    def add(section: str, forms: list[tuple[str, str]], rank: float, growth: float, decay: float = 0.01) -> None:
        """The newest of a section rank best."""
        for at, (short, long) in enumerate(forms):
            age = (len(forms) - 1 - at) * decay
            items.append(_Item(section, short, long, rank + age, growth + 10 * age))

    tasks = [f"- {text}{' (in progress)' * (status == 'in_progress')}" for text, status in ledger["tasks"].values()]
    add("tasks", [(task, task) for task in tasks], 1, 1, -0.001)
    reported = [check[1] for check in ledger["checks"].values()]
    failing = [(f"- `{command}`", line) for command, line, _ in ledger["unresolved"].values() if line not in reported]
    add("unresolved", [(command, f"{command}: {line}") for command, line in failing], 1, 1)
    add("milestones", [(f"- {m['summary']}", f"- {m['text']}") for m in journey], 1, 1)
    for age, entry in enumerate(reversed(ledger["said"])):
        short, long = entry["short"], entry.get("long", entry["short"])
        if long not in (ledger["goal"], ledger["task"]):
            rank = 4 if "assent" in entry else 2 + age * 0.004 - (entry["kind"] == "refusal")
            opening = f"- {_HOW_SAID[entry['kind']]}"
            items.insert(0, _Item("said", opening + short, opening + long, rank, 2 + age * 0.1))
    commits = [
        (name, name if name == subject else f"{name} {subject}") for name, (subject, _) in ledger["commits"].items()
    ]
    add("commits", commits, 1.5, 2)
    add("pulls", [(url, url) for url in ledger["pulls"]], 1.5, 2)
    paths = [_relative(path, ledger["cwd"]) for path in ledger["files"]]
    add("files", [(path.replace("\\", "/").rpartition("/")[2], path) for path in paths], 2, 2.5, 0.003)
    add("skills", [(name, name) for name in ledger["skills"]], 2, 2)
    return items


def _fit(items: list[_Item], room: int) -> None:
    opened = set()
    for item in sorted(items, key=lambda item: item.rank):
        heading, joiner = _SECTIONS[item.section]
        short = inert(item.short)
        cost = len(short) + len(joiner) + len(heading) * (item.section not in opened)
        if cost <= room:
            item.text, room = short, room - cost
            opened.add(item.section)
    for item in sorted(items, key=lambda item: item.growth):
        if item.text and item.long != item.short and (cost := len(long := inert(item.long)) - len(item.text)) <= room:
            item.text, room = long, room - cost


def render(
    ledger: dict[str, Any], working: dict[str, Any], journey: list[dict[str, Any]], budget: int, stale: bool = False
) -> str:
    """At most `budget` characters; empty if there is nothing to hand over. `stale`: requests followed the last save."""
    items = _items(ledger, working, journey, stale)
    if not any(item.section != "state" or not item.short.startswith("Branch") for item in items):
        return ""
    _fit(items, budget - len(HEADING) - _FOOTER_ROOM)
    lines, left_out = [HEADING], []
    for section, (heading, joiner) in _SECTIONS.items():
        own = [item.text for item in items if item.section == section]
        if kept := [text for text in own if text]:
            lines.append(heading + joiner.join(dict.fromkeys(kept)))
        if missing := len(own) - len(kept) + ledger["dropped"] * (section == "said"):
            left_out.append(f"{missing} {_NOUNS.get(section, section)}")
    omitted = f"Left out: {', '.join(left_out)[:110]}. " if left_out else ""
    text = "\n".join([*lines, f"{omitted}`hippo checkpoint show` gives all of it at full length."])
    return text if len(text) <= budget else ""


def tally(ledger: dict[str, Any]) -> dict[str, int]:
    """How much the ledger holds, by singular noun."""
    parts = {"message": "said", "commit": "commits", "edited file": "files", "open task": "tasks"}
    return {noun: len(ledger[part]) for noun, part in parts.items() if ledger[part]}


def is_unfinished(ledger: dict[str, Any] | None, working: dict[str, Any] | None) -> bool:
    if not ledger or (working and working["next_step"]):
        return bool(working and working["next_step"])
    cut_short = ledger["goal"] and not ledger["answered"]
    return bool(ledger["tasks"] or ledger["next"] or cut_short)
