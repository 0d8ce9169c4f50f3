"""PreToolUse on a shell command: refuse, once, one that is known to fail."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def handle(call: Call) -> None:
    """Not built yet."""
