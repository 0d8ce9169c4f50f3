"""Telling when the agent only says what it is about to do. Hooks use it, so it needs no `re`."""

_INTENTS = ("let me ", "let's ", "i'll ", "i will ", "i need to ", "i'm going to ")
_STEP_WORDS = ("now", "next", "first")
_ASSENT = ("ok", "okay", "sure", "on it", "good", "great", "perfect")
_CLAUSE_ENDS = (". ", "! ", "— ", ", ")
_LONGEST = 140


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def announces(sentence: str) -> bool:
    """Whether a sentence opens with an intention, perhaps after a word such as "now" or "good"."""
    sentence = _plain(sentence[:60])
    for word in ("", *_STEP_WORDS, *_ASSENT):
        if sentence.startswith(word) and sentence[len(word) :].lstrip(" ,.!").startswith(_INTENTS):
            return True
    return False


def is_narration(reply: str) -> bool:
    """A reply like "Now let me run the tests:" has all the words of a question about tests, and none of its answer."""
    if len(reply) >= _LONGEST:
        return False
    if _plain(reply).rstrip(" .!") in _ASSENT:
        return True
    for end in _CLAUSE_ENDS:
        reply = reply.replace(end, "\n")
    for clause in reply.split("\n"):
        if _plain(clause).startswith("let me know"):
            continue
        # In the middle of a sentence, "now" and "first" are in lower case and announce nothing.
        first_word = clause.partition(" ")[0].rstrip(":")
        if _plain(clause).startswith(_INTENTS) or (first_word.istitle() and first_word.lower() in _STEP_WORDS):
            return True
    return False
