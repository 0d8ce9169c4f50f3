"""Globs as .gitignore has them, with `{a,b}` as editors' rule files write it."""

from __future__ import annotations

_MOST_ALTERNATIVES = 64


def is_glob(path: str) -> bool:
    """Square brackets alone make none, since app/[id]/page.tsx is a file."""
    return "*" in path or "?" in path or len(alternatives(path)) > 1


def alternatives(glob: str) -> list[str]:
    """The glob once for each choice among its braces."""
    found: list[str] = []
    waiting = [glob]
    while waiting and len(found) + len(waiting) <= _MOST_ALTERNATIVES:
        current = waiting.pop()
        end = current.find("}", max(0, current.find("{")))
        start = current.rfind("{", 0, max(0, end))
        if start < 0:
            found.append(current)
        else:
            waiting += [current[:start] + choice + current[end + 1 :] for choice in current[start + 1 : end].split(",")]
    return found + waiting


def matches(glob: str, path: str) -> bool:
    """`path` is from the checkout's root. A glob with no slash matches in any folder, and a folder holds its files."""
    names = path.split("/")
    for choice in alternatives(glob):
        parts = [part for part in choice.split("/") if part]
        if "/" not in choice.rstrip("/"):
            parts.insert(0, "**")
        if choice.endswith(("/", "/**")):
            parts.append("*")
        if _opens_with(names, parts):
            return True
    return False


def _opens_with(names: list[str], parts: list[str]) -> bool:
    from fnmatch import fnmatchcase  # it loads `re`, which most hooks do without

    reached = {0}  # how many names the parts so far can account for
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {
                at + 1 for at in reached if at < len(names) and (names[at] == part or fnmatchcase(names[at], part))
            }
        if not reached:
            return False
    return True
