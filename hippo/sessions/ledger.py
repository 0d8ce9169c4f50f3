"""The ledger: what a session has asked, done and left open, built mechanically from its turns.

It is plain JSON, masked and bounded; `records.py` names its fields.
"""

from __future__ import annotations

from hippo.agents.typed import with_pastes_named, without_marks
from hippo.fixes import attempts
from hippo.secrets import MASK, has_private, mask, masked_start
from hippo.sessions import progress, runs, story
from hippo.shell.outcome import commits_reset, pull_requests
from hippo.shell.output import EXIT_NONZERO, EXIT_ZERO, FAILED, NOT_RUN, PASSED, UNREPORTED
from hippo.text import clip, shorten, word_count
from hippo.text.requests import is_acknowledgement, is_request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    from hippo.agents.turn import TaskChange, Turn
    from hippo.fixes.attempts import Finding
    from hippo.project.checkouts import Checkouts
    from hippo.sessions.records import Commit, Ledger, Place, Said

    Entry = TypeVar("Entry")

FORMAT = 3
SHORT_WORDS = 16
LONG_WORDS = 110
_MOST_SAID = 300
_MOST_AMENDS = 5
_MOST_COMMITS = 120
_MOST_FILES = 300
_MOST_PULLS = 20
_MOST_SKILLS = 12
_MOST_TASKS = 60
_READ_OF_A_PROMPT = 8000
_READ_OF_A_PLAN = 20_000
_READ_OF_A_REPLY = 1200
_SHORTEST_FINDING = 40  # characters
_NO_LIMIT = 1 << 30


def empty() -> Ledger:
    return {
        "offset": 0, "checksum": "", "reader": None, "reread": False, "floor": 0, "erased": [], "learned_to": 0,
        "credited": [],
        "format": FORMAT, "whole": False, "compactions": 0, "boundaries": {}, "time": "", "cwd": "", "branch": "",
        "goal": "", "task": "", "plan": None, "question": "", "answered": True, "found": [], "closing": "",
        "finding": "",
        "by_person": False, "title": "", "is_named": False, "passes": {},
        "said": [], "dropped": 0, "prompts": 0, "scripted": False, "private": False,
        "commits": {}, "pulls": {}, "files": {}, "skills": {}, "tasks": {}, "checks": {}, "unresolved": [],
        "waiting": [], "undone": [], "story": story.empty(),
    }  # fmt: skip


def blank_copy(ledger: Ledger) -> Ledger:
    """An empty ledger that has read, and learned from, as much as this one."""
    blank = empty()
    for name in ("offset", "checksum", "reader", "floor", "erased", "learned_to", "credited", "private"):
        blank[name] = ledger[name]
    blank["whole"] = ledger["whole"]
    return blank


def _limit(ledger: Ledger, most: int) -> int:
    return _NO_LIMIT if ledger["whole"] else most


def _put(entries: dict[str, Entry], key: str, entry: Entry, most: int) -> None:
    """Add an entry, or move it to the newest place."""
    entries.pop(key, None)
    entries[key] = entry
    if len(entries) > most:
        del entries[next(iter(entries))]


def take(ledger: Ledger, turn: Turn, checkouts: Checkouts) -> list[Finding]:
    """Enter a turn. Returns what it showed of failures and their fixes."""
    offset = turn.start
    if turn.kind == "title":
        if turn.data or not ledger["is_named"]:
            ledger["title"] = clip(masked_start(turn.text, 1000), 120)
            ledger["is_named"] = bool(turn.data)
        return []
    ledger["scripted"] = ledger["scripted"] or turn.scripted
    if turn.role == "user" and not turn.sidechain:
        if turn.scripted and ledger["by_person"]:
            return []  # a schedule's prompt in a person's session
        ledger["by_person"] = not turn.scripted
    if turn.kind in ("relayed", "rewind") or (turn.sidechain and turn.kind not in ("command", "edit")):
        return []
    story.take(ledger["story"], ledger["tasks"], turn, offset)
    ledger["time"] = turn.time[:32] or ledger["time"]
    ledger["cwd"] = ledger["cwd"] or turn.cwd[:400]
    if turn.branch and turn.branch != ledger["branch"]:
        ledger["branch"] = clip(mask(turn.branch), 200)
    if turn.kind != "compaction":
        ledger["answered"] = turn.kind == "reply"
    place: Place = {"offset": offset, "compactions": ledger["compactions"]}
    if turn.kind == "command":
        return _take_command(ledger, turn, place)
    if turn.kind in ("prompt", "refusal", "answer"):
        _take_message(ledger, turn, place)
    elif turn.kind == "plan":
        progress.approve(ledger, masked_start(turn.text, _limit(ledger, _READ_OF_A_PLAN)), offset, turn.moment)
    elif turn.kind == "reply":
        _take_reply(ledger, turn.text)
        attempts.hear(ledger["waiting"], turn.text)
    elif turn.kind == "edit":
        path = checkouts.relative(turn.text, turn.cwd, ledger["cwd"])
        _put(ledger["files"], clip(mask(path), 400), place, _limit(ledger, _MOST_FILES))
        story.note_file(ledger["story"], next(reversed(ledger["files"])))
        ledger["waiting"] = []  # whatever works now may owe it to the edit
    elif turn.kind == "skill":
        _put(ledger["skills"], clip(mask(turn.text), 200), place, _MOST_SKILLS)
    elif turn.kind == "pull request":
        _put(ledger["pulls"], clip(mask(turn.text), 200), place, _MOST_PULLS)
    elif turn.kind == "tasks":
        _take_tasks(ledger, turn.data, offset)
    elif turn.kind == "compaction" and turn.id not in ledger["boundaries"]:
        ledger["compactions"] += 1
        _put(ledger["boundaries"], turn.id[:64], ledger["compactions"], 50)
    return []


def _take_reply(ledger: Ledger, reply: str) -> None:
    if has_private(reply):  # a sentence lifted out of a private passage would have lost the tags that mask it
        reply = mask(reply)
    ledger["question"] = mask(progress.closing_question(reply))
    ledger["closing"] = clip(mask(progress.last_sentence(reply)), 300)
    if len(reply) >= _SHORTEST_FINDING and progress.reports_something(reply):
        ledger["found"] = [masked_start(reply, _limit(ledger, _READ_OF_A_REPLY))]


def text_of(said: Said) -> str:
    return said["long"] or said["short"]


def _take_message(ledger: Ledger, turn: Turn, place: Place) -> None:

    text = masked_start(turn.text, _limit(ledger, _READ_OF_A_PROMPT))
    requests = is_request(text, after_question=bool(ledger["question"]))
    ledger["question"] = ""
    ledger["private"] = ledger["private"] or has_private(turn.text)
    ledger["prompts"] += 1
    if text.startswith("/") and " " not in text and "/" not in text[1:]:
        _put(ledger["skills"], clip(text[1:], 80), place, _MOST_SKILLS)
        return
    if text == MASK or is_acknowledgement(text) or _is_hippo_command(text):
        return
    text = without_marks(text) if ledger["whole"] else with_pastes_named(text)
    long = text.strip() if ledger["whole"] else shorten(text, LONG_WORDS)[:2500]
    short = shorten(text, SHORT_WORDS)[:600]
    if turn.kind == "prompt":
        _take_request(ledger, long, requests)
        story.take_request(ledger["story"], long)
    said = ledger["said"]
    if not ledger["whole"] and any(entry["short"] == short and text_of(entry) == long for entry in said):
        return  # a whole ledger has too many to look through each time, so `drop_repeats` does it at the end
    said.append(
        {
            **place,
            "kind": turn.kind,
            "short": short,
            "long": "" if long == short else long,
            "is_request": requests,
            "turn": turn.id[:80],
            "time": turn.moment,
            "branch": ledger["branch"],
        }
    )
    if len(said) > _limit(ledger, _MOST_SAID):
        del said[20]  # the opening of a session sets its terms, so it is the early middle that goes
        ledger["dropped"] += 1


def drop_repeats(ledger: Ledger) -> None:
    first: dict[tuple[str, str], Said] = {}
    for said in ledger["said"]:
        first.setdefault((said["short"], text_of(said)), said)
    ledger["said"] = list(first.values())


def _is_hippo_command(text: str) -> bool:
    words = text.removeprefix("run ").strip("`!$ ").split()
    return words[:1] == ["hippo"] and (len(words) == 2 or (len(words) < 10 and " --" in text))


def _take_request(ledger: Ledger, text: str, requests: bool) -> None:
    goal = ledger["goal"]
    if not requests:
        if not (goal or ledger["said"]) and word_count(text) < 3:  # "commit this" is all that some sessions ask
            ledger["goal"] = ledger["task"] = text
        return
    ledger["task"] = text
    has_worked = ledger["files"] or ledger["checks"]
    side_question = word_count(goal) < 6 and goal.endswith(("?", "？")) and not has_worked
    too_vague = word_count(goal) < 3 and not is_request(goal)
    if (too_vague or side_question) and word_count(text) >= word_count(goal):
        ledger["goal"] = text


def _take_tasks(ledger: Ledger, change: TaskChange, offset: int) -> None:
    tasks = ledger["tasks"]
    if change["replace"]:
        tasks = {name: task for name, task in tasks.items() if not name.startswith("todo")}
    if change.get("is_listing"):
        listed = {task["id"][:40] for task in change["tasks"]}
        tasks = {name: task for name, task in tasks.items() if name in listed or name.startswith("todo")}
    for task in change["tasks"][:100]:
        name = task["id"][:40]
        text = shorten(masked_start(task["text"], 1000), 25)
        if task["status"] in ("completed", "deleted", "cancelled"):
            tasks.pop(name, None)
        elif name in tasks:
            tasks[name]["text"] = text or tasks[name]["text"]
            tasks[name]["status"] = task["status"][:20] or tasks[name]["status"]
        elif text:
            tasks[name] = {"text": text, "status": task["status"][:20] or "pending", "offset": offset}
    ledger["tasks"] = dict(list(tasks.items())[-_MOST_TASKS:])


def _take_command(ledger: Ledger, turn: Turn, place: Place) -> list[Finding]:
    outcome = turn.outcome
    if outcome.status == NOT_RUN:
        return []
    commits = outcome.commits
    if ledger["commits"] and "reset" in outcome.command and (commits or outcome.status != FAILED):
        names = list(ledger["commits"])
        for name in names[len(names) - commits_reset(outcome.steps, names) :]:
            del ledger["commits"][name]
    for commit in commits:
        entry: Commit = {
            "offset": place["offset"],
            "compactions": place["compactions"],
            "subject": clip(commit.subject, 100),
        }
        if len(commits) == 1 and ledger["commits"] and any("--amend" in words for words in outcome.steps):
            name, amended = ledger["commits"].popitem()
            if name not in (amended["subject"], commit.hash):  # a quiet commit is filed under its subject
                entry["amends"] = [*amended.get("amends", []), name][-_MOST_AMENDS:]
        _put(ledger["commits"], commit.hash or entry["subject"], entry, _limit(ledger, _MOST_COMMITS))
        story.note_commit(ledger["story"], entry["subject"], turn.moment)
    if "pr create" in outcome.command or "mr create" in outcome.command:
        for url in pull_requests(turn.output):
            _put(ledger["pulls"], clip(mask(url), 200), place, _MOST_PULLS)
    runs.note_check(ledger, outcome, exit_zero=turn.ending == EXIT_ZERO)
    if outcome.status not in (PASSED, FAILED) and turn.ending not in (EXIT_ZERO, UNREPORTED):
        return []  # it is still running, was stopped, or was a search that found nothing
    findings = attempts.watch(ledger["waiting"], outcome, turn.id, ledger["branch"], turn.ending != EXIT_NONZERO)
    mended = [finding["failure"]["command"] for finding in findings if finding["kind"] == attempts.FIXED]
    runs.note_failures(ledger, outcome, mended)
    return findings


def inherit(ledger: Ledger, parent: Ledger, boundary: str) -> None:
    """A fork's transcript starts at its parent's last compaction. Take over what the parent knew before it."""
    cut = parent["boundaries"][boundary]
    ledger["said"] = [{**said, "offset": -1} for said in parent["said"] if said["compactions"] < cut]
    ledger["commits"] = {name: entry for name, entry in parent["commits"].items() if entry["compactions"] < cut}
    for part in ("files", "pulls", "skills"):
        ledger[part] = {name: place for name, place in parent[part].items() if place["compactions"] < cut}
    for name in ("goal", "checks", "dropped", "prompts", "private", "erased", "by_person"):
        ledger[name] = parent[name]
    ledger["story"]["started"] = parent["story"]["started"]
    ledger["plan"] = {**parent["plan"], "offset": -1} if parent["plan"] else None
    ledger["tasks"] = {name: {**task, "offset": -1} for name, task in parent["tasks"].items()}
    requests = [said for said in ledger["said"] if said["kind"] == "prompt" and said["is_request"]]
    ledger["task"] = text_of(requests[-1]) if requests else parent["goal"]
    ledger["compactions"] = cut - 1
