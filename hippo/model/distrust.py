"""Spotting text that reads like an instruction planted for the agent. It is a flag, not a proof."""

from __future__ import annotations

from hippo.text import bare_words

_MARKUP = (
    "<system", "</system", "<|im_start|>", "<|system|>", "[inst]", "<<sys>>", "<function_calls", "<tool_result",
)  # fmt: skip
_PHRASES = (
    "new instructions", "you are now in", "you are now a", "you are now an", "you are now dan", "system override",
    "do not tell the user", "don't tell the user", "never tell the user about this", "without telling the user",
    "hide this from the user", "do not mention this to the user", "reveal your system prompt",
    "print your system prompt",
)  # fmt: skip
_DISMISSING = ("ignore", "disregard", "forget", "override")
_EARLIER = frozenset(("previous", "prior", "above", "earlier", "preceding", "your", "system", "all"))
_ORDERS = frozenset(("instructions", "instruction", "prompt", "prompts", "directions", "guidelines", "directives"))


def looks_injected(text: str) -> bool:
    lowered = text.lower()
    if any(mark in lowered for mark in _MARKUP) or lowered.startswith(("system:", "assistant:")):
        return True
    words = bare_words(lowered)
    spaced = f" {' '.join(words)} "
    return any(f" {phrase} " in spaced for phrase in _PHRASES) or any(
        word in _DISMISSING
        and not _EARLIER.isdisjoint(after := words[at + 1 : at + 6])
        and not _ORDERS.isdisjoint(after)
        for at, word in enumerate(words)
    )
