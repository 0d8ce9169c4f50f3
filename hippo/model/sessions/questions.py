"""Questions that the user or the agent asked, and that the other has not taken up."""

from __future__ import annotations

from hippo.words.terms import terms
from hippo.words.text import bare_words, opens_with, sentences, shorten, word_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.model.sessions.records import Ledger, Question

USER = "user"
AGENT = "agent"
_MARKS = ("?", "？", "؟")
_MOST = 6
_LONGEST_ASIDE = 400  # characters; a question in a longer message is usually part of a paste
_SHORTEST_NEW_SUBJECT = 6  # words; a shorter message may be an answer such as "the second one"
_OFFERS = (
    "want me",
    "do you want me",
    "would you like",
    "shall i",
    "should i",
    "ready to",
    "anything else",
    "is there",
)


def questions_in(text: str) -> list[str]:
    if not any(mark in text for mark in _MARKS):
        return []
    found = (sentence.lstrip("#-* ") for sentence in sentences(text.replace("**", "")))
    return [shorten(sentence, 40)[:500] for sentence in found if sentence.endswith(_MARKS) and terms(sentence)]


def _is_offer(question: str) -> bool:
    """Whether it only asks for leave to go on. Such a question lapses when the user asks for something else."""
    words = bare_words(question)
    return opens_with(words, _OFFERS) and "or" not in words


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


def after_message(ledger: Ledger, message: str, is_request: bool, mid_turn: bool) -> None:
    """Call it while `ledger["question"]` still holds what the agent last asked."""
    if is_request and word_count(message) >= _SHORTEST_NEW_SUBJECT:
        asked = [question for question in questions_in(ledger["question"]) if not _is_offer(question)]
        _add(ledger, AGENT, asked, passed_over=True)
    _close(ledger, AGENT, message)
    if len(message) <= _LONGEST_ASIDE:
        _add(ledger, USER, questions_in(message), passed_over=mid_turn)
