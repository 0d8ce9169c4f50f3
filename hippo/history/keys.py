"""A turn's key, and the text that it is a digest of.

References are made of keys and people keep them, so nothing here may change what it returns. What the index shows of a
turn is decided in `passages`, and how a command went in `outcome`.
"""

from __future__ import annotations

import re

from hippo.base.lean import digest
from hippo.history.rows import KEY_DIGITS
from hippo.secrets import has_private, mask, masked_start
from hippo.text.context import SIGN

PIECE = 8_000  # a longer turn is kept as several passages
LONGEST_COMMAND = 2_000
LONGEST_LINE = 240
LONGEST_PATH = 1_000
_MOST_LINES = 6
_TROUBLE = re.compile(
    r"error|fail|fatal|panic|exception|denied|not found|no such|cannot|can't|could not|unable to|undefined|refused|"
    r"rejected|timed out|invalid|unknown|unexpected|✗|✘"
)
_PLAIN_TROUBLE = re.compile(
    r"\n[ \t]{0,8}(?:(?:--- )?FAIL|\(fail\)|(?:[Ee]rror|ERROR|fatal|panic)(?:\[\w+\])?:|npm (?:ERR|error)"
    r"|[A-Z]\w{0,40}(?:Error|Exception): |\[[\w/.-]{1,80} (?:\(root-commit\) )?[0-9a-f]{7,40}\] )[^\n]*"
)


def key_of(record: str, piece: int, text: str) -> int:
    """The same wherever a record is repeated or copied. `text` is masked, so that a key gives away no secret."""
    return int(digest(f"{record} {piece} {text}")[:KEY_DIGITS], 16)


def cut(text: str, length: int) -> str:
    """Masked before it is cut, because half a secret is not recognised."""
    text = masked_start(text, length + 1)
    return text if len(text) <= length else text[:length] + "…"


def _notable_lines(output: str, failed: bool) -> list[str]:
    lines: list[str] = []
    if not failed:
        ends = output if len(output) < 8_000 else f"{output[:2000]}\n{output[-6000:]}"
        lines = _PLAIN_TROUBLE.findall("\n" + ends)
        if not lines:
            return []
    if has_private(output) or "private key" in output.lower():  # a line alone would not show that it is inside one
        masked = mask(output)
        return _notable_lines(masked, failed) if masked != output else []
    if failed:
        every = [line for line in output.splitlines() if line.strip() and not line.startswith("Exit code")]
        if len(every) >= 400:
            every = every[:200] + every[-200:]
        lines = [line for line in every if _TROUBLE.search(line[:500].lower())] or every[-2:]
    lines = list(dict.fromkeys(line.strip() for line in lines if SIGN not in line))
    return lines if len(lines) <= _MOST_LINES else lines[: _MOST_LINES - 2] + lines[-2:]


def notable_lines(output: str, failed: bool) -> list[str]:
    """A few lines of output that name an error or a commit, masked."""
    return [cut(line, LONGEST_LINE) for line in _notable_lines(output, failed)]


def command_key_text(command: str, lines: list[str], failed: bool) -> str:
    """`command` is masked and cut already, and `lines` are the notable ones."""
    if failed:
        ending = "failed"
    elif any(not line.startswith("[") for line in lines):
        ending = "exit 0, but"
    else:
        ending = "ok"
    return "\n".join([f"$ {command}", f"→ {ending}", *lines])


def command_text(command: str, output: str, failed: bool) -> str:
    return command_key_text(cut(command.strip(), LONGEST_COMMAND), notable_lines(output, failed), failed)


def file_path(path: str, launched_in: str) -> str:
    """With forward slashes, and from the session's first folder if it is inside that."""
    path = path.replace("\\", "/")
    folder = launched_in.replace("\\", "/").rstrip("/")
    if folder:
        path = path.removeprefix(folder + "/")
    return cut(path, LONGEST_PATH)


def _end_of_piece(text: str, start: int) -> int:
    end = start + PIECE
    if end < len(text):
        for gap in ("\n", " "):
            found = text.rfind(gap, end - 2_000, end)
            if found > 0:
                return found
    return end


def prose(text: str) -> list[str]:
    """Masked, and in pieces that end between words."""
    text = mask(text).strip()
    pieces = []
    start = 0
    while start < len(text):
        end = _end_of_piece(text, start)
        pieces.append(text[start:end].strip())
        start = end
    return [piece for piece in pieces if piece]
