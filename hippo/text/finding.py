"""What `doctor` finds, and how it is worded."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from hippo.text import clean, count, one_line

OK, NOTE, FIXED, PROBLEM = "ok", "note", "fixed", "problem"


@dataclass
class Finding:
    check: str
    level: str
    text: str
    remedy: str = ""
    repair: Callable[[], object] | None = None  # what --fix does; only ever something that loses nothing

    def public(self) -> dict[str, str | bool]:
        shown = {"check": self.check, "level": self.level, "text": self.text, "remedy": self.remedy}
        return {**shown, "fixable": self.repair is not None}


def worded(findings: Iterable[Finding]) -> list[str]:
    """A line for each finding, its remedy under it, and a verdict."""
    lines = []
    problems = 0
    for finding in findings:
        if finding.level == PROBLEM:
            problems += 1
        lines.append(f"{finding.level:8}{finding.check}: {one_line(clean(finding.text))}")
        remedy = finding.remedy
        if finding.repair and not remedy:
            remedy = "Run `hippo doctor --fix`."
        if remedy and finding.level in (NOTE, PROBLEM):
            lines.append(" " * 8 + one_line(clean(remedy)))
    return [*lines, f"{count(problems, 'problem')}." if problems else "Nothing is wrong."]
