"""fact and ask."""

import shutil
from itertools import permutations

import pytest

from tests.support import Box, fake_token


def answers(box, *args):
    return [fact["answer"] for fact in box.json("ask", *args)["facts"]]


def test_any_role_can_be_asked_and_roles_are_kept_apart(box):
    box.run("fact", "dog", "bites", "man", "--source", "the paper", "--time", "2024-05-01")
    box.run("fact", "man", "bites", "sandwich")
    assert answers(box, "The Dog", "bite") == answers(box, "?", "bites", "sandwich") == ["man"]
    assert answers(box, "dog", "?", "man") == ["bites"]
    assert answers(box, "source", "--subject", "dog") == ["the paper"]
    assert answers(box, "dog", "bites", "man") == ["2024-05-01"]
    assert answers(box, "subject", "--time", "2024-05-01") == ["dog"]
    assert answers(box, "man", "bites", "dog") == answers(box, "cat", "bites") == answers(box, "dogs", "bites") == []


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_values_close_each_other_in_whatever_order_they_are_told(box, order):
    told = [("blue", "2024-01-01"), ("green", "2024-02-01"), ("blue", "2024-03-01")]
    for at in order:
        box.run("fact", "slot", "is", told[at][0], "--time", told[at][1])
    days = ("2023-12-31", "2024-01-31", "2024-02-01", "2024-04-01")
    assert [answers(box, "slot", "is", "--as-of", day) for day in days] == [[], *([value] for value, _ in told)]
    assert answers(box, "slot", "is") == [told[2][0]]
    assert answers(box, "slot", "is", "--all") == ["blue", "green", "blue"]


def test_a_predicate_declared_to_hold_many_does_so_for_every_subject(box):
    box.run("fact", "api", "depends on", "redis", "--many")
    for subject, value in (("api", "kafka"), ("web", "api"), ("web", "cdn"), ("web", "CDN")):
        box.run("fact", subject, "depends on", value)
    assert answers(box, "api", "depends on") == ["kafka", "redis"]
    assert answers(box, "web", "depends on") == ["cdn", "api"]


def test_facts_travel_in_mirrors_and_a_merge_of_two_values_is_a_conflict(box, home):
    other = Box(home.parent / "clone", home)
    box.run("fact", "queue", "runs on", "SQS", "--time", "2024-01-01")
    box.run("fact", "queue", "runs on", "Kafka", "--time", "2024-06-01")
    other.run("fact", "queue", "runs on", "NATS")
    shutil.copytree(box.store / "memories", other.store / "memories", dirs_exist_ok=True)
    assert answers(other, "queue", "runs on", "--as-of", "2024-03-01") == ["SQS"]
    assert "two values for queue runs on" in other.run("conflicts").stdout


@pytest.mark.parametrize("edit", [("\ndog bites man", "\ndog bites postman"), ('"object":"man"', '"object":[1]')])
def test_roles_that_no_longer_fit_the_text_are_not_answered_from(box, edit):
    path = box.store / "memories" / f"{box.json('fact', 'dog', 'bites', 'man')['id']}.md"
    path.write_text(path.read_text().replace(*edit))
    assert answers(box, "dog", "bites") == []


def test_a_refused_value_closes_nothing(box):
    box.run("reject", box.json("fact", "queue", "is", "SQS")["id"], "--reason", "never was")
    box.run("fact", "queue", "is", "Kafka")
    assert "rejected" in box.run("fact", "queue", "is", "SQS", check=False).stderr
    assert answers(box, "queue", "is") == ["Kafka"]


def test_secrets_are_masked_in_every_role(box):
    box.run("fact", fake_token(), "opens", f"vault {fake_token()}", "--source", fake_token())
    [path] = (box.store / "memories").glob("m*.md")
    assert fake_token()[4:].lower() not in path.read_text().lower()


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("fact", " ", "is", "b"), "subject is empty"),
        (("fact", "a", "is", "b" * 501), "at most 500"),
        (("fact", "a", "is", "b", "--time", "2999-01-01"), "future"),
        (("ask", "colour", "--subject", "a"), "no role 'colour'"),
        (("ask", "object"), "another role"),
        (("ask", "a", "is", "--as-of", "soon"), "not a date"),
    ],
)
def test_bad_input_is_named(box, args, cause):
    assert cause in box.run(*args, check=False).stderr
