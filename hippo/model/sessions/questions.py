"""Questions that the user or the agent asked, and that the other has not taken up."""

from __future__ import annotations

from hippo.words.terms import terms
from hippo.words.text import sentences, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.sessions.records import Ledger, Question

USER = "user"
AGENT = "agent"
_MARKS = ("?", "？", "؟")
_MOST = 6
_LONGEST_ASIDE = 400  # characters; a question in a longer message is usually part of a paste
_FEWEST_TERMS = 3  # "Which one?" means nothing away from its reply


def questions_in(text: str) -> list[str]:
    if not any(mark in text for mark in _MARKS):
        return []
    found = (sentence.lstrip("#-* ") for sentence in sentences(text.replace("**", "")))
    return [shorten(sentence, 40)[:500] for sentence in found if sentence.endswith(_MARKS) and terms(sentence)]


def _close(ledger: Ledger, asker: str, response: str) -> None:
    """A question is taken up by a response that shares a word with it, or that comes straight after it."""
    if not any(question["by"] == asker for question in ledger["unanswered"]):
        return
    said = set(terms(response[:4000]))
    ledger["unanswered"] = [
        question
        for question in ledger["unanswered"]
        if question["by"] != asker or (question["passed_over"] and said.isdisjoint(terms(question["text"])))
    ]


def _add(ledger: Ledger, asker: str, texts: list[str], passed_over: bool) -> None:
    known = {question["text"] for question in ledger["unanswered"]}
    new: list[Question] = [
        {"text": text, "by": asker, "passed_over": passed_over} for text in texts if text not in known
    ]
    ledger["unanswered"] = (ledger["unanswered"] + new)[-_MOST:]


def after_reply(ledger: Ledger, reply: str) -> None:
    _close(ledger, USER, reply)


def after_message(ledger: Ledger, message: str, mid_turn: bool) -> None:
    """Call it while `ledger["question"]` still holds what the agent last asked.

    People answer in words of their own, so only a message that does nothing but ask leaves that question open.
    """
    asked = questions_in(message) if len(message) <= _LONGEST_ASIDE else []
    if asked and len(asked) == len(sentences(message)):
        waiting = [text for text in questions_in(ledger["question"]) if len(terms(text)) >= _FEWEST_TERMS]
        _add(ledger, AGENT, waiting, passed_over=True)
        _close(ledger, AGENT, message)
    else:
        ledger["unanswered"] = [question for question in ledger["unanswered"] if question["by"] != AGENT]
    _add(ledger, USER, asked, passed_over=mid_turn)
