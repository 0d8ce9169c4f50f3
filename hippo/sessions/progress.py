"""Reading the state of the work from single turns: an approved plan, a finding, a closing question, pull requests."""

from __future__ import annotations

from hippo.text import markdown, sentences, shorten, word_count
from hippo.text.markdown import announces, is_narration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hippo.sessions.records import Ledger

_MOST_STEPS = 24
_STEP_WORDS = 30
_SHORTEST_REPORT = 6  # words
_LONGEST_ANNOUNCEMENT = 400  # characters


def _prose_lines(plan: str) -> list[str]:
    """Its lines without code blocks, tables, rules and blank lines."""
    lines = markdown.without_bold(markdown.prose(plan)).splitlines()
    return [line.rstrip() for line in lines if line.strip() and not line.lstrip().startswith(("|", "---"))]


def plan_gist(lines: list[str]) -> str:
    """Its title, and the start of its first paragraph."""
    title = lines[0].strip().lstrip("# ") if lines else ""
    prose = next((line.strip() for line in lines[1:] if not line.startswith("#")), "")
    return shorten(f"{title.rstrip('.')}. {prose}", 50)[:900]


def _is_numbered_item(line: str) -> bool:
    number = line.partition(" ")[0]
    return number.endswith((".", ")")) and number[:-1].isdigit()


def _is_numbered_heading(line: str) -> bool:
    """As "### 2. Loader" and "## Step 2: Loader" are."""
    return line.startswith("#") and any(word[0].isdigit() for word in line.split()[1:3])


def plan_steps(lines: list[str]) -> list[str]:
    """The parts of a plan, by the strongest structure that it has. A heading brings the line under it."""
    shapes: list[Callable[[str], bool]] = [
        _is_numbered_heading,
        lambda line: line.startswith("### "),
        _is_numbered_item,
        lambda line: line.startswith(("- ", "* ")),
        lambda line: not line.startswith("#"),
    ]
    for has_shape in shapes:
        places = [at for at in range(1, len(lines)) if has_shape(lines[at])]
        if len(places) > 1:
            return [shorten(_step_at(lines, at), _STEP_WORDS)[:500] for at in places[:_MOST_STEPS]]
    return []


def _step_at(lines: list[str], at: int) -> str:
    step = markdown.without_marker(lines[at])
    below = lines[at + 1] if at + 1 < len(lines) else "#"
    if (lines[at].startswith("#") and not below.startswith("#")) or below.startswith(" "):
        return f"{step.rstrip(':')}: {markdown.without_marker(below)}"
    return step


def approve(ledger: Ledger, text: str, offset: int, time: float) -> None:
    lines = _prose_lines(text)
    gist = plan_gist(lines)
    ledger["plan"] = {
        "gist": gist,
        "steps": plan_steps(lines),
        "text": text.strip() if ledger["whole"] else "",
        "offset": offset,
        "time": time,
    }
    ledger["goal"] = ledger["goal"] or gist
    ledger["task"] = gist


def _says_what_is(sentence: str) -> bool:
    return not (announces(sentence) or is_narration(sentence) or sentence.endswith("?"))


def reports_something(reply: str) -> bool:
    """Whether a reply does more than announce the agent's next move."""
    if len(reply) > _LONGEST_ANNOUNCEMENT:
        return True
    return sum(word_count(sentence) for sentence in sentences(reply) if _says_what_is(sentence)) >= _SHORTEST_REPORT


def finding(reply: str) -> str:
    """What a reply reports, on one line: without code blocks, tables, questions and announcements."""
    prose = markdown.without_bold(markdown.prose(reply))
    found = (markdown.without_marker(sentence) for sentence in sentences(prose) if not sentence.startswith("|"))
    return " ".join(sentence for sentence in found if sentence and (len(sentence) > 200 or _says_what_is(sentence)))


def last_sentence(reply: str) -> str:
    return "".join(sentences(markdown.without_bold(markdown.prose(reply)[-600:]))[-1:])


def closing_question(reply: str) -> str:
    """What a reply ends by asking: its last question, with those in a list just before it."""
    if "?" not in reply[-200:] and "？" not in reply[-200:]:
        return ""
    last = sentences(markdown.without_bold(markdown.prose(reply)[-1500:]))[-4:]
    if not any(sentence.endswith(("?", "？")) for sentence in last[-2:]):
        return ""
    asked = [
        shorten(markdown.without_marker(sentence), 40)[:500] for sentence in last if sentence.endswith(("?", "？"))
    ]
    return " ".join(asked[-3:])
