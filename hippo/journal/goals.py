"""What a session was for. Its first request often only points at something: "take a look at review.md"."""

from __future__ import annotations

from hippo.sessions.ledger import text_of
from hippo.sessions.story import names_a_place, subject_of
from hippo.text import sentences, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.journal.records import Commit
    from hippo.sessions.records import Ledger

_WORDS = 24
_ENOUGH = 2  # terms that name something


def _plan_title(gist: str) -> str:
    title = next(iter(sentences(gist)), "").rstrip(".")
    for label in ("Implementation Plan:", "Plan:", "Plan -", "Plan —"):
        title = title.removeprefix(label).strip()
    return title if subject_of(title) else gist


def _with_short_paths(text: str) -> str:
    """A long absolute path is known well enough by its end."""
    words = []
    for word in text.split():
        is_long_path = word.lstrip("@`'\"").startswith(("/", "~/")) and word.count("/") > 3
        words.append("…/" + "/".join(word.split("/")[-2:]) if is_long_path else word)
    return " ".join(words)


def _names_one_thing(request: str) -> bool:
    """Whether it points at something that tells the work from any other: pull request 88, or plan-cicd-guide.md."""
    for word in filter(names_a_place, request.split()):
        name = word.strip("`\"'().,?").partition("#")[0].removesuffix("/files").rstrip("/").rpartition("/")[2]
        stem = name.rpartition(".")[0] or name
        if word.startswith("/") and word.count("/") == 1:
            continue  # a slash command
        if stem.isdigit() or len(subject_of(stem.replace("-", " ").replace("_", " "))) >= _ENOUGH:
            return True
    return False


def _candidates(ledger: Ledger, commits: list[Commit]) -> list[str]:
    """What may say better than the first request what the session was for, best first."""
    story = ledger["story"]
    found = [_plan_title(ledger["plan"]["gist"])] if ledger["plan"] else []
    subjects = [commit["subject"] for commit in commits]
    if _names_one_thing(ledger["goal"]):
        return found + subjects
    requests = [said for said in ledger["said"] if said["kind"] == "prompt" and said["is_request"]]
    before_the_work = [text_of(said) for said in requests if said["offset"] < story["first_edit"]]
    found += [text for text in reversed(before_the_work) if len(subject_of(text)) > _ENOUGH]
    found += [*subjects, *story["done"], *(task["text"] for task in ledger["tasks"].values())]
    return found + [text_of(said) for said in requests if len(subject_of(text_of(said))) > _ENOUGH]


def goal_of(ledger: Ledger, commits: list[Commit]) -> str:
    goal = ledger["goal"]
    plan = ledger["plan"]
    if plan and plan["gist"] == goal:
        goal = _plan_title(goal)
    elif len(subject_of(goal)) < _ENOUGH:
        goal = next((text for text in _candidates(ledger, commits) if len(subject_of(text)) >= _ENOUGH), goal)
    return shorten(_with_short_paths(goal), _WORDS)[:500]
