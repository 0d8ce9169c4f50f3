"""Whether the output that we have could show a step's failure, after pipes and redirections."""

from __future__ import annotations

from hippo.model.commands.programs import name_of, shows_a_log
from hippo.model.commands.syntax import Stage

_KEEPING_THE_END = ("tail", "cat", "tee", "less", "more", "tr", "out-string", "tee-object")
_FILE_READERS = ("cat", "head", "tail", "sed", "grep", "rg", "diff", "get-content")


def _line_limit(words: list[str]) -> int:
    """How many lines `head` lets through. With a limit in bytes, any output may have been cut."""
    if any(word.startswith(("-c", "--bytes")) for word in words):
        return 0
    for word in words[1:]:
        number = word.rpartition("=")[2].lstrip("-n")
        if number.isdecimal():
            return int(number[:9])
    return 10


def _may_drop_a_failure(words: list[str], line_count: int) -> bool:
    program = name_of(words[0]) if words else ""
    if program == "head" or (program == "select-object" and "-First" in words):
        return line_count >= _line_limit(words)
    if program in _KEEPING_THE_END or program == "select-object":
        return False
    if program not in ("grep", "egrep", "rg", "select-string"):
        return True
    flags = "".join(word for word in words if word[0] == "-" and word[1:2] != "-" and len(word) < 5)
    pattern = " ".join(words[1:]).lower()
    if "o" in flags or "m" in flags:
        return True
    names_failures = "fail" in pattern or "error" in pattern
    if "v" in flags:
        return names_failures
    return not names_failures


def may_be_cut(stage: Stage, output: str) -> bool:
    """Whether a line that reports a failure may have been left out."""
    if output.startswith("<persisted-output>"):  # the host kept only the start
        return True
    line_count = output.count("\n") + 1
    if stage.filters:
        line_count += 2  # the host strips blank lines at either end
    return any(_may_drop_a_failure(later.words, line_count) for later in stage.filters)


def ends_a_cut_list(stage: Stage, output: str) -> bool:
    """Some runners list their failures just above a bare `5 passed (3s)`, and `tail` cuts off the list's heading."""
    if not any(later.words[:1] == ["tail"] for later in stage.filters):
        return False
    before, _, last = output[-1000:].rstrip().rpartition("\n")
    words = last.split()
    is_bare = len(words) == 3 and words[1] == "passed" and words[2].startswith("(")
    return is_bare and (not before or bool(before.rpartition("\n")[2].strip()))


def file_written(stage: Stage) -> str:
    """The file that the step's output goes to, if any."""
    for word, following in zip(stage.words, [*stage.words[1:], ""]):
        if word.startswith((">", "&>", "1>")) and not word.endswith(">&2"):
            return word.lstrip("&1").lstrip(">") or following
    return ""


def files_shown(commands: list[Stage]) -> list[str]:
    """The files and logs whose text is in the output."""
    found = []
    for stage in commands:
        if stage.is_piped_into or file_written(stage):
            continue
        if name_of(stage.words[0]) in _FILE_READERS or shows_a_log(stage.words):
            found.append(next(word for word in reversed(stage.words) if ">" not in word or word is stage.words[0]))
    return found
