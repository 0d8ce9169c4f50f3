"""Telling a request from an acknowledgement: "yes, go on" is neither a task nor a query."""

from __future__ import annotations

from hippo.words.text import bare_words, word_count

_ASSENT = frozenset(
    "a again agreed ah ahead all alright and approved awesome be both by can carry cheers continue cool correct do "
    "does done exactly excellent fine for from go going good got great hello hey hi hm hmm i is it it's job just k "
    "keep left let's lets lgtm looks lot makes me much next nice no nope now off oh ok okay on one perfect please pls "
    "proceed resume retry right sense should so sounds sure thank thanks that that's the then this thx to try ty very "
    "well where with work works y yeah yep yes you yup claude morning there".split()
)
_AGREEING = frozenset("yes yeah yep yup ok okay sure sounds looks great thanks thank perfect lgtm go cool nice".split())


def is_acknowledgement(text: str) -> bool:
    if len(text) > 120:
        return False
    words = [word for word in bare_words(text) if any(map(str.isalpha, word))]
    return _ASSENT.issuperset(words)


def is_assent(text: str) -> bool:
    """Agreement with a word or two added, as in "sounds good, ship it": worth keeping, but not a new task."""
    words = bare_words(text[:200])
    added = [word for word in words if word not in _ASSENT and word not in ("your", "help", "approach", "plan")]
    return bool(words) and words[0] in _AGREEING and len(words) < 12 and len(added) <= 1


def names_no_subject(text: str) -> bool:
    """As "commit this" does not, and "upgrade django" does."""
    return word_count(text) < 3 and len([word for word in bare_words(text) if word not in _ASSENT]) < 2
