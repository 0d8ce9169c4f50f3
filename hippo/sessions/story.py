"""What a ledger notes for the journal as it reads: when the session began, its reports and what it finished."""

from __future__ import annotations

from hippo.secrets import masked_start
from hippo.text import day_of, markdown, shorten
from hippo.text.markdown import announces, is_narration
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents.turn import TaskChange, Turn
    from hippo.sessions.records import Story, Task

# Stems, as `terms` gives them, in a string: making a set of them would cost each first request more than searching it.
_ROUTINE = """
 ad add address afternoon ahead alreadi analys analysi analyz anyth back begin branch chang check ci claud code
 comment commit creat current done draft els ensur even everyth feedback file final find fix follow full get give go
 good got hei hello help hi implement investig issu know last latest like lint local look main make merg morn need new
 next now ok okai on open pass plan pl pr pull push read readi rebas remain request review right run see start step
 still stuff sure take task test thank thing think through todai togeth try two updat us verifi wai want work write ye
""".replace("\n", " ")
_READ_OF_A_REPLY = 8000
_START_KEPT, _END_KEPT = 1500, 800  # characters of a report
_LATEST_KEPT = 3  # reports, besides the one on the most edits
_MOST_DONE = 30
_MOST_DAYS = 60
_MOST_OF_A_DAY = 30  # files, and commits


def is_routine(term: str) -> bool:
    return f" {term} " in _ROUTINE


def names_a_place(word: str) -> bool:
    """A path, an address, a file's name or a slash command."""
    name, dot, ending = word.strip("`\"'().,:;?!").rpartition(".")
    return "/" in word or "\\" in word or bool(name and dot and ending.isalpha() and len(ending) <= 4)


def subject_of(text: str) -> set[str]:
    """The terms that name something. "Take a look at review.md" and "commit and push" have none."""
    prose = " ".join(word for word in text.split() if not names_a_place(word))
    return {term for term in terms(prose) if not (is_routine(term) or term.isdigit())}


def empty() -> Story:
    return {
        "started": 0.0, "first_turn": "", "exchange": 0, "edits": 0, "first_edit": 0, "last_edit": 0.0,
        "last_commit": 0.0, "last_task_change": 0.0,
        "steps": 0,
        "reports": [], "reported": True, "done": [], "request": "", "is_answered": True, "days": [],
    }  # fmt: skip


def take(story: Story, tasks: dict[str, Task], turn: Turn, offset: int) -> None:
    """Call it before the ledger takes the turn, while a task that the turn ticks off is still among `tasks`."""
    if not story["started"]:
        story["started"] = turn.moment
        story["first_turn"] = turn.id[:80]
    _note_day(story, turn.moment)
    if turn.kind in ("prompt", "plan"):
        story["exchange"] += 1
        if story["reported"]:  # or else the next report is on the edits so far too
            story["edits"] = 0
    elif turn.kind == "edit":
        story["edits"] += 1
        story["first_edit"] = story["first_edit"] or offset
        story["last_edit"] = turn.moment
        story["reported"] = False
    elif turn.kind in ("command", "read"):
        story["steps"] += 1
    elif turn.kind == "reply" and _is_report(turn):
        _take_report(story, turn.text)
    elif turn.kind == "tasks":
        story["last_task_change"] = turn.moment
        _take_finished(story["done"], tasks, turn.data)


def _note_day(story: Story, moment: float) -> None:
    days = story["days"]
    if not moment or (days and moment < days[-1]["start"]):
        return
    if not days or day_of(moment) != day_of(days[-1]["end"]):
        days.append({"start": moment, "end": moment, "request": "", "report": "", "files": [], "commits": []})
        del days[:-_MOST_DAYS]
    days[-1]["end"] = max(moment, days[-1]["end"])


def take_request(story: Story, text: str) -> None:
    """Mere assent goes on with the request before it, and so does whatever is said while the agent is at work."""
    if len(subject_of(text[:600])) < 2:
        return
    if story["is_answered"]:
        story["request"] = shorten(text, 30)[:400]
        story["is_answered"] = False
    for day in story["days"][-1:]:
        if not (day["request"] or day["report"]):
            day["request"] = shorten(text, 24)[:400]


def note_file(story: Story, path: str) -> None:
    for day in story["days"][-1:]:
        if path not in day["files"] and len(day["files"]) < _MOST_OF_A_DAY:
            day["files"].append(path)


def note_commit(story: Story, subject: str, moment: float) -> None:
    story["last_commit"] = moment
    for day in story["days"][-1:]:
        day["commits"] = [*day["commits"], subject][-_MOST_OF_A_DAY:]


def _is_report(turn: Turn) -> bool:
    """A short reply that ends by leading into the next step is not one."""
    reply = turn.text
    if not turn.final and is_narration(reply):
        return False
    if len(reply) > 600:
        return True
    last_sentence = reply.rpartition("\n")[2].rpartition(". ")[2]
    leads_on = announces(last_sentence) and "let me know" not in last_sentence.lower()
    return not (reply.endswith(":") or (leads_on and len(reply) < 300))


def _take_report(story: Story, reply: str) -> None:
    text = masked_start(reply, _READ_OF_A_REPLY)
    if len(text) > _START_KEPT + _END_KEPT:
        prose = markdown.prose(text)  # so that no cut falls inside a block of code
        ending = prose[_START_KEPT:][-_END_KEPT:].partition("\n")[2]
        text = f"{_whole_sentences(prose, _START_KEPT)}\n\n{ending}"
    reports = [report for report in story["reports"] if report["exchange"] != story["exchange"]]
    reports.append({"exchange": story["exchange"], "edits": story["edits"], "text": text, "request": story["request"]})
    story["is_answered"] = True
    for day in story["days"][-1:]:
        if story["edits"] or not day["report"]:
            day["report"] = _whole_sentences(text, 600)
            day["request"] = shorten(story["request"], 24)
    main = max(reversed(reports), key=lambda report: report["edits"])
    story["reports"] = [report for report in reports[:-_LATEST_KEPT] if report is main] + reports[-_LATEST_KEPT:]
    story["reported"] = True


def _whole_sentences(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    end = max(text.rfind(mark, 0, length) for mark in ("\n", ". ", "。"))
    return text[: end + 1] if end > 0 else text[:length] + "…"


def _take_finished(done: list[str], tasks: dict[str, Task], change: TaskChange) -> None:
    for task in change["tasks"][:100]:
        if task["status"] != "completed":
            continue
        listed = tasks.get(task["id"][:40])
        text = shorten(masked_start(task["text"], 1000), 25) or (listed["text"] if listed else "")
        if text and text not in done:
            done.append(text)
    del done[:-_MOST_DONE]
