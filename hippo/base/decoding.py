"""Turning what other people saved into text. hippo's own files are UTF-8, and `files.read_text` reads those."""

from __future__ import annotations

from hippo.base import HippoError
from hippo.base.files import plain_lines, read_bytes

# Given every encoding to choose from, the library guesses wrong for short texts.
ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252")
# How much of a reading may look garbled. The library's default lets damaged UTF-8 pass as Windows-1252.
_MOST_GARBLED = 0.05


def encoding_of(raw: bytes, name: str, encodings: tuple[str, ...] = ENCODINGS) -> str:
    """The codec that reads these bytes. Raises, with `name` in the message, if there is none."""
    try:
        raw.decode()
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        match = from_bytes(
            raw, cp_isolation=list(encodings), threshold=_MOST_GARBLED, preemptive_behaviour=False
        ).best()
        if match is None:
            raise HippoError(f"{name} is not text in an encoding that hippo can tell.", "Save it as UTF-8.") from None
        return str(match.encoding)
    # Valid UTF-8 is never put to the library, which takes a line such as "- ✅ no" for Windows-1252.
    return "utf_8"


def decode(raw: bytes, name: str = "The input", encodings: tuple[str, ...] = ENCODINGS) -> str:
    """Text with LF line ends and no byte-order mark."""
    return plain_lines(raw.decode(encoding_of(raw, name, encodings)))


def read_saved(path: str, limit: int) -> str:
    """The text of a file that a person or another program saved."""
    return decode(read_bytes(path, limit), path)
