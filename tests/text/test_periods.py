import time

import pytest

from hippo.text import day_of
from hippo.text.periods import periods_in

NOW = time.mktime((2026, 3, 11, 15, 0, 0, 0, 0, -1))  # a Wednesday


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("what broke on 2026-02-03?", "2026-02-03", "2026-02-03"),
        ("the outage of 3 February, 2025", "2025-02-03", "2025-02-03"),
        ("on Feb 3rd", "2026-02-03", "2026-02-03"),
        ("the 3rd of February", "2026-02-03", "2026-02-03"),
        ("in December", "2025-12-01", "2025-12-31"),
        ("May 2024", "2024-05-01", "2024-05-31"),
        ("yesterday's deploy", "2026-03-10", "2026-03-10"),
        ("last Wednesday", "2026-03-04", "2026-03-04"),
        ("last weekend", "2026-03-07", "2026-03-08"),
        ("3 days ago", "2026-03-08", "2026-03-08"),
        ("a couple of weeks ago", "2026-02-22", "2026-02-28"),
    ],
)
def test_a_period_is_read(question, first, last):
    ((start, end),), _ = periods_in(question, NOW)
    assert (day_of(start + 7200), day_of(end - 7200)) == (first, last)


@pytest.mark.parametrize(
    "question", ["it may fail", "port 2024", "version 10-2", "long ago", "march on", "the last days"]
)
def test_other_words_are_not_dates(question):
    assert periods_in(question, NOW) == ([], set())
