"""SessionEnd: the host kills this hook after a second and a half, so all the work is left to the worker."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.hooks.runner import Call


def handle(call: Call) -> None:
    call.ended = True
    call.wants_worker = True
