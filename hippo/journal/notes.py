"""The journal as people and programs read it: a stand-up note by day, and each entry's public fields."""

from __future__ import annotations

import time

from hippo.journal import questions
from hippo.journal.offer import answers_a_later_request, commit_names, listing, open_line
from hippo.journal.prose import gist
from hippo.text import clip, day_of, iso, short_id
from hippo.text.context import inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.journal.records import Entry
    from hippo.sessions.records import Day


def public(entry: Entry) -> dict[str, object]:
    return {
        "session": entry["session"],
        "agent": entry["agent"],
        "start": iso(entry["start"]),
        "end": iso(entry["end"]),
        "branch": entry["branch"],
        "title": entry["title"],
        "scripted": entry["scripted"],
        "days": [day_of(day["end"]) for day in entry["days"]] or [day_of(entry["end"])],
        "goal": entry["goal"],
        "outcome": entry["outcome"],
        "answers": entry["answers"],
        "commits": entry["commits"],
        "pull_requests": entry["pull_requests"],
        "files": entry["files"],
        "open": [{"kind": item["kind"], "text": item["text"]} for item in entry["open"]],
        "closed": [{"kind": item["kind"], "text": item["text"], "by": item["by"]} for item in entry["closed"]],
        "merged": entry["merged"],
    }


def _had_its_goal(entry: Entry, day: Day) -> bool:
    """For a day with no request. A transcript that opens at a compaction may have reports before its first one."""
    return not any(later["request"] for later in entry["days"] if later["start"] > day["start"])


def by_day(entries: list[Entry], since: float = 0.0, until: float = 0.0) -> list[Entry]:
    """Newest first, with a long session once for each of its days in the period. What is open is on its last."""
    found = []
    for entry in entries:
        if not entry["days"]:
            found.append(entry)
        for day in entry["days"]:
            is_last = day is entry["days"][-1]
            if day["end"] < since or day["start"] > (until or day["start"]):
                continue
            part = entry.copy()
            part["start"] = day["start"]
            part["end"] = day["end"]
            part["goal"] = day["request"] or (entry["goal"] if _had_its_goal(entry, day) else "")
            part["outcome"] = day["report"]
            part["answers"] = ""
            part["files"] = day["files"]
            part["commits"] = [commit for commit in entry["commits"] if commit["subject"] in day["commits"]]
            part["pull_requests"] = entry["pull_requests"] if is_last else []
            part["open"] = entry["open"] if is_last else []
            found.append(part)
    return sorted(found, key=lambda entry: -entry["end"])


def day_name(entry: Entry) -> str:
    return time.strftime("%A %Y-%m-%d", time.localtime(entry["end"]))


def title(entry: Entry, dated: bool = False) -> str:
    labels = [f"session {short_id(entry['session'])}"]
    labels.append(time.strftime("%Y-%m-%d" if dated else "%H:%M", time.localtime(entry["end"])))
    if entry["branch"]:
        labels.append(clip(entry["branch"], 60) + (" (merged)" if entry["merged"] else ""))
    if entry["agent"] not in ("", "claude"):
        labels.append(entry["agent"])
    if entry["scripted"]:
        labels.append("a script or another agent")
    return f"[{', '.join(labels)}] {clip(entry['title'] or entry['goal'], 200)}".rstrip()


def details(entry: Entry, asked_for: str = "") -> list[str]:
    """`asked_for` is a kind of question: its part is given in full, and the rest briefly or not at all."""
    lines = []
    has_outcome = entry["outcome"] and asked_for in ("", questions.WORK, questions.WHEN)
    if has_outcome and answers_a_later_request(entry):
        lines.append(f"Asked: {clip(entry['answers'], 200)}")
    elif entry["title"] and entry["goal"] and not asked_for:
        lines.append(f"Asked: {clip(entry['goal'], 200)}")
    if has_outcome:
        lines.append(gist(entry["outcome"], 25 if asked_for else 45))
    if entry["commits"] and asked_for in ("", questions.COMMITS, questions.WHEN, questions.PULL_REQUESTS):
        most = {questions.COMMITS: 20, questions.PULL_REQUESTS: 1}.get(asked_for, 3)
        lines.append(f"Commits: {listing(commit_names(entry['commits']), most, '; ')}")
    if entry["pull_requests"] and asked_for != questions.FILES:
        lines.append(f"Pull request: {listing(entry['pull_requests'], 10)}")
    if entry["files"] and asked_for in ("", questions.FILES):
        lines.append(f"Files: {listing(entry['files'], 25 if asked_for else 5)}")
    if asked_for in ("", questions.OPEN, questions.WORK):
        most = 2 if asked_for == questions.WORK else 12
        lines += [open_line(entry, item) for item in entry["open"][:most]]
        if len(entry["open"]) > most:
            lines.append(f"And {len(entry['open']) - most} more open.")
    return lines


def item(entry: Entry, asked_for: str = "", brief: bool = False) -> str:
    """A dated list item, for an answer to a question."""
    brief = brief or (entry["scripted"] and asked_for in ("", questions.WORK))
    return "- " + inert("\n".join([title(entry, dated=True), *([] if brief else details(entry, asked_for))]))
