"""The instruction files that an agent loads by itself, such as CLAUDE.md. What they say is not injected again."""

from __future__ import annotations

import os

from hippo.base import HippoError
from hippo.base.files import read_bytes
from hippo.text import spelling

_LARGEST = 1 << 20
_MOST_FILES = 200


def text_of(path: str) -> str:
    """As the agents read it: as UTF-8, and without comments. Empty if it cannot be read."""
    try:
        text = read_bytes(path, _LARGEST).decode("utf-8-sig", "replace") if os.path.isfile(path) else ""
    except (OSError, HippoError):
        return ""
    first, *rest = text.split("<!--")
    return "".join([first, *(piece.partition("-->")[2] for piece in rest)])


def folders_up_from(folder: str) -> list[str]:
    """The folder and those above it, outermost first."""
    parent = os.path.dirname(folder)
    return [folder] if parent == folder else [*folders_up_from(parent), folder]


def with_imports(paths: list[str]) -> dict[str, str]:
    """The text of each file, and of those that it names as `@path`."""
    texts: dict[str, str] = {}
    waiting = list(paths)
    while waiting and len(texts) < _MOST_FILES:
        path = os.path.normpath(waiting.pop())
        if path not in texts and (text := text_of(path)):
            texts[path] = text
            prose = "".join(text.split("`")[::2])
            names = [word[1:] for word in prose.split() if word.startswith("@") and word.isprintable()]
            waiting += [os.path.join(os.path.dirname(path), os.path.expanduser(name)) for name in names]
    return texts


def _plain(text: str) -> str:
    return " ".join(spelling(text))


def _item(line: str) -> str:
    return line.strip().removeprefix("- ").removeprefix("* ").rstrip(".").lower()


class Instructions:
    """The texts that a host has loaded, by path."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts
        self._lines = {_item(line) for text in texts.values() for line in text.splitlines()}
        self._whole: dict[str, str] = {}

    def hold(self, passage: str, file: str) -> bool:
        """Whether they say it. `file` is the one that it was imported from, if any.

        Part of a line is not enough, as the rest of the line may reverse it.
        """
        if all(_item(line) in self._lines for line in passage.splitlines()):
            return True
        name = file.rpartition("/")[2]
        for path, text in self._texts.items() if name else ():
            if os.path.basename(path) == name:
                if path not in self._whole:
                    self._whole[path] = _plain(text)
                # An import puts the headings and the lead-in before each passage.
                parts = passage.replace(" > ", "\n").replace(": ", "\n").split("\n")
                if all(_plain(part) in self._whole[path] for part in parts):
                    return True
        return False
