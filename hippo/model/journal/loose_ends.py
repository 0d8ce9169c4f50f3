"""What a session left open: tasks, failing checks, a question, something put off, or a request cut short."""

from __future__ import annotations

from hippo.model.commands.failures import is_misuse
from hippo.model.commands.outcome import FAILED
from hippo.model.journal import prose
from hippo.model.journal.subjects import subject_of
from hippo.model.sessions.ledger import text_of
from hippo.model.sessions.questions import AGENT
from hippo.words.terms import STOP_WORDS
from hippo.words.text import bare_words, clip, has_phrase, is_negated, opens_with, sentences, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.journal.records import OpenItem, OpenKind
    from hippo.model.sessions.records import Ledger, Run, Working

_PUTTING_OFF = (
    "for another day", "for another session", "for the next session", "for next session", "for a separate session",
    "in a follow-up", "for a follow-up", "follow-up pr", "follow up pr", "separate pr", "later pr",
    "still to do", "remains to be done", "left to do",
)  # fmt: skip
# These need a verb such as "leave", and no noun after them: a "Save for later button" puts nothing off.
_FOR_WHEN = ("for later", "until later", "for tomorrow", "until tomorrow")
_LEAVING = frozenset("leave leaving left save saved keep kept defer deferred postpone park wait is are that's".split())
# These are also said of the past and of other people's work, so they count only after words such as "we'll".
_ELSEWHERE = ("in another session", "in the next session", "in a separate session", "in another pr", "as a follow-up")
_WHEN = ("later", "tomorrow", "afterwards", "next week", "next time")
_WE_WILL = ("we'll", "we will", "we can", "let's", "lets", "i'll", "i will")
_NOT_DONE = ("i haven't yet", "i have not yet", "i didn't get to", "i did not get to", "i still need", "we still need")
_PLEASANTRIES = ("anything else", "something else", "any questions", "what would you like", "what's next", "help you")
_MOST_PUT_OFF = 4


def _item(kind: OpenKind, text: str, command: str = "") -> OpenItem:
    return {"kind": kind, "text": shorten(text, 30)[:400], "command": command}


def _failing(ledger: Ledger) -> list[OpenItem]:
    """A check whose last run failed, or one that failed with no edit since. A merge that was left half done."""
    last_edit = ledger["story"]["last_edit"]
    runs: list[Run] = [run for run in ledger["checks"].values() if run["status"] == FAILED]
    for failure in ledger["unresolved"]:
        if (failure["check"] or failure["conflict"]) and failure["time"] >= last_edit:
            runs.append(failure)
    items: dict[str, OpenItem] = {}
    for run in runs:
        if is_misuse(run["line"]):
            continue  # the command was wrong, which says nothing of the code
        since = " (not run again after the last edit)" if run["time"] < last_edit else ""
        text = f"`{clip(run['command'], 80)}`{since}: {clip(run['line'], 140)}".removesuffix(": ")
        items.setdefault(run["line"] or run["command"], _item("check", text, run["command"]))
    return list(items.values())


def _leaves_for_later(words: list[str]) -> bool:
    for at in range(1, len(words) - 1):
        if " ".join(words[at : at + 2]) in _FOR_WHEN and not _LEAVING.isdisjoint(words[:at]):
            return STOP_WORDS.issuperset(word.partition("'")[0] for word in words[at + 2 : at + 3])
    return False


def _puts_off(sentence: str) -> bool:
    words = bare_words(sentence)
    if sentence.endswith(("?", ":")) or not subject_of(sentence) or len(words) > 45:
        return False
    if opens_with(words, _NOT_DONE):
        return True
    if is_negated(" ".join(words[:3])):  # "nothing is left to do", "don't leave it for later"
        return False
    says_when = has_phrase(words[-2:], _WHEN) or has_phrase(words, _ELSEWHERE)
    return has_phrase(words, _PUTTING_OFF) or _leaves_for_later(words) or (says_when and has_phrase(words, _WE_WILL))


def _put_off_in_report(report: str) -> list[str]:
    """Sentences that put something off, and what stands under a heading such as "Still to do"."""
    told, remaining = prose.split_off_remaining(report)
    found = [sentence for sentence in told if _puts_off(sentence)] + remaining
    return [text for text in found if subject_of(text) and bare_words(text)[0] not in ("none", "nothing")]


def _put_off(ledger: Ledger, working: Working | None) -> list[OpenItem]:
    found = []
    last_message = ledger["said"][-1]["time"] if ledger["said"] else 0.0
    if working and working["next_step"] and working.get("time", working["saved"]) >= last_message:
        found.append(working["next_step"])
    for said in ledger["said"]:
        if said["kind"] != "answer":
            found += filter(_puts_off, sentences(text_of(said)))
    reports = ledger["story"]["reports"]
    last_on_work = [report for report in reports if report["edits"]][-1:]
    for report in last_on_work + reports[-1:]:
        found += _put_off_in_report(report["text"])
    return [_item("put off", text) for text in list(dict.fromkeys(found))[:_MOST_PUT_OFF]]


def _was_cut_short(ledger: Ledger) -> bool:
    story = ledger["story"]
    if not story["reported"]:
        return True
    if not story["reports"]:
        return bool(story["started"] and story["steps"])
    unanswered = story["reports"][-1]["exchange"] < story["exchange"] and not ledger["answered"]
    return unanswered and bool(ledger["said"]) and text_of(ledger["said"][-1]) == ledger["task"]


def _is_pleasantry(question: str) -> bool:
    return has_phrase(bare_words(question), _PLEASANTRIES)


def left_open(ledger: Ledger, working: Working | None, aside: bool) -> list[OpenItem]:
    items = [_item("task", task["text"]) for task in ledger["tasks"].values()]
    items += _failing(ledger)
    items += _put_off(ledger, working)
    if aside:
        return items
    items += [_item("question", asked["text"]) for asked in ledger["unanswered"] if asked["by"] == AGENT]
    items = [item for item in items if item["kind"] != "question" or not _is_pleasantry(item["text"])]
    question = ledger["question"]
    if question and not _is_pleasantry(question):
        items.append(_item("question", question))
    elif ledger["task"] and not items and _was_cut_short(ledger):
        items.append(_item("interrupted", ledger["task"]))
    return items
