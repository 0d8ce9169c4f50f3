"""Reading the state of the work from single turns: a finding, a next step, a question, pull requests."""

from __future__ import annotations

from hippo.model.history.narration import announces, is_narration
from hippo.words.terms import STOP_WORDS
from hippo.words.text import bare_words, sentences, shorten, word_count

_INTENTS = (
    "next", "now i'll", "now i will", "now i need", "now let me", "now let's", "let me", "i'll", "i will", "i need to",
    "i'm going to", "then i", "the next step", "remaining", "still to do", "still need", "todo", "what's left",
)  # fmt: skip
_SHORTEST_REPORT = 6  # words
_LONGEST_ANNOUNCEMENT = 400  # characters
_LOOKING = frozenset(
    "check look see read verify examine find search understand start explore know try wait trace investigate".split()
)


def _says_what_is(sentence: str) -> bool:
    return not (announces(sentence) or is_narration(sentence) or sentence.endswith("?"))


def reports_something(reply: str) -> bool:
    """Whether a reply does more than announce the agent's next move."""
    if len(reply) > _LONGEST_ANNOUNCEMENT:
        return True
    return sum(word_count(sentence) for sentence in sentences(reply) if _says_what_is(sentence)) >= _SHORTEST_REPORT


def finding(reply: str) -> str:
    """What a reply reports, on one line: without code blocks, tables, questions and announcements."""
    prose = "\n".join(reply.replace("**", "").split("```")[::2])
    found = (sentence.lstrip("#-* ") for sentence in sentences(prose) if not sentence.startswith("|"))
    return " ".join(sentence for sentence in found if sentence and (len(sentence) > 200 or _says_what_is(sentence)))


def next_step(reply: str) -> str:
    """The last sentence in which the agent says what it will do, unless that is only to have a look."""
    last_lines = [line for line in reply.replace("**", "").splitlines() if line.strip()][-6:]
    found = sentences("\n".join(last_lines))[-6:]
    for at in range(len(found) - 1, -1, -1):
        sentence = found[at].lstrip("#-* ")
        lowered = sentence.lower().replace("’", "'")
        if not lowered.startswith(_INTENTS) or lowered.startswith("let me know"):
            continue
        if len(sentence.split()) < 4:  # a heading: the steps are below it
            sentence = " ".join([sentence, *found[at + 1 : at + 4]])
        meant = [
            w for w in bare_words(sentence) if w not in STOP_WORDS and w not in ("now", "next", "i'll", "let's", "need")
        ]
        if len(meant) > 1 and (meant[0] not in _LOOKING or len(meant) > 5):
            return shorten(sentence, 40).rstrip(":")[:500]
    return ""


def closing_question(reply: str) -> str:
    """What a reply ends by asking: its last question, with those in a list just before it."""
    if "?" not in reply[-200:] and "？" not in reply[-200:]:
        return ""
    last = sentences(reply.rpartition("```")[2].replace("**", ""))[-4:]
    if not any(sentence.endswith(("?", "？")) for sentence in last[-2:]):
        return ""
    asked = [shorten(sentence.lstrip("-* "), 40)[:500] for sentence in last if sentence.endswith(("?", "？"))]
    return " ".join(asked[-3:])


def pull_requests(output: str) -> list[str]:
    urls = (word for word in output[:4000].split() if word.startswith("https://"))
    return [url for url in urls if ("/pull/" in url or "/merge_requests/" in url) and url[-1].isdigit()]
