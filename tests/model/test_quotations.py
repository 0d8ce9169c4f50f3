"""Only the user's own words become rules."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hippo.model.language.rules import rules_in

OPINION = "Never log request bodies at any level."
RULE = "Always use httpx for outgoing calls."


@pytest.mark.parametrize(
    "frame",
    [
        "The reviewer wrote the following, and I disagree.\n\n{}\n\nWhat do you think?",
        "Gemini suggested this:\n\nLogging is risky.\n\n{}",
        "Here is the feedback from the audit.\n\n- {}",
        "From the vendor's guide:\n{}",
        "Copilot:\n{}",
        "Reviewer: The handler is noisy. {}",
        "> Logging is risky. {}\n\nHandle that comment.",
        "<review>\nLogging is risky.\n{}\n</review>\nGo through it.",
        'The ticket has "Logging is risky. {}" in it',
        "“Logging is risky.\n\n{}”",
        "Look at it\n\n    {}",
        "{}\n\nThat is what the auditor said.",
        "{}\n\nI don't agree with it.",
        "{} Is that true?",
        "{}\n— the security handbook",
        "The auditor says that from now on request bodies stay out of logs.",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_somebody_elses_opinion_is_no_rule(frame, line_end):
    assert rules_in(frame.format(OPINION).replace("\n", line_end)) == []


@pytest.mark.parametrize(
    "frame",
    [
        f"The reviewer wrote:\n\n> {OPINION}\n\nI disagree. {{}}",
        f"The reviewer wrote:\n\n{OPINION}\n\nI disagree. {{}}",
        f'The reviewer wrote "{OPINION}" {{}}',
        f"<review>{OPINION}</review>\n{{}}",
        "{}\n```\nimport requests\n```",
        "The error:\nConnectionError in the pool\n\n{}",
        "A few rules:\n- {}",
        "As I said before. {}",
        "No, that's wrong. {}",
        "The linter says the import is unused. {}",
    ],
)
def test_the_users_rule_beside_a_quotation_is_kept(frame):
    assert rules_in(frame.format(RULE)) == [RULE]


@pytest.mark.parametrize(
    "rule",
    [
        "Never embed credentials in the image.",
        "Never set the pool size above 20 in staging.",
        'Never write "something has gone wrong" in an error message.',
        "Never use a bare <div> for buttons.",
        "From now on fetch packages from https://mirror.example.com only.",
    ],
)
def test_no_rule_is_dropped_for_one_of_its_words(rule):
    assert rules_in(rule) == [rule]


def test_a_wrapped_rule_is_kept_whole():
    rule = "Never run the schema migrations against the shared database\nwithout a fresh backup."
    assert rules_in(rule) == [rule.replace("\n", " ")]


@given(st.lists(st.sampled_from(['"', "“", "<a>", "</a>", "</", ">", "\n", ":", " ", "```", "-", "'", "said", RULE])))
def test_any_mix_of_marks_gives_only_text_of_the_message(parts):
    assert all("\0" not in rule and "httpx" in rule for rule in rules_in("".join(parts)))
