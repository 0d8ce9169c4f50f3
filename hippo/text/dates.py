"""Reading the dates that people type and files hold."""

from __future__ import annotations

from hippo.base import HippoError


def parse_moment(given: str, end_of_day: bool = False) -> float:
    """Seconds since the epoch for an ISO date or time. A bare date is the start, or end, of that local day."""
    from datetime import datetime, timedelta

    text = given.strip()
    head, dot, tail = text.replace("Z", "+00:00").partition(".")
    try:
        moment = datetime.fromisoformat(head + tail.lstrip("0123456789"))  # Python 3.9 is strict about fractions
        fraction = float("0." + tail[: len(tail) - len(tail.lstrip("0123456789"))]) if dot else 0.0
        if end_of_day and len(text) <= 10:
            return (moment + timedelta(days=1)).timestamp() - 0.001
        return moment.timestamp() + fraction
    except (ValueError, OverflowError, OSError):
        raise HippoError(f"{given[:40]!r} is not a date.", "Write it as 2026-03-31 or 2026-03-31T14:05:00Z.") from None


_midnights: dict[str, int] = {}


def _midnight(date: str) -> int:
    """Seconds from the epoch to the start of a day in UTC. Importing `datetime` would slow a hook by a tenth."""
    year, month, day = int(date[:4]), int(date[5:7]), int(date[8:10])
    if month < 3:  # count from March, so that a leap day ends its year
        year, month = year - 1, month + 12
    leap_days = year // 4 - year // 100 + year // 400
    days = 365 * year + leap_days + (153 * (month - 3) + 2) // 5 + day - 719_469
    return days * 86_400


def moment_of(time: str) -> float:
    """Seconds since the epoch for the time of a transcript's record; 0 if it has none that can be read."""
    try:
        if len(time) == 24 and time[10] == "T" and time[-1] == "Z":  # as nearly all are
            date = time[:10]
            if date not in _midnights:
                _midnights[date] = _midnight(date)
            moment = _midnights[date] + int(time[11:13]) * 3600 + int(time[14:16]) * 60 + float(time[17:23])
        else:
            moment = parse_moment(time) if time else 0.0
    except (HippoError, ValueError):
        return 0.0
    return min(moment, 1e11) if moment > 0 else 0.0
