"""Secrets that span many lines: `<private>` passages and private keys. One that is not closed runs to the end."""

from __future__ import annotations

import re

PRIVATE, PRIVATE_KEY = "private", "private key"
# It may have attributes, but `<private key>` and `<private-ip>` are placeholders and no tags.
TAG = r"""(?i)<\s{0,40}(?P<closing>/\s{0,40})?private(?:\s+[\w-]{1,40}=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)){0,8}\s*>"""
KEY_START = r"-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-{4,5}"
_KEY_END = r"-{4,5} ?END [A-Z0-9 ]{0,50}-{4,5}"
_KEY_BYTES = r"[A-Za-z0-9+/]{40}|^(?:\s|\\n)*[A-Za-z0-9+/]{3,}=*(?:\s*$|\n|\\n| ?-{4})"


def private_spans(text: str) -> list[tuple[int, int, str]]:
    """Passages nest. A closing tag that nothing opened hides all before it, since the opening one was lost."""
    tags = list(re.finditer(TAG, text))
    if not any(tag["closing"] for tag in tags):
        tags = [tag for tag in tags if not _is_type_argument(tag)]
    found = []
    depth = 0
    start = 0
    for tag in tags:
        if not tag["closing"]:
            if depth == 0:
                start = tag.start()
            depth += 1
        elif depth > 1:
            depth -= 1
        else:
            found.append((start, tag.end(), PRIVATE))
            depth = 0
            start = tag.end()
    if depth:
        found.append((start, len(text), PRIVATE))
    return found


def _is_type_argument(tag: re.Match[str]) -> bool:
    """As in `PKey<Private>`."""
    return tag[0] == "<Private>" and tag.string[max(0, tag.start() - 1) : tag.start()].isalnum()


def key_spans(text: str) -> list[tuple[int, int, str]]:
    """Code and prose name the first line of a key too, so encoded bytes have to follow it."""
    found: list[tuple[int, int, str]] = []
    for first in re.finditer(KEY_START, text):
        if found and first.start() < found[-1][1]:
            continue
        if re.search(_KEY_BYTES, text[first.end() : first.end() + 300]):
            last = re.compile(_KEY_END).search(text, first.end())
            found.append((first.start(), last.end() if last else len(text), PRIVATE_KEY))
    return found
