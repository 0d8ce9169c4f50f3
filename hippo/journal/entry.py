"""Making a session's journal entry from its ledger."""

from __future__ import annotations

from hippo.journal import prose
from hippo.journal.goals import goal_of
from hippo.journal.loose_ends import left_open
from hippo.sessions.ledger import text_of
from hippo.sessions.story import subject_of
from hippo.text import sentences, shorten
from hippo.text.dates import moment_of
from hippo.text.distrust import looks_injected

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hippo.journal.records import Commit, Entry
    from hippo.sessions.records import Day, Ledger, Report, Working

_OUTCOME_WORDS = 70
_LAST_WORDS = 35
_MOST_SAID = 12
_STEPS_OF_AN_ASIDE = 8  # commands and reads


def _outcome(reports: list[Report]) -> tuple[str, str, str]:
    """The report on the main work, its request, and the last words if they add to it."""
    if not reports:
        return "", "", ""
    most_edits = max(report["edits"] for report in reports)
    on_the_work = [report for report in reports if 3 * report["edits"] >= most_edits]
    gists = [prose.gist(report["text"], _OUTCOME_WORDS) for report in on_the_work]
    richest = max(len(subject_of(gist)) for gist in gists)
    chosen = max(at for at, gist in enumerate(gists) if 3 * len(subject_of(gist)) >= richest)
    last_words = "" if on_the_work[chosen] is reports[-1] else prose.gist(reports[-1]["text"], _LAST_WORDS)
    return (
        gists[chosen],
        on_the_work[chosen]["request"],
        last_words if any(map(prose.says_something, sentences(last_words))) else "",
    )


def _said(ledger: Ledger) -> list[str]:
    """The user's messages that name something, but for the first request. The first and the last are kept."""
    texts = [text_of(said) for said in ledger["said"] if text_of(said) != ledger["goal"]]
    kept = [shorten(text, 40)[:600] for text in texts if subject_of(text) and not looks_injected(text)]
    return kept if len(kept) <= _MOST_SAID else kept[:3] + kept[3 - _MOST_SAID :]


def _commits(ledgers: Sequence[Ledger]) -> list[Commit]:
    """An amended commit is listed once, under its last hash."""
    hashes = {}
    for ledger in ledgers:
        for name, commit in ledger["commits"].items():
            hashes[commit["subject"]] = "" if name == commit["subject"] else name
    return [{"hash": name, "subject": subject} for subject, name in hashes.items()]


def _is_in_project(path: str) -> bool:
    return bool(path) and not path.startswith(("/", "~", ".hippo/")) and path[1:2] != ":"


def _day(day: Day) -> Day:
    files = [path for path in day["files"] if _is_in_project(path)]
    return {**day, "report": prose.gist(day["report"], _OUTCOME_WORDS), "files": files}


def _agent(ledger: Ledger) -> str:
    reader = ledger["reader"]
    if isinstance(reader, dict):
        return str(reader.get("format", ""))
    return "claude" if ledger["offset"] else ""  # ledgers of format 1 followed no other


def entry_of(
    session: str, ledger: Ledger, subagents: Sequence[Ledger] = (), working: Working | None = None
) -> Entry | None:
    """None if nothing was asked and nothing done. `working` is what the agent saved, which no transcript has."""
    story = ledger["story"]
    ledgers = [ledger, *subagents]
    commits = _commits(ledgers)
    edited = list(dict.fromkeys(path for each in ledgers for path in each["files"]))
    saved_task = working["task"] if working else ""
    outcome, answers, last_words = _outcome(story["reports"])
    if not story["reported"] and not looks_injected(ledger["closing"]):  # it stopped in the middle of its work
        last_words = ledger["closing"]
    if last_words[:60] == outcome[:60]:
        last_words = ""
    goal = goal_of(ledger, commits)
    if saved_task and not subject_of(goal):
        goal = shorten(saved_task, 24)
    if not (goal or edited or commits or (working and working["next_step"])):
        return None
    worked = edited or commits or ledger["pulls"] or ledger["tasks"] or ledger["plan"] or working
    steps = sum(each["story"]["steps"] for each in ledgers)
    aside = not worked and steps < _STEPS_OF_AN_ASIDE and len(ledger["said"]) < 3
    end = moment_of(ledger["time"]) or (working["saved"] if working else 0.0)
    return {
        "session": session,
        "agent": _agent(ledger),
        "start": min(story["started"] or end, end),
        "end": end,
        "branch": "" if ledger["branch"] == "HEAD" else ledger["branch"],
        "folder": ledger["cwd"],
        "first_turn": story["first_turn"],
        "scripted": ledger["scripted"] and not ledger["by_person"],
        "title": ledger["title"],
        "goal": goal,
        "asked": shorten(ledger["goal"], 60)[:900],
        "said": _said(ledger),
        "plan": ledger["plan"]["steps"][:12] if ledger["plan"] else [],
        "outcome": outcome[:1200],
        "answers": "" if answers[:60] == ledger["goal"][:60] else answers,
        "days": [_day(day) for day in story["days"]] if len(story["days"]) > 1 else [],
        "last_words": last_words[:600],
        "commits": commits,
        "pull_requests": list(dict.fromkeys(url for each in ledgers for url in each["pulls"])),
        "files": [path for path in edited if _is_in_project(path)],
        "done": story["done"],
        "passes": {command: time for each in ledgers for command, time in each["passes"].items()},
        "aside": aside,
        "open": left_open(ledger, working, aside, max(each["story"]["last_commit"] for each in ledgers)),
        "closed": [],
        "merged": False,
        "later_commits": [],
    }
