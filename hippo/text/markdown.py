"""The little that hippo has to know of a message: where its code is, what only marks words, and what is narration."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

FENCES = ("```", "~~~")
_INTENTS = ("let me ", "let's ", "i'll ", "i will ", "i need to ", "i'm going to ")
_STEP_WORDS = ("now", "next", "first")
_ASSENT = ("ok", "okay", "sure", "on it", "good", "great", "perfect")
_CLAUSE_ENDS = (". ", "! ", "— ", ", ")
_LONGEST = 140


def lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is in a block of code. A fence comes as an empty line."""
    fence = ""
    for line in text.split("\n"):
        stripped = line.strip()
        if fence and stripped.startswith(fence) and not stripped.strip(fence[0]):
            fence = ""
            yield "", False
        elif not fence and stripped.startswith(FENCES) and stripped[:3] not in stripped.lstrip(stripped[0]):
            fence = stripped[: len(stripped) - len(stripped.lstrip(stripped[0]))]
            yield "", False
        else:
            yield line, bool(fence)


def prose(text: str) -> str:
    """The text without its blocks of code."""
    if not any(fence in text for fence in FENCES):
        return text
    return "\n".join(line for line, is_code in lines(text) if not is_code)


def without_bold(text: str) -> str:
    """Only a pair of `**` around words goes. `src/**/*.ts`, `2**10`, `f(**a, **b)` and all in backticks stay."""
    kept = []
    done = 0
    start = text.find("**")
    while start >= 0:
        end = text.find("**", start + 2)
        if end < 0:
            break
        if _is_bold(text, start, end):
            kept += [text[done:start], text[start + 2 : end]]
            done = end + 2
            start = text.find("**", done)
        else:
            start = end
    return "".join([*kept, text[done:]])


def _is_bold(text: str, start: int, end: int) -> bool:
    inside = text[start + 2 : end]
    before = text[start - 1 : start] if start else ""
    after = text[end + 2 : end + 3]
    if not inside or inside != inside.strip() or "\n" in inside or inside[0] in "/*" or inside[-1] in "/*(,":
        return False
    if any(sign in ("/", "*") or (sign.isascii() and sign.isalnum()) for sign in (before, after)):
        return False
    line_start = text.rfind("\n", max(0, start - 500), start) + 1 or max(0, start - 500)
    return text.count("`", line_start, start) % 2 == 0


def without_marker(line: str) -> str:
    """Without the bullet or the hashes that open it. `*.ts` and `--force` keep their first sign."""
    marker, _, rest = line.strip().partition(" ")
    return rest.lstrip() if marker in ("-", "*", "•") or not marker.strip("#") else line.strip()


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def announces(sentence: str) -> bool:
    """Whether a sentence opens with an intention, perhaps after a word such as "now" or "good"."""
    sentence = _plain(sentence[:60])
    for word in ("", *_STEP_WORDS, *_ASSENT):
        if sentence.startswith(word) and sentence[len(word) :].lstrip(" ,.!").startswith(_INTENTS):
            return True
    return False


def is_narration(reply: str) -> bool:
    """A reply like "Now let me run the tests:" has all the words of a question about tests, and none of its answer."""
    if len(reply) >= _LONGEST:
        return False
    if _plain(reply).rstrip(" .!") in _ASSENT:
        return True
    for end in _CLAUSE_ENDS:
        reply = reply.replace(end, "\n")
    for clause in reply.split("\n"):
        if _plain(clause).startswith("let me know"):
            continue
        # In the middle of a sentence, "now" and "first" are in lower case and announce nothing.
        first_word = clause.partition(" ")[0].rstrip(":")
        if _plain(clause).startswith(_INTENTS) or (first_word.istitle() and first_word.lower() in _STEP_WORDS):
            return True
    return False
