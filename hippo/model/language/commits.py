"""Which commits hold a lesson: fixes, reverts and migrations that say why. The log itself keeps all the rest."""

from __future__ import annotations

import re

from hippo.words.text import sentences

_MOST = 450  # characters of the body
_PREFIX = re.compile(r"(?:\[[^\]]{1,30}\]\s*|[A-Z]{2,10}-\d+:?\s+|[^\w\s]{1,4}\s*)?(?:(\w+)(?:\(([^)]*)\))?(!)?:\s+)?")
_FIX = re.compile(r"(fix(e[sd])?|hotfix|bugfix|prevent|avoid|work ?around|resolve[sd]?|stop)\b", re.IGNORECASE)
_MIGRATION = re.compile(
    r"(migrated?|switch(ed)?|moved?|port(ed)?)\b.{0,80}\bfrom\b.{1,80}\bto\b|(migrated?|switch(ed)?)\b.{0,80}\bto\b"
    r"|replaced?\b.{1,80}\bwith\b",
    re.IGNORECASE,
)
_WHOLESALE = re.compile(r"(migrated?|switch(ed)?)\b.{0,80}\bfrom\b.{1,80}\bto\b", re.IGNORECASE)
_TRIVIAL = re.compile(
    r"\b(typos?|spelling|grammar|wording|bump(s|ed)?|lint(er|ing)?|formatting|whitespace|indentation|readme|changelog"
    r"|docstrings?|comments?|nits?|wip|merge conflicts?|(review|pr) feedback|broken links?)\b|^(fixup|squash|amend)!",
    re.IGNORECASE,
)
# How something looks is plain from looking at it, and a stopgap is soon gone.
_PASSING = re.compile(r"\b(ux|logos?|icons?|buttons?|spinners?|tooltips?|margins?|interim|stopgap)\b", re.IGNORECASE)
_TRIVIAL_TYPES = ("docs", "doc", "style", "deps", "deps-dev", "release")
_CAUSE = re.compile(
    r"\b(because|caus(e[sd]?|ing)|due to|since|otherwise|led to|leading to|result(ed|ing) in|which (meant|made|left)"
    r"|broke|breaks|fail(ed|s|ing)|crash(ed|es)|hung|hangs|leak(ed|s)|deadlock(ed|s)?|raced?|timed out|overflow(ed|s)"
    r"|(was|were|is|are|did|does|do|could|would)(n't| not| never)|cannot|can't|no longer|requires?|expects?|rejects?"
    r"|(was|were) (being )?\w+(ed|ing)|previously|silently|incorrectly|too (slow|large|many)|unmaintained|deprecated)\b"
    r"|, so (?!that)",
    re.IGNORECASE,
)
_CAUSE_IN_SUBJECT = re.compile(r"\b(because|caused by|due to)\b", re.IGNORECASE)
_TRAILER = re.compile(
    r"[A-Za-z]+(-[A-Za-z]+)+: |(?i:(fixes|closes|resolves|refs?|see|cc|link|issue|bug):? *(#|http|[A-Z]+-\d))"
    r"|This reverts commit [0-9a-f]+\.?$|\(cherry picked from|\W*Generated with |-{3,}$|#"
)
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7,64})[.,]?\s*")


def reverted_by(body: str) -> str:
    """The hash of the commit that this body says it reverts; empty if none."""
    found = _REVERTED.search(body)
    return found[1] if found else ""


def _prose(body: str) -> list[str]:
    """The body's sentences, unwrapped, without trailers, code and pasted output."""
    paragraphs, fenced = [""], False
    for line in body[:20_000].split("\n"):
        fenced ^= line.lstrip().startswith("```")
        skipped = fenced or line.lstrip().startswith("```") or line.startswith(("    ", "\t")) or _TRAILER.match(line)
        if skipped or not line.strip():
            paragraphs.append("")
        elif line.lstrip().startswith(("- ", "* ")):
            paragraphs.append(line.lstrip()[2:])
        else:
            paragraphs[-1] += " " + _REVERTED.sub("", line).strip()
    return [said for paragraph in paragraphs for said in sentences(paragraph) if len(said.split()) > 2]


def lesson_of(subject: str, body: str) -> str:
    """The commit as a memory's text; empty if it teaches nothing."""
    subject = re.sub(r"\s?\(#\d+\)$", "", subject.strip()[:300]).rstrip(".")
    prefix = _PREFIX.match(subject)
    assert prefix  # every part of it is optional
    kind, scope, action = (prefix[1] or "").lower(), prefix[2] or "", subject[prefix.end() :]
    if kind in _TRIVIAL_TYPES or scope in _TRIVIAL_TYPES or _TRIVIAL.search(subject):
        return ""
    if _PASSING.search(f"{subject}\n{body[:600]}"):
        return ""
    revert = kind == "revert" or action.lower().startswith("revert")
    fix = kind in ("fix", "bugfix", "hotfix") or bool(_FIX.match(action))
    if not (revert or fix or prefix[3] or _MIGRATION.match(action)) or action.startswith('Revert "Revert'):
        return ""
    said = _prose(body)
    first = next((at for at, sentence in enumerate(said) if _CAUSE.search(sentence)), None)
    if first is None and not (said and (revert or not fix)):
        stands_alone = _CAUSE_IN_SUBJECT.search(action) or _WHOLESALE.match(action)
        return f"{subject}." if stands_alone else ""
    start = max(0, (first or 0) - 1)  # a cause often leans on the sentence before it: "This caused…"
    start += bool(first) and len(said[start]) + len(said[start + 1]) > _MOST
    kept: list[str] = []
    for sentence in said[start : start + 3]:
        if sum(map(len, kept)) + len(sentence) > _MOST or sentence.endswith(":"):
            break
        kept.append(sentence if sentence.endswith((".", "!", "?")) else sentence + ".")
    return " ".join([f"{subject}.", *kept]) if kept else ""
