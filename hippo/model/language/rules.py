"""What is worth keeping from a session's words: the user's standing rules and decisions, and a summary's lessons.

"Always", "never" and "remember" alone find mostly chatter, so a sentence has to state a rule in so many words, and
make sense with nothing around it.
"""

from __future__ import annotations

from hippo.model.context import SIGN
from hippo.model.language.quotations import own_sentences
from hippo.secrets import MASK
from hippo.words.terms import terms
from hippo.words.text import bare_words, has_phrase, is_negated, opens_with

LESSONS_HEADING = "Lasting lessons"
_FILLERS = frozenset("and but also so ok okay no nope yes please oh well btw note actually again wrong just".split())
_OPENINGS = (
    "always", "never", "remember that", "remember we", "we use", "we always", "we never", "we don't use",
    "we do not use", "we prefer", "we decided", "we've decided", "we have decided", "we agreed", "we chose",
    "we no longer", "we only use", "we should always", "we should never", "we must always", "we must never",
    "you should always", "you should never", "you must always", "you must never", "i always want", "i never want",
    "don't ever", "do not ever", "decision", "i decided", "i've decided", "our convention", "the convention",
    "the rule is",
)  # fmt: skip
_ANYWHERE = (
    "from now on", "going forward", "as a rule", "wherever we can", "is our convention",
    "for future reference",
)  # fmt: skip
_PLACES = ("in this repo", "in this project", "in this codebase", "in this repository")
_SCOPES = (*_PLACES, "every time", "anymore")
_DIRECTING = ("don't", "do not", "use", "prefer", "stop", "we don't", "we do not", "we")
_TEMPORARY = (
    "for now", "yet", "this time", "today", "right now", "this pr", "this branch", "this session", "this one", "maybe",
    "never mind", "i think", "i guess", "not sure", "this task", "this change", "this is", "lately",
    "rest of the", "is broken", "need you to",
)  # fmt: skip
_REPORTING = frozenset("seen had been heard got knew thought saw failing".split())
# After "we never", these tell what happens to the user, and not how the team works.
_UNDERGOING = frozenset("get got receive received see saw hear heard reach reached hit have had".split())
_COMPOSING = ("write", "draft", "create", "generate", "compose")
_INSTRUCTING_TEXTS = frozenset("prompt prompts instructions persona policy guidelines".split())
_POINTING = frozenset("it this that these those them they there here".split())
_MOST_LESSONS = 3
_MOST_RULES = 4


def _stands_alone(words: list[str]) -> bool:
    """Whether a sentence neither points at what is around it nor limits itself to the present."""
    spaced = f" {' '.join(words)} "
    for scope in (*_SCOPES, "remember that", "decided that", "agreed that"):
        spaced = spaced.replace(f" {scope} ", " ")
    words = spaced.split()
    points_up = any(word == "above" and not after[:1].isdigit() for word, after in zip(words, [*words[1:], ""]))
    return _POINTING.isdisjoint(words[:5]) and not points_up and not has_phrase(words, _TEMPORARY)


def _is_report(words: list[str]) -> bool:
    """Whether it tells what happens, as "Never seen that before" and "Always returns an empty list" do."""
    for opening in (["we", "always"], ["we", "never"], ["we", "no", "longer"]):
        if words[: len(opening)] == opening:
            return words[len(opening)] in _UNDERGOING
    if words[0] not in ("always", "never"):
        return False
    verb = words[1]
    is_past = verb.endswith("ed") and not verb.endswith(("eed", "embed"))
    is_third_person = verb.endswith("s") and not verb.endswith(("ss", "us", "as"))
    return is_past or is_third_person or verb in _REPORTING or verb.endswith(("tting", "ving", "eing"))


def _orders_instructions(sentence: str) -> bool:
    """Whether it asks for a text of instructions, so that what follows is meant for that text's reader."""
    words = bare_words(sentence)
    return has_phrase(words[:3], _COMPOSING) and not _INSTRUCTING_TEXTS.isdisjoint(words[:8])


def _states_a_rule(sentence: str, correcting: bool) -> bool:
    words = bare_words(sentence)
    corrects = correcting or opens_with(words, ("no", "nope", "wrong"))
    while words and words[0] in _FILLERS:
        del words[0]
    if not 4 <= len(words) <= 45 or len(set(terms(sentence))) < 3 or not _stands_alone(words) or _is_report(words):
        return False
    if opens_with(words, _OPENINGS) or has_phrase(words, _ANYWHERE) or sentence.lower().startswith("remember:"):
        return True
    if opens_with(words, _PLACES):
        return has_phrase(words, (*_DIRECTING, *_OPENINGS))
    contrasts = any(sign in sentence.lower() for sign in (" instead of ", ", not ", " rather than ", ", use "))
    return opens_with(words, _DIRECTING) and (has_phrase(words, _SCOPES) or (corrects and contrasts))


def rules_in(message: str, correcting: bool = False) -> list[str]:
    """The whole sentences of a user's message that are the user's own and will still hold in another session."""
    if SIGN in message or message.startswith("/"):
        return []  # hippo's own output, or a command's arguments
    found = own_sentences(message)
    rules = []
    for sentence, following in zip(found, [*found[1:], ""]):
        opening = sentence.partition(": ")[0]
        if (sentence.endswith(":") or opening != sentence) and is_negated(opening):
            break  # "Things you must never do:" reverses all that follows
        whole = not (sentence.endswith(("?", ":", ")")) or "…" in sentence or MASK in sentence)
        limited = following.lower().startswith(("except", "unless", "but ", "only ", "just "))
        if whole and not limited and _states_a_rule(sentence, correcting):
            rules.append(sentence)
        elif _orders_instructions(sentence):
            break
    return rules[:_MOST_RULES]


def lessons_in(summary: str) -> list[str]:
    """The bullets under the heading that PreCompact asked the summariser for."""
    lines = [line.strip() for line in summary.rpartition("</analysis>")[2].split("\n")]
    titles = [line.strip("#*_:.0123456789 ").lower() for line in lines]
    if LESSONS_HEADING.lower() not in titles:
        return []
    found: list[str] = []
    heading = max(at for at, title in enumerate(titles) if title == LESSONS_HEADING.lower())
    for line in lines[heading + 1 :]:
        marker, _, text = line.partition(" ")
        if marker in ("-", "*", "•") or (marker[:-1].isdigit() and not text.rstrip("*").endswith(":")):
            found.append(text.partition("</summary>")[0].strip())
        elif line:
            break
    worth = (text for text in found if 4 <= len(text.split()) <= 60 and bare_words(text)[:1] != ["none"])
    # One that quotes a memory's id is hippo's own output coming back.
    return [text for text in worth if SIGN not in text and not _cites_a_memory(text)][:_MOST_LESSONS]


def _cites_a_memory(text: str) -> bool:
    return any(len(w) == 9 and w[0] == "m" and set(w[1:]) <= set("0123456789abcdef") for w in bare_words(text))
