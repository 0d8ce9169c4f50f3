"""A commit is kept for a cause or a constraint, with its hash and its date."""

import time

import pytest

from hippo.rules.commit_wording import lesson_of
from tests.support import timestamp

CAUSE = "The payment gateway does not deduplicate requests."


@pytest.mark.parametrize(
    ("subject", "reason"),
    [
        ("fix: disable the pay button after a click", CAUSE),
        ("Fix the profit margin", "Totals drifted because the ledger stores cents as floats."),
        ("Fix comments in uploads", "The bank's parser only accepts ASCII."),
        ("Open a connection for each batch", "The proxy drops idle sockets, so a pooled connection hangs."),
        ("fix(deps): hold the driver at 2.x", "Version 3 requires a newer libc than the base image has."),
        ("Switch from yarn to pnpm", "Yarn hoists packages across workspaces."),
    ],
)
def test_a_constraint_is_kept_whatever_it_is_about_and_the_changelog_around_it_is_not(subject, reason):
    assert lesson_of(subject, f"{reason}\n\nUpdate the helper and add two tests.") == f"{subject}. {reason}"


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Fix the totals row", "Previously the row was hidden on small screens. Now it is always shown."),
        ("fix: validate retried steps", "The poller was skipping validation. It now requires a result."),
        ("Fix the empty state", "Show a hint when the list does not have any rows."),
        ("refactor: replace the parser with our own", "Removes a dependency and adds a registry of commands."),
        ("Fix the filter", "Files were skipped because normalizePaths used the wrong base folder."),
        ("Fix the menu", "Move the links. Rename the page. It keeps its address, so old links work."),
        ("Add a cache", "Entries are keyed by user, so lookups are fast."),
        ("Fix the banner", 'Reword "the file does not exist" in the dialog.'),
    ],
)
def test_a_changelog_is_not_kept(subject, body):
    assert lesson_of(subject, body) == ""


@pytest.mark.parametrize(
    "later",
    ['Revert "fix: raise the pool size"', "undo that", "put back the old pool size", "set the pool size to 5 again"],
)
def test_what_a_squash_took_back_is_not_taught(later):
    first = "* fix: raise the pool size\n\nWorkers need to hold 50 connections."
    assert "50 connections" in lesson_of("Tune the importer (#7)", f"{first}\n\n* add a progress bar")
    assert lesson_of("Tune the importer (#7)", f"{first}\n\n* {later}") == ""


@pytest.mark.parametrize("bullet", ["-", "*"])
def test_a_plain_list_can_take_back_its_advice_too(bullet):
    body = f"{bullet} Workers need to hold 50 connections\n{bullet} Log each batch"
    assert "50 connections" in lesson_of("Fix the importer", body)
    assert lesson_of("Fix the importer", f"{body}\n{bullet} fix: undo the extra connections") == ""


def test_the_rest_of_a_squash_still_teaches():
    body = f"* fix: send a key with each charge\n\n{CAUSE}\n\n* raise the timeout\n\n* revert the timeout"
    assert lesson_of("Billing (#9)", body.replace("\n", "\r\n")) == f"fix: send a key with each charge. {CAUSE}"


def test_a_lesson_has_its_commits_hash_and_date_even_if_format_1_learned_it(box, monkeypatch):
    written = int(time.time()) - 40 * 86_400
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"@{written} +0000")
    box.commit(f"fix: send a key with each charge\n\n{CAUSE}")
    expected = (box.git("rev-parse", "HEAD").strip(), timestamp(written).replace(".000", ""))
    [lesson] = box.json("learn")["memories"]
    assert (lesson["origin"]["commit"], lesson["created"]) == expected

    box.sql("UPDATE memories SET origin = '', created = ?", time.time())
    box.run("learn")
    lesson = box.show(lesson["id"])
    assert (lesson["origin"]["commit"], lesson["created"]) == expected
