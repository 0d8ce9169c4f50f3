"""What the history index keeps of a turn: prose, a command with its outcome and error lines, or a touched file."""

from __future__ import annotations

import re

from hippo.model.context import SIGN
from hippo.secrets import RULES, mask
from hippo.words.text import clean

PIECE = 8_000  # a longer turn is kept as several passages
_COMMAND = 2_000
_LINE = 240
_MOST_LINES = 6
_TROUBLE = re.compile(
    r"error|fail|fatal|panic|exception|denied|not found|no such|cannot|can't|could not|unable to|undefined|refused|"
    r"rejected|timed out|invalid|unknown|unexpected|✗|✘"
)
# A pipe hides the exit code, but `cat` and `grep` print the word "error" too: success needs a line that opens so.
_PLAIN_TROUBLE = re.compile(
    r"\n[ \t]{0,8}(?:(?:--- )?FAIL|\(fail\)|(?:[Ee]rror|ERROR|fatal|panic)(?:\[\w+\])?:|npm (?:ERR|error)"
    r"|[A-Z]\w{0,40}(?:Error|Exception): |\[[\w/.-]{1,80} (?:\(root-commit\) )?[0-9a-f]{7,40}\] )[^\n]*"
)
_ANNOUNCING = re.compile(r"(?:^|[.!] |— |, )(?:[Ll]et me|[Ll]et's|Now|Next|First|I'll)\b")
_HINTS = [hint for hints, _ in RULES.values() for hint in hints]
_WHOLE_TEXT_SECRETS = ("<private>", "private key")


def _masked(text: str) -> str:
    """`mask`, after one quick look for all the rules' hints at once. Most passages have none."""
    text = clean(text)
    return mask(text) if any(map(text.lower().__contains__, _HINTS)) else text


def is_narration(reply: str) -> bool:
    """A reply like "Now let me run the tests:" has all the words of a question about tests, and none of its answer."""
    return len(reply) < 140 and bool(_ANNOUNCING.search(reply))


def telling_lines(output: str, failed: bool) -> list[str]:
    """The error lines of a command's output, and the line in which git names a new commit. They are not masked."""
    if not failed:
        lines = _PLAIN_TROUBLE.findall("\n" + (output if len(output) < 8_000 else f"{output[:2000]}\n{output[-6000:]}"))
        if not lines:
            return []
    lowered = output.lower()
    if any(sign in lowered for sign in _WHOLE_TEXT_SECRETS):  # a line alone would not show that it is inside one
        return telling_lines(masked, failed) if (masked := mask(output)) != output else []
    if failed:
        every = [line for line in output.splitlines() if line.strip() and not line.startswith("Exit code")]
        every = every if len(every) < 400 else every[:200] + every[-200:]
        lines = [line for line in every if _TROUBLE.search(line[:500].lower())] or every[-2:]
    lines = list(dict.fromkeys(line.strip() for line in lines if SIGN not in line))
    return lines if len(lines) <= _MOST_LINES else lines[: _MOST_LINES - 2] + lines[-2:]


def _cut(text: str, length: int) -> str:
    """Masked before it is cut, because half a secret is not recognised."""
    text = _masked(text[: length + 2_000])
    return text if len(text) <= length else text[:length] + "…"


def command_text(command: str, output: str, failed: bool) -> str:
    lines = [_cut(line, _LINE) for line in telling_lines(output, failed)]
    troubled = any(not line.startswith("[") for line in lines)  # a line in brackets names a new commit
    outcome = "failed" if failed else "exit 0, but" if troubled else "ok"
    return "\n".join([f"$ {_cut(command.strip(), _COMMAND)}", f"→ {outcome}", *lines])


def file_path(path: str, root: str) -> str:
    """With forward slashes, and from the folder `root` if it is inside that."""
    path, root = path.replace("\\", "/"), root.replace("\\", "/").rstrip("/")
    return _cut(path[len(root) + 1 :] if root and path.startswith(root + "/") else path, 1_000)


def prose(text: str) -> list[str]:
    """Masked, and in pieces that end between words."""
    text, pieces, at = _masked(text).strip(), [], 0
    while at < len(text):
        end = at + PIECE
        if end < len(text):
            end = max(text.rfind("\n", end - 2_000, end), 0) or max(text.rfind(" ", end - 2_000, end), 0) or end
        pieces.append(text[at:end].strip())
        at = end
    return [piece for piece in pieces if piece]
