"""Terms, comparing and shortening."""

import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hippo.text import same_text, shorten, value_of
from hippo.text.terms import stem, terms


@pytest.mark.parametrize(
    ("query", "document"),
    [
        ("deploy", "Deploys"), ("parse header", "parseHTTPHeader"), ("get_user_id", "getUserId"), ("cafe", "CAFÉ"),
        ("数据库", "迁移数据库之前"), ("база", "База данных"), ("export.py", "src/export.py:12"), ("ｆｕｌｌ", "full"),
        ("strasse", "Straße"), ("url", "URLs"),
    ],
)  # fmt: skip
def test_a_query_finds_its_document(query, document):
    assert terms(query) and set(terms(query)) <= set(terms(document))


def test_the_stemmer_agrees_with_sqlites():
    words = (
        "caresses ponies agreed motoring hopping filing happy relational generalization adjustable controlling".split()
    )
    db = sqlite3.connect(":memory:")
    db.executescript(
        "CREATE VIRTUAL TABLE t USING fts5(x, tokenize=porter); CREATE VIRTUAL TABLE v USING fts5vocab(t, row)"
    )
    db.execute("INSERT INTO t VALUES (?)", (" ".join(words),))
    assert sorted(map(stem, words)) == [term for (term,) in db.execute("SELECT term FROM v")]
    db.close()


@given(st.text(st.characters()))
def test_a_term_is_safe_inside_an_fts_query(text):
    assert all(term and all(c.isalnum() or not c.isascii() for c in term) for term in terms(text))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("wait 1.5 s", "wait 15 s"),
        ("use C++", "use C#"),
        ("x > 5", "x < 5"),
        ("set it to -1", "set it to 1"),
        ("a != b", "a = b"),
    ],
)
def test_signs_that_carry_meaning_keep_values_apart(one, other):
    assert value_of(one) != value_of(other)


def test_a_flags_case_keeps_texts_apart():
    assert same_text("Use `grep -f`.", "use grep  -f") and not same_text("use grep -f", "use grep -F")


def test_shortening_ends_with_a_sentence_and_marks_the_gap():
    text = "One two three four five. " * 20
    assert shorten(text, 12) == "One two three four five. " * 3 + "…"
    assert shorten("short enough", 12) == "short enough"
