"""The periods of time that a question names: "in May 2025", "on 2026-03-02", "yesterday", "two weeks ago"."""

from __future__ import annotations

import time

from hippo.text import bare_words
from hippo.text.dates import parse_moment

DAY = 86_400.0
_MONTH_NAMES = "january february march april may june july august september october november december".split()
_MONTHS = {form: n for n, name in enumerate(_MONTH_NAMES, 1) for form in (name, name[:3])} | {"sept": 9}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_UNITS = {"day": 1.0, "week": 7.0, "month": 30.4, "year": 365.0}
_NUMBERS = {word: n for n, word in enumerate("one two three four five six seven eight nine ten".split(), 1)}
_NUMBERS |= {"a": 1, "couple": 2, "few": 3}
_LEADING = ("in", "during", "since", "of", "last", "early", "late", "mid", "from", "this", "around")


class _Mention:
    """A period, and the places of the first and last words that name it."""

    def __init__(self, start: float, end: float, first_word: int, last_word: int) -> None:
        self.start = start
        self.end = end
        self.first_word = first_word
        self.last_word = last_word


def _midnight(year: int, month: int, day: int) -> float:
    """Local time. A month or a day past its end runs on into the next."""
    return time.mktime((year, month, day, 0, 0, 0, 0, 0, -1))


def _number(word: str, lowest: int, highest: int) -> int:
    """The number that a word such as "3" or "3rd" gives; 0 if it gives none in that range."""
    digits = word[:-2] if word.endswith(("st", "nd", "rd", "th")) else word
    if digits.isascii() and digits.isdigit() and len(digits) < 5 and lowest <= int(digits) <= highest:
        return int(digits)
    return 0


def _day_or_month(year: int, month: int, day: int, first_word: int, last_word: int) -> _Mention:
    if day:
        return _Mention(_midnight(year, month, day), _midnight(year, month, day + 1), first_word, last_word)
    return _Mention(_midnight(year, month, 1), _midnight(year, month + 1, 1), first_word, last_word)


def _in_figures(words: list[str], at: int) -> _Mention | None:
    """A date such as 2026-03-02 or 2026-03."""
    parts = words[at].split("-")
    if len(parts) not in (2, 3):
        return None
    year = _number(parts[0], 1971, 2200)
    month = _number(parts[1], 1, 12)
    day = _number(parts[2], 1, 31) if len(parts) == 3 else 0
    return _day_or_month(year, month, day, at, at) if year and month else None


def _by_month_name(words: list[str], at: int, today: time.struct_time) -> _Mention | None:
    """A date such as "May 3", "3rd of May 2025" or "in May". Without a year, it is the latest such date."""
    month = _MONTHS.get(words[at])
    if not month:
        return None
    first = last = at
    before = at - 2 if words[at - 1] == "of" else at - 1
    if day := _number(words[at + 1], 1, 31):
        last += 1
    elif day := _number(words[before], 1, 31):
        first = before
    if year := _number(words[last + 1], 1971, 2200):
        last += 1
    elif not day and words[at - 1] not in _LEADING:
        return None  # "may" and "march" are verbs too
    elif (month, day) > (today.tm_mon, today.tm_mday):
        year = today.tm_year - 1
    else:
        year = today.tm_year
    return _day_or_month(year, month, day, first, last)


def _relative(words: list[str], at: int, today: time.struct_time) -> _Mention | None:
    """A period such as "yesterday", "last Friday" or "two weeks ago"."""
    word, before = words[at], words[at - 1]
    midnight = _midnight(today.tm_year, today.tm_mon, today.tm_mday)
    if word.removesuffix("'s") == "today":
        return _Mention(midnight, midnight + DAY, at, at)
    if word.removesuffix("'s") == "yesterday":
        return _Mention(midnight - DAY, midnight, at, at)
    if word in _WEEKDAYS and before in ("last", "on", "this"):
        start = midnight - DAY * ((today.tm_wday - _WEEKDAYS.index(word)) % 7 or 7)
        return _Mention(start, start + DAY, at - 1, at)
    if word == "weekend" and before in ("last", "past"):
        start = midnight - DAY * (today.tm_wday + 2)
        return _Mention(start, start + 2 * DAY, at - 1, at)
    days = _UNITS.get(word.removesuffix("s"), 0)
    if days and words[at + 1] == "ago":
        first = at - 2 if before == "of" else at - 1
        if many := _NUMBERS.get(words[first]) or _number(words[first], 1, 999):
            middle = midnight + DAY / 2 - many * days * DAY
            margin = DAY * max(0.5, days / 2)
            return _Mention(middle - margin, middle + margin, first, at + 1)
    if word in _UNITS and before in ("last", "past", "this"):
        if before == "last":
            days *= 1.7  # "last week" may mean the week before this one
        return _Mention(midnight - DAY * days, midnight + DAY, at - 1, at)
    return None


def periods_in(question: str, now: float) -> tuple[list[tuple[float, float]], set[str]]:
    """Each (from, to) that the question names, and the words that name them."""
    words = ["", "", *bare_words(question[:2000]), "", ""]  # padded, so that every word has two neighbours each side
    today = time.localtime(now)
    periods = []
    used = set()
    for at in range(2, len(words) - 2):
        if found := _in_figures(words, at) or _by_month_name(words, at, today) or _relative(words, at, today):
            periods.append((found.start, found.end))
            used.update(words[found.first_word : found.last_word + 1])
    return periods, used


def nearness(first: float, last: float, periods: list[tuple[float, float]]) -> float:
    """1 for a conversation within one of the periods, fading over the days around: things are told afterwards too."""
    distance = min(max((first - end) / 4, start - last, 0.0) for start, end in periods)
    return float(0.5 ** min(50.0, distance / DAY))


def _calendar_period(words: list[str], now: float) -> tuple[float, float] | None:
    """This or the last week, month or year, as a calendar has it. A question means them more loosely."""
    if len(words) != 2 or words[0] not in ("this", "last"):
        return None
    today = time.localtime(now)
    back = 1 if words[0] == "last" else 0
    year, month, monday = today.tm_year, today.tm_mon, today.tm_mday - today.tm_wday - 7 * back
    periods = {
        "week": (_midnight(year, month, monday), _midnight(year, month, monday + 7)),
        "month": (_midnight(year, month - back, 1), _midnight(year, month - back + 1, 1)),
        "year": (_midnight(year - back, 1, 1), _midnight(year - back + 1, 1, 1)),
    }
    return periods.get(words[1])


def moment_named(given: str | None, now: float, end: bool = False) -> float:
    """The start or the end of an ISO date, or of words such as "yesterday" and "last week". 0 if nothing is given."""
    if not given:
        return 0.0
    words = bare_words(given)
    period = _calendar_period(words, now)
    for wording in (given, f"on {given}", f"in {given}") if any(map(str.isalpha, given)) else ():
        periods, used = periods_in(wording, now)
        if not period and len(periods) == 1 and used.issuperset(words):
            period = periods[0]
    if period:
        return period[1] - 0.001 if end else period[0]
    return parse_moment(given, end)
