"""The words of a text that could be the path of a file or a folder. Only the project can tell which of them are."""

from __future__ import annotations

LONGEST_PATH = 1000
_SEPARATORS = str.maketrans(dict.fromkeys("`\"'“”‘’«»<>{}|,;=*!?", " "))
_BRACKETS = str.maketrans(dict.fromkeys("()[]", " "))


def is_project_path(path: str) -> bool:
    """Whether it has the form of a path from the checkout's root, and stays inside."""
    if not (0 < len(path) <= LONGEST_PATH and path.isprintable()) or path[0] == "~" or path[1:2] == ":":
        return False
    parts = path.split("/")
    return parts[0] not in (".git", ".hippo") and not any(part in ("", ".", "..") for part in parts)


def _could_be_a_path(word: str) -> bool:
    """A plain word is not taken for a file, even where a script is called `build` or `test`."""
    if "/" in word:
        return True
    _, dot, extension = word.rpartition(".")
    if dot:
        return extension[:1].isalpha()
    return len(word) > 5 and word.endswith("file")  # Makefile, Dockerfile, justfile


def _trimmed(word: str) -> str:
    """Without the punctuation around it, and without a place inside the file, as in `app.py:12` or `app.py#L12`."""
    word = word.replace("\\", "/").lstrip("@")
    word = word[:2] + word[2:].partition(":")[0].partition("#")[0]  # a drive letter keeps its colon
    return word.rstrip(".:").removeprefix("./")


def _words(text: str) -> list[str]:
    spaced = text.translate(_SEPARATORS)
    words = spaced.translate(_BRACKETS).split()
    words += [word.strip("()") for word in spaced.split() if "/" in word]  # as in app/[id]/page.tsx
    for quote in '`"':
        words += [quoted for quoted in text.split(quote)[1::2] if " " in quoted]
    if not text.isascii():  # Chinese and Japanese put no space beside a path
        words += "".join(letter if letter.isascii() else " " for letter in spaced.translate(_BRACKETS)).split()
    return words


def possible_paths(text: str) -> list[str]:
    """Each once, with forward slashes. A path may be absolute, or only the end of one."""
    if "." not in text.rstrip(".") and "/" not in text and "\\" not in text and "file" not in text:
        return []
    trimmed = (_trimmed(word) for word in _words(text) if "://" not in word and len(word) <= LONGEST_PATH)
    return list(dict.fromkeys(word.rstrip("/") or word for word in trimmed if _could_be_a_path(word)))
