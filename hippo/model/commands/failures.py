"""Recognising a failure when it comes back: the signature of its line, and its fingerprint.

Both are stored, so what they give for a line must not change.
"""

from __future__ import annotations

from hippo.model.commands.error_lines import telling_line
from hippo.model.commands.phrases import is_misuse
from hippo.model.commands.programs import READERS, reads_only
from hippo.model.commands.shell import working_steps
from hippo.model.commands.status import EXIT_NONZERO, EXIT_ZERO, FAILED
from hippo.runtime.lean import digest
from hippo.words.text import one_line

__all__ = [
    "READERS", "fingerprint", "hidden_line", "is_misuse", "is_worth_recording", "reads_only", "signature",
    "telling_line",
]  # fmt: skip

_QUOTES = "\"'`()[]{}<>,;:."
_FIRST_RANDOM_PORT = 32768


def hidden_line(command: str, output: str) -> str:
    """The telling line of a command that exited 0 only because a pipe or a later step hid its failure."""
    from hippo.model.commands.verdict import Run

    return telling_line(output) if Run(command, output, EXIT_ZERO).status() == FAILED else ""


def is_worth_recording(command: str, error: str) -> bool:
    """Not an interrupt, a refused permission or a search that found nothing."""
    from hippo.model.commands.verdict import Run

    return Run(command, error, EXIT_NONZERO).status() == FAILED


def _general_address(word: str) -> str:
    """For `host:port`. A low port names a service; a high one is chance."""
    host, _, port = word.rpartition(":")
    is_ip = host.count(".") == 3 and host.replace(".", "").isdigit()
    if not (port.isascii() and port.isdigit() and (is_ip or host in ("localhost", ":"))):
        return ""
    return f"<host>:{port}" if int(port[:6]) < _FIRST_RANDOM_PORT else "<host>:"


def _general_number(number: str, previous: str) -> str:
    """A status or an exit code says what happened. Any other number says where, when or how many."""
    if previous in ("code", "status", "errno", "error", "signal"):
        return number
    if len(number) == 3 and number[0] in "45" and previous not in ("line", "pid", "port", "in", "after", "at"):
        return number
    return "<n>"


def _general(word: str, previous: str) -> str:
    word = word.strip(_QUOTES)
    if address := _general_address(word):
        return address
    if "::" in word or (previous == "module" and word):  # which test, or which module, is what went wrong
        return word.rpartition("::")[2].rpartition("/")[2]
    if "/" in word or "\\" in word or (":" in word and word.rpartition(":")[2].isdigit()):
        return "<place>"
    if word.isdigit():
        return _general_number(word, previous)
    digits = sum(map(str.isdigit, word))
    is_id = (digits > 1 and len(word) > 6 and not word.isupper()) or (digits > 4 and "=" not in word)
    return "<n>" if is_id or word[:1].isdigit() else word


def signature(line: str) -> str:
    """The line without its paths, times, counts and ids. Error codes stay: 401 is not 500."""
    words = one_line(line).split(" ")
    before = ["", *(word.strip(_QUOTES).lower() for word in words)]
    return " ".join(map(_general, words, before)).lower()


def fingerprint(tool: str, command: str, line: str) -> str:
    """The programs that were run, with their subcommands, and the error's signature."""
    names = [word for words in working_steps(command) for word in words[:3] if word[:1].isalpha()]
    return digest(f"{signature(' '.join(names)) or tool}\n{signature(line)}")
