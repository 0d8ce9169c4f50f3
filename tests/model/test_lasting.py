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


@pytest.mark.parametrize(
    "message",
    [
        "The export is broken. Always returns an empty list for new customers.",
        "We never receive the webhook from the bank on staging.",
        "We no longer get emails from the staging server.",
        "Write a system prompt for our support bot. Always answer in formal German.",
        "Here's the ticket\n\nAlways show the login modal when the token expires.",
    ],
)
def test_a_bug_report_or_a_text_to_be_written_states_no_rule(message):
    assert rules_in(message) == []


@pytest.mark.parametrize("rule", ["Always pass the tenant id explicitly.", "We never deploy the shop on Fridays."])
def test_a_rule_after_a_task_is_kept(rule):
    assert rules_in(f"Write the release notes. {rule}") == [rule]
