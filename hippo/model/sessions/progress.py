"""Reading the state of the work from single turns: a plan's gist, a next step, a question, pull requests."""

from __future__ import annotations

from hippo.words.terms import STOP_WORDS
from hippo.words.text import bare_words, sentences, shorten

_INTENTS = (
    "next", "now i'll", "now i will", "now i need", "now let me", "now let's", "let me", "i'll", "i will", "i need to",
    "i'm going to", "then i", "the next step", "remaining", "still to do", "still need", "todo", "what's left",
)  # fmt: skip
_LOOKING = frozenset(
    "check look see read verify examine find search understand start explore know try wait trace investigate".split()
)


def plan_gist(plan: str) -> str:
    """Its title, and the start of its first paragraph."""
    lines = [line.strip() for line in plan.partition("```")[0].splitlines() if line.strip()]
    title = lines[0].lstrip("# ") if lines else ""
    prose = next((line for line in lines[1:] if not line.startswith(("#", "|", "---"))), "")
    return shorten(f"{title.rstrip('.')}. {prose}", 50)[:900]


def next_step(reply: str) -> str:
    """The last sentence in which the agent says what it will do, unless that is only to have a look."""
    found = sentences(reply.replace("**", ""))[-6:]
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
    if not reply.rstrip("* ").endswith("?"):
        return ""
    return shorten(sentences(reply.replace("**", ""))[-1], 40)[:500]


def pull_requests(output: str) -> list[str]:
    urls = (word for word in output[:4000].split() if word.startswith("https://"))
    return [url for url in urls if ("/pull/" in url or "/merge_requests/" in url) and url[-1].isdigit()]
