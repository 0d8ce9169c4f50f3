"""Reading the state of the work from single turns: a finding, a closing question, pull requests."""

from __future__ import annotations

from hippo.model.history.narration import announces, is_narration
from hippo.words import markdown
from hippo.words.text import sentences, shorten, word_count

_SHORTEST_REPORT = 6  # words
_LONGEST_ANNOUNCEMENT = 400  # characters


def _says_what_is(sentence: str) -> bool:
    return not (announces(sentence) or is_narration(sentence) or sentence.endswith("?"))


def reports_something(reply: str) -> bool:
    """Whether a reply does more than announce the agent's next move."""
    if len(reply) > _LONGEST_ANNOUNCEMENT:
        return True
    return sum(word_count(sentence) for sentence in sentences(reply) if _says_what_is(sentence)) >= _SHORTEST_REPORT


def finding(reply: str) -> str:
    """What a reply reports, on one line: without code blocks, tables, questions and announcements."""
    prose = markdown.without_bold(markdown.prose(reply))
    found = (markdown.without_marker(sentence) for sentence in sentences(prose) if not sentence.startswith("|"))
    return " ".join(sentence for sentence in found if sentence and (len(sentence) > 200 or _says_what_is(sentence)))


def last_sentence(reply: str) -> str:
    return "".join(sentences(markdown.without_bold(markdown.prose(reply)[-600:]))[-1:])


def closing_question(reply: str) -> str:
    """What a reply ends by asking: its last question, with those in a list just before it."""
    if "?" not in reply[-200:] and "？" not in reply[-200:]:
        return ""
    last = sentences(markdown.without_bold(markdown.prose(reply)[-1500:]))[-4:]
    if not any(sentence.endswith(("?", "？")) for sentence in last[-2:]):
        return ""
    asked = [
        shorten(markdown.without_marker(sentence), 40)[:500] for sentence in last if sentence.endswith(("?", "？"))
    ]
    return " ".join(asked[-3:])


def pull_requests(output: str) -> list[str]:
    urls = (word for word in output[:4000].split() if word.startswith("https://"))
    return [url for url in urls if ("/pull/" in url or "/merge_requests/" in url) and url[-1].isdigit()]
