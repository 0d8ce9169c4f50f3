"""What a text is about, once the words that any piece of work has are gone."""

from __future__ import annotations

from hippo.words.terms import terms

# Stems, as `terms` gives them, in a string: making a set of them would cost each first request more than searching it.
_ROUTINE = """
 ad add address afternoon ahead alreadi analys analysi analyz anyth back begin branch chang check ci claud code
 comment commit creat current done draft els ensur even everyth feedback file final find fix follow full get give go
 good got hei hello help hi implement investig issu know last latest like lint local look main make merg morn need new
 next now ok okai on open pass plan pl pr pull push read readi rebas remain request review right run see start step
 still stuff sure take task test thank thing think through todai togeth try two updat us verifi wai want work write ye
""".replace("\n", " ")


def is_routine(term: str) -> bool:
    return f" {term} " in _ROUTINE


def names_a_place(word: str) -> bool:
    """A path, an address, a file's name or a slash command."""
    name, dot, ending = word.strip("`\"'().,:;?!").rpartition(".")
    return "/" in word or "\\" in word or bool(name and dot and ending.isalpha() and len(ending) <= 4)


def subject_of(text: str) -> set[str]:
    """The terms that name something. "Take a look at review.md" and "commit and push" have none."""
    prose = " ".join(word for word in text.split() if not names_a_place(word))
    return {term for term in terms(prose) if not (is_routine(term) or term.isdigit())}
