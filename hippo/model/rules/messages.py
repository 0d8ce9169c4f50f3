"""Preparing a message of the user's for a reader who is to find lessons in it."""

from __future__ import annotations

from hippo.words.pastes import GAP, own_words
from hippo.words.text import one_line

_LONGEST_RUN = 2  # lines of code or log that may as well have been typed


def _looks_typed(line: str) -> bool:
    """By its shape, in any language: code, logs and tables are mostly not letters, or are set in from the margin."""
    text = line.strip()
    if text.startswith(("|", "│", "⎿", "⏺", "$ ", "//", "@@", "{", "}", "<")) or text.endswith(("{", "}", ");", "[")):
        return False
    if line.startswith(("    ", "\t")) and not text.startswith(("- ", "* ")):
        return False
    words = [word.strip("\"'`*.,;:!?()").replace("'", "") for word in text.split()]
    return 2 * sum(word.isalpha() or not word.isascii() for word in words) >= len(words)


def abridged(text: str, length: int) -> str:
    """One line of about `length` characters at most, without what was pasted. A long one loses its middle."""
    kept: list[str] = []
    run: list[str] = []
    for line in [*own_words(text).split("\n"), ""]:
        if line and not _looks_typed(line):
            run.append(line)
            continue
        kept += [*run, line] if len(run) <= _LONGEST_RUN else [GAP, line]
        run = []
    whole = one_line(" ".join(kept))
    while f"{GAP} {GAP}" in whole:
        whole = whole.replace(f"{GAP} {GAP}", GAP)
    if len(whole) <= length:
        return whole
    start = whole[: length * 3 // 5].rsplit(" ", 1)[0]
    end = whole[-length * 2 // 5 :].split(" ", 1)[-1]
    return f"{start} {GAP} {end}"
