"""Reading the dates that people type and files hold."""

from __future__ import annotations

from datetime import datetime, timedelta

from hippo.errors import HippoError


def parse_moment(given: str, end_of_day: bool = False) -> float:
    """Seconds since the epoch for an ISO date or time. A bare date is the start, or end, of that local day."""
    text = given.strip()
    if len(text) == 24 and text[-1] == "Z":  # as in every record of a transcript
        try:
            return datetime.fromisoformat(text[:-1] + "+00:00").timestamp()
        except ValueError:
            pass
    head, dot, tail = text.replace("Z", "+00:00").partition(".")
    try:
        moment = datetime.fromisoformat(head + tail.lstrip("0123456789"))  # Python 3.9 is strict about fractions
        fraction = float("0." + tail[: len(tail) - len(tail.lstrip("0123456789"))]) if dot else 0.0
        if end_of_day and len(text) <= 10:
            return (moment + timedelta(days=1)).timestamp() - 0.001
        return moment.timestamp() + fraction
    except (ValueError, OverflowError, OSError):
        raise HippoError(f"{given[:40]!r} is not a date.", "Write it as 2026-03-31 or 2026-03-31T14:05:00Z.") from None
