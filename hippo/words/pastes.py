"""Telling what a person typed from what they pasted."""

from __future__ import annotations

from hippo.words.markdown import FENCES

# Claude Code wraps a long paste so: <pasted_content id="53e7">…</pasted_content id="53e7">
_OPENING = "<pasted_content"
_CLOSING = "</pasted_content"
GAP = "[…]"


def without_marks(text: str) -> str:
    """The message as its author saw it."""
    for mark in (_OPENING, _CLOSING):
        first, *rest = text.split(mark)
        text = "".join([first, *(piece.partition(">")[2] for piece in rest)])
    return text


def with_pastes_named(text: str) -> str:
    """With only the start of each paste that the host has marked, so that it does not pass for the user's words."""
    first, *rest = text.split(_OPENING)
    for piece in rest:
        pasted, _, after = piece.partition(">")[2].partition(_CLOSING)
        first += f"[pasted: {' '.join(pasted.split()[:12])[:100]} …]{after.partition('>')[2]}"
    return first


def without_pastes(text: str) -> str:
    """With a gap for each paste that the host has marked."""
    first, *rest = text.split(_OPENING)
    return f"\n{GAP}\n".join([first, *(piece.partition(_CLOSING)[2].partition(">")[2] for piece in rest)]).strip()


def own_words(text: str) -> str:
    """With a gap for each marked paste, block of code and block quotation."""
    kept: list[str] = []
    fence = ""
    for line in without_pastes(text).split("\n"):
        mark = next((mark for mark in FENCES if line.count(mark) == 1), "")
        if fence:
            fence = "" if mark == fence else fence
        elif mark:
            fence = mark
            kept += [line.partition(mark)[0], GAP]
        elif not line.startswith("> "):
            kept.append(line)
        elif kept[-1:] != [GAP]:
            kept.append(GAP)
    return "\n".join(line for line in kept if line.strip())
