"""The stretches of time that a question names: "in May 2025", "on 2026-03-02", "yesterday", "two weeks ago"."""

from __future__ import annotations

import time

from hippo.words.text import bare_words

DAY = 86_400.0
_MONTH_NAMES = "january february march april may june july august september october november december".split()
_MONTHS = {form: n for n, name in enumerate(_MONTH_NAMES, 1) for form in (name, name[:3])} | {"sept": 9}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_UNITS = {"day": 1.0, "week": 7.0, "month": 30.4, "year": 365.0}
_NUMBERS = {word: n for n, word in enumerate("one two three four five six seven eight nine ten".split(), 1)}
_NUMBERS |= {"a": 1, "couple": 2, "few": 3}
_LEADING = ("in", "during", "since", "of", "last", "early", "late", "mid", "from", "this", "around")


def _midnight(year: int, month: int, day: int) -> float:
    """Local time. A month or a day past its end runs on into the next."""
    return time.mktime((year, month, day, 0, 0, 0, 0, 0, -1))


def _number(word: str, lowest: int, highest: int) -> int:
    digits = word[:-2] if word.endswith(("st", "nd", "rd", "th")) else word
    return (
        int(digits)
        if digits.isascii() and digits.isdigit() and len(digits) < 5 and lowest <= int(digits) <= highest
        else 0
    )


def _calendar(words: list[str], at: int, today: time.struct_time) -> tuple[float, float, int, int] | None:
    """(from, to, first word, last word) of a date written around the word at `at`."""
    parts = words[at].split("-")
    if len(parts) in (2, 3) and (year := _number(parts[0], 1971, 2200)) and (month := _number(parts[1], 1, 12)):
        day, first, last = _number(parts[2], 1, 31) if len(parts) == 3 else 0, at, at
    elif month := _MONTHS.get(words[at], 0):
        before = at - 1 - (words[at - 1] == "of")
        day_after, day_before = _number(words[at + 1], 1, 31), _number(words[before], 1, 31)
        day, last = day_after or day_before, at + bool(day_after)
        year = _number(words[last + 1], 1971, 2200)
        first, last = before if day and not day_after else at, last + bool(year)
        if not (day or year or words[at - 1] in _LEADING):
            return None  # "may" and "march" are verbs too
        year = year or today.tm_year - ((month, day) > (today.tm_mon, today.tm_mday))
    else:
        return None
    if day:
        return _midnight(year, month, day), _midnight(year, month, day + 1), first, last
    return _midnight(year, month, 1), _midnight(year, month + 1, 1), first, last


def _relative(words: list[str], at: int, today: time.struct_time) -> tuple[float, float, int, int] | None:
    word, before = words[at], words[at - 1]
    start, unit = _midnight(*today[:3]), _UNITS.get(word.removesuffix("s"), 0)
    if word.removesuffix("'s") in ("today", "yesterday"):
        start -= DAY * word.startswith("yesterday")
        return start, start + DAY, at, at
    if word in _WEEKDAYS and before in ("last", "on", "this"):
        start -= DAY * ((today.tm_wday - _WEEKDAYS.index(word)) % 7 or 7)
        return start, start + DAY, at - 1, at
    if word == "weekend" and before in ("last", "past"):
        start -= DAY * (today.tm_wday + 2)
        return start, start + 2 * DAY, at - 1, at
    if unit and words[at + 1] == "ago":
        first = at - 1 - (before == "of")
        if many := _NUMBERS.get(words[first]) or _number(words[first], 1, 999):
            middle, vague = start + DAY / 2 - many * unit * DAY, DAY * max(0.5, unit / 2)
            return middle - vague, middle + vague, first, at + 1
    if unit and before in ("last", "past", "this") and word in _UNITS:
        return start - DAY * unit * (1.7 if before == "last" else 1), start + DAY, at - 1, at
    return None


def periods_in(question: str, now: float) -> tuple[list[tuple[float, float]], set[str]]:
    """Each (from, to) that the question names, and the words that name them."""
    words, today = ["", "", *bare_words(question[:2000]), "", ""], time.localtime(now)
    periods, used = [], set()
    for at in range(2, len(words) - 2):
        if found := _calendar(words, at, today) or _relative(words, at, today):
            periods.append(found[:2])
            used.update(words[found[2] : found[3] + 1])
    return periods, used


def nearness(first: float, last: float, periods: list[tuple[float, float]]) -> float:
    """1 for a conversation within one of the periods, fading over the days around: things are told afterwards too."""
    distance = min(max((first - end) / 4, start - last, 0.0) for start, end in periods)
    return float(0.5 ** min(50.0, distance / DAY))
