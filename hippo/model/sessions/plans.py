"""The plan that the user approved, and whether it still stands after what they said next."""

from __future__ import annotations

from hippo.model.sessions.progress import plan_gist
from hippo.words.text import bare_words, is_negated, sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.sessions.records import Ledger

_CANCELLING = frozenset("cancel scrap abandon abort drop ditch forget discard scratch shelve withdraw".split())
_THE_WORK = frozenset("plan approach idea migration".split())
_POINTING = frozenset("that this it all of the whole thing everything please about".split())


def approve(ledger: Ledger, text: str, offset: int) -> None:
    gist = plan_gist(text)
    ledger["plan"] = {"gist": gist, "offset": offset, "begun": False, "in_doubt": False}
    ledger["goal"] = ledger["goal"] or gist
    ledger["task"] = gist
    ledger["next"] = ""


def _cancels(message: str) -> bool:
    """Whether a clause calls the whole plan off. "Drop step 3 of the plan" and "don't cancel it" do not."""
    for sentence in sentences(message[:600]):
        for clause in sentence.replace(";", ",").split(","):
            words = bare_words(clause.lower().replace("never mind", "forget"))
            at = next((at for at, word in enumerate(words) if word in _CANCELLING), None)
            if at is None or clause.rstrip().endswith("?"):
                continue
            before = [word for word in words[:at] if word not in ("no", "stop")]
            named = [word for word in words[at + 1 :] if word not in _POINTING]
            whole = not _THE_WORK.isdisjoint(named[:2]) or (not named and words[at] != "drop")
            if whole and not is_negated(" ".join(before)):
                return True
    return False


def after_message(ledger: Ledger, message: str, is_request: bool) -> None:
    """A plan that is called off goes, with its tasks. One that may have been changed is no longer called approved."""
    plan = ledger["plan"]
    if not plan:
        return
    if _cancels(message):
        ledger["tasks"] = {name: task for name, task in ledger["tasks"].items() if task["offset"] < plan["offset"]}
        if ledger["goal"] == plan["gist"]:
            ledger["goal"] = ""
        if ledger["task"] == plan["gist"]:
            ledger["task"] = ""
        ledger["plan"] = None
        ledger["next"] = ""
    elif is_request and (is_negated(message[:600]) or not plan["begun"]):
        plan["in_doubt"] = True
