"""Every store that a release has written opens whole."""

import shutil
import subprocess

import pytest

from hippo import store as database
from hippo.store import migrating, schema
from tests.support import ROOT, Box

LIVE = {
    "Never push to main",
    "Answer in British English",
    "The gateway timeout is 60 seconds",
    "staging runs on Postgres 16",
}


CHECKED_RULE = "Install with uv, never pip"  # since format 3
LESSON = '`gh pr diff --stat` fails with "unknown flag: --stat". Use `--name-only` in place of `--stat`'


def is_whole(texts):
    """Each format has the lesson in the words of its own release."""
    others = set(texts) - LIVE - {CHECKED_RULE}
    return set(texts) >= LIVE and [text[: len(LESSON)] for text in others] == [LESSON]


def unpack(home, number, monkeypatch):
    subprocess.run(["tar", "xzf", ROOT / f"tests/fixtures/format-{number}.tar.gz"], cwd=home.parent, check=True)
    monkeypatch.setenv("HIPPO_HOME", str(home / ".hippo"))
    return Box(home.parent / "shop", home)


@pytest.fixture(params=[1, 2, 3])
def old(request, home, monkeypatch):
    return unpack(home, request.param, monkeypatch)


def test_all_of_it_is_there(old):
    assert is_whole(old.texts()) and len(set(old.texts("--status", "all")) - {CHECKED_RULE}) == 8
    assert "it hides a race" in old.run("remember", "add sleep(5) to flaky tests", check=False).stderr
    assert old.json("ask", "staging", "runs on")["answer"] == "Postgres 16"
    assert "--name-only" in old.fail("gh pr diff 7 --stat", "Exit code 1\nunknown flag: --stat", "s2")
    restored = old.compact("s1")
    assert all(text in restored for text in ("Parquet", "Backfill March", "Schema agreed", "src/export.py"))
    assert old.json("recall", "zstd", "--history")["history"][0]["session"] == "s1"
    old.run("sleep")
    old.run("verify")
    old.run("doctor")


def test_a_rule_keeps_its_check_its_words_and_its_refusals(home, monkeypatch):
    old = unpack(home, 3, monkeypatch)
    assert "refused 1" in old.run("rules").stdout.lower()
    reason = old.refusal("pip install polars", "s2")
    assert CHECKED_RULE in reason and "we moved to uv for everything" in reason


def test_the_mirrors_alone_are_enough(old):
    shutil.rmtree(old.home / ".hippo/data")
    (old.store / "hippo.db").unlink()
    assert is_whole(old.texts())


def test_the_backup_and_the_archive_alone_are_enough(old):
    old.run("sleep")  # it has moved, and that is noted while the store is still there
    shutil.rmtree(old.store)
    old.run("index")
    assert is_whole(old.texts()) and old.json("recall", "zstd", "--history")["history"]


def test_a_migration_is_applied_whole_or_not_at_all(old, monkeypatch):
    step = ("CREATE TABLE later(x)", "INSERT INTO later SELECT id FROM memories")
    monkeypatch.setattr(database, "FORMAT", len(schema.MIGRATIONS) + 1)
    monkeypatch.setattr(migrating, "MIGRATIONS", (*schema.MIGRATIONS, (*step, "not SQL")))
    assert old.run("list", check=False).returncode == 1
    monkeypatch.setattr(migrating, "MIGRATIONS", (*schema.MIGRATIONS, step))
    assert is_whole(old.texts())
    store = database.Store(str(old.store))
    assert store.meta["format"] == len(schema.MIGRATIONS) + 1
    assert store.value("SELECT count(*) FROM later WHERE x IN (SELECT id FROM memories)") >= 7
    store.close()
