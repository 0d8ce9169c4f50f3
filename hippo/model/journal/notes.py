"""The journal as people and programs read it: a stand-up note by day, and each entry's public fields."""

from __future__ import annotations

import time

from hippo.model.context import inert
from hippo.model.journal import questions
from hippo.model.journal.offer import commit_names, listing, open_line
from hippo.model.journal.prose import gist
from hippo.words.text import clip, iso, short_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.journal.records import Entry


def public(entry: Entry) -> dict[str, object]:
    return {
        "session": entry["session"],
        "agent": entry["agent"],
        "start": iso(entry["start"]),
        "end": iso(entry["end"]),
        "branch": entry["branch"],
        "goal": entry["goal"],
        "outcome": entry["outcome"],
        "commits": entry["commits"],
        "pull_requests": entry["pull_requests"],
        "files": entry["files"],
        "open": [{"kind": item["kind"], "text": item["text"]} for item in entry["open"]],
        "closed": [{"kind": item["kind"], "text": item["text"], "by": item["by"]} for item in entry["closed"]],
        "merged": entry["merged"],
    }


def day_name(entry: Entry) -> str:
    return time.strftime("%A %Y-%m-%d", time.localtime(entry["end"]))


def title(entry: Entry, dated: bool = False) -> str:
    labels = [f"session {short_id(entry['session'])}"]
    labels.append(time.strftime("%Y-%m-%d" if dated else "%H:%M", time.localtime(entry["end"])))
    if entry["branch"]:
        labels.append(clip(entry["branch"], 60) + (" (merged)" if entry["merged"] else ""))
    if entry["agent"] not in ("", "claude"):
        labels.append(entry["agent"])
    return f"[{', '.join(labels)}] {clip(entry['goal'], 200)}"


def details(entry: Entry, asked_for: str = "") -> list[str]:
    """`asked_for` is a kind of question: its part is given in full, and the rest briefly or not at all."""
    lines = []
    if entry["outcome"] and asked_for in ("", questions.WORK, questions.WHEN):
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
    return "- " + inert("\n".join([title(entry, dated=True), *([] if brief else details(entry, asked_for))]))
