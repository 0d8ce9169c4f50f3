"""Which of a user's sentences outlast the session."""

import pytest

from hippo.model.language.rules import rules_in


@pytest.mark.parametrize(
    "rule",
    [
        "Never run the migration on production.",
        "We decided to use SQLite, not Postgres.",
        "No, use pnpm instead of npm for installs.",
        "From now on, commit messages are written in the imperative.",
        "In this repo we use tabs for Makefile indentation.",
    ],
)
def test_a_rule_is_kept_whole(rule):
    assert rules_in(f"Thanks. {rule} Now run the checks.") == [rule]


@pytest.mark.parametrize(
    "chatter",
    [
        "never mind, run the tests again",
        "Ah I remember now, the branch was dirty.",
        "it always lists the wrong branch name",
        "Should we always run the linter first?",
        "Never do that again with those files.",
        "We use the old parser for now.",
        "don't commit anything yet",
        "Things I never want you to do:\n\nUse sudo in this repo for installs.",
        "Always use the staging bucket for uploads. Only for this migration though.",
        "Never seen the orders service crash before.",
        "From now on answer in French for the rest of the chat.",
        "Always squash feature commits. Except on release branches.",
        "```\nNever edit generated files by hand.\n```",
        "[hippo] Pinned: \nNever run the migration on production.",
    ],
)
def test_chatter_is_not(chatter):
    assert rules_in(chatter) == []
