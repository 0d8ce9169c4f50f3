"""The plan that the user approved: its gist and its steps."""

from __future__ import annotations

from hippo.words import markdown
from hippo.words.text import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hippo.model.sessions.records import Ledger

_MOST_STEPS = 24
_STEP_WORDS = 30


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
