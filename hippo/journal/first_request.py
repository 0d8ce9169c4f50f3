"""Telling which prompt of a session is its first request, which alone may be given earlier work."""

from __future__ import annotations

from hippo.journal.going_back import asks_for_earlier_work, goes_on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories.injection import Injection

_BEGUN = "begun"  # in place of the session's opening, once its first request has got no earlier work
_STILL_EARLY = 3  # prompts, among which "where were we?" still means another session


def resume(injection: Injection, request: str) -> None:
    """Call it while the window's `opening` is set."""
    window = injection.window
    opening = window.notes.get("opening")
    if opening != _BEGUN:
        from hippo.text.requests import is_acknowledgement

        if is_acknowledgement(request) and not goes_on(request):
            return  # a greeting: the first request is still to come
    elif injection.session.prompts >= _STILL_EARLY:
        window.note({"opening": ""})
        return
    elif not asks_for_earlier_work(request):
        return
    from hippo.journal.offer import offer_earlier_work

    given = offer_earlier_work(injection, request, cleared=opening == "clear")
    window.note({"opening": "" if given else _BEGUN})
