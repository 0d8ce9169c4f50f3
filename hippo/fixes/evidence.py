"""What shows that a change, and not luck, made a command work: the error names it, or the agent says why."""

from __future__ import annotations

from hippo.fixes import harm
from hippo.shell import output
from hippo.shell.programs import (
    check_kind,
    does_work,
    head_of,
    is_flag,
    is_short_flags,
    names,
    parts_of,
    program_of,
    program_word,
    reads_only,
    shows_a_log,
    words_of,
)
from hippo.text import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.fixes.attempts import OpenAttempt

_GIVING_A_REASON = frozenset(
    "because since so needs need requires require expects wants uses lacks only must doesn't isn't has".split()
)
_GUESSING = frozenset("maybe perhaps might may probably possibly if whether".split())
_LONGEST_REASON = 160
_SHOWING = frozenset("ps lsof ss netstat du df id whoami uname printenv whereis getent".split())
_ASKING = frozenset("version help list ls ps info show status describe tasks doctor services contexts tables".split())


def output_of(failure: OpenAttempt) -> str:
    """Without the lines in which a runner echoes what it runs."""
    lines = failure.get("excerpt", "").split("\n")
    return "\n".join([failure["line"], *(line for line in lines if not line.startswith(("$ ", "> ", "+ ")))])


def rejected_words(line: str, removed: list[str], step: list[str]) -> list[str]:
    """Those of the removed words that the error complains of. A program opens all its errors with its own name."""
    said = words_of(line)
    found = []
    for word in removed:
        if word == program_word(step):
            is_named = output.is_misuse(line) and names(said, word)
        elif is_short_flags(word):
            is_named = names(said, word) or any(names(said, f"-{letter}") for letter in word[1:])
        else:
            is_named = names(said, word)
        if is_named:
            found.append(word)
    return found


def asks_for(failure: OpenAttempt, words: list[str]) -> bool:
    """Whether the output names what the retry added: a long flag of it, or else most of its words."""
    said = words_of(output_of(failure))
    if any(word.startswith("--") and word.partition("=")[0].lower() in said for word in words):
        return True
    telling = [word for word in words if len(word.strip("-'\"")) > 1]
    return 2 * sum(names(said, word) for word in telling) > len(telling)


def reason_for(failure: OpenAttempt, changed: list[str]) -> str:
    """The sentence in which the agent explained the change before it tried it."""
    telling = [word for word in changed if is_flag(word) or len(word) > 2 or word == "''"]
    for sentence in sentences(failure.get("said", "")):
        said = words_of(sentence.replace("’", "'"))
        is_about_it = any(word in sentence if is_flag(word) or word == "''" else names(said, word) for word in telling)
        explains = not _GIVING_A_REASON.isdisjoint(said) and _GUESSING.isdisjoint(said)
        if is_about_it and explains and len(sentence) <= _LONGEST_REASON and not sentence.endswith("?"):
            return sentence.rstrip(":")
    return ""


def looks_around(step: list[str]) -> bool:
    """Whether the step only asks how things are, as an agent does between a failure and its retry."""
    if reads_only(step):
        return True
    words = [word for word in step[1:4] if "/" not in word and " " not in word and "." not in word[1:]]
    parts = {part for word in words for part in parts_of(word)}
    if (
        shows_a_log(step)
        or step[0] in _SHOWING
        or step[:2] in (["kubectl", "get"], ["command", "-v"])
        or step == ["npm", "run"]
    ):
        is_asking = True
    elif check_kind(step):
        is_asking = not _ASKING.isdisjoint(step[1:2])
    else:
        is_asking = bool(_ASKING & parts) or (len(step) <= 3 and step[-1] in ("-v", "-V", "-h"))
        is_asking = is_asking and harm.PREPARING.isdisjoint(parts - {"get"})
    return is_asking and not any(word.startswith(">") for word in step) and not harm.is_harmful(step)


def failed_step(failure: OpenAttempt, steps: list[list[str]]) -> list[str]:
    """Of a chain, the step that the error names; else its check; else its last step that does some work."""
    in_line, in_output = words_of(failure["line"]), words_of(output_of(failure))

    def suspicion(at: int) -> tuple[bool, int, bool, int]:
        step = steps[at]
        is_named = program_of(step).lower() in in_line
        mentions = 2 * sum(names(in_line, word) for word in step) + sum(names(in_output, w) for w in head_of(step))
        return is_named or does_work(step), mentions, bool(check_kind(step)), at

    return steps[max(range(len(steps)), key=suspicion)]
