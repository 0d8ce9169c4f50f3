"""Lessons from commits."""

import time

import pytest

from hippo.rules.commit_wording import lesson_of

FIX = "fix(mail): retry on 429\n\nThe provider rejects bursts, which\ncaused lost receipts.\n\nSigned-off-by: a <a@b.c>"
LESSON = "fix(mail): retry on 429. The provider rejects bursts, which caused lost receipts."


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (FIX + "\nFixes #12", LESSON),
        ("Fix a hang caused by an unclosed pool (#31)", "Fix a hang caused by an unclosed pool."),
        ("Migrate from Jest to Vitest", "Migrate from Jest to Vitest."),
        ('Revert "Cache prices"\n\nThis reverts commit abc1234.\n\nCustomers saw stale prices.',
         'Revert "Cache prices". Customers saw stale prices.'),
        ('Revert "Cache prices"\n\nThis reverts commit abc1234.', ""),
        ("Fix typo in the parser\n\nIt was wrong because of a slip.", ""),
        ("fix(deps): bump requests\n\nThe old one was broken because of a bug.", ""),
        ("fix tests", ""),
        ("Fix the header\n\nAdd padding and update the snapshot.", ""),
        ("Add exports\n\nUsers could not get their data out.", ""),
    ],
)  # fmt: skip
def test_only_a_fix_revert_or_migration_that_teaches_is_kept(message, expected):
    assert lesson_of(*message.partition("\n")[::2]) == expected


def learn(box, *flags):
    return box.json("learn", *flags)["memories"]


def test_a_commit_is_learned_once_and_a_purged_lesson_stays_away(box):
    assert learn(box) == []
    box.commit(FIX)
    assert len(learn(box, "--dry-run")) == 1 and box.texts() == []
    [memory] = learn(box)
    assert (memory["text"], memory["source"], memory["kind"], memory["shared"]) == (LESSON, "git", "lesson", False)
    box.run("forget", memory["id"], "--purge")
    assert learn(box) == []


def test_days_bounds_how_far_back_it_looks(box, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"@{int(time.time()) - 20 * 86_400} +0000")
    box.commit(FIX)
    assert (len(learn(box)), len(learn(box, "--days", 30))) == (0, 1)


@pytest.mark.parametrize("learned_first", [True, False])
def test_a_fix_that_was_reverted_is_no_lesson(box, learned_first):
    box.commit(FIX)
    if learned_first:
        learn(box)
    name = box.git("rev-parse", "HEAD").strip()
    box.commit(f'Revert "retry on 429"\n\nThis reverts commit {name}.\n\nRetries sent each receipt twice.')
    learn(box)
    assert box.texts() == ['Revert "retry on 429". Retries sent each receipt twice.']


def test_a_private_passage_of_a_commit_teaches_nothing(box):
    box.commit("fix: a thing\n\n<private>\n\nIt broke because zebracorp must never see it.\n\n</private>")
    box.run("sleep")
    assert box.texts() == []
