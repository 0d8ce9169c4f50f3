"""What a person tries first with facts, associations and recall."""

import json

import pytest

from tests.support import user


def answer(box, *question):
    return box.json("ask", *question)["answer"]


def test_a_secret_is_no_fact(box):
    assert "secret" in box.run("fact", "mailer", "password", "hunter2hunter2X9", check=False).stderr
    assert box.texts() == []


def test_a_value_that_differs_in_a_sign_is_new_and_the_old_one_keeps_its_date(box):
    box.run("fact", "lib", "pin", "^1.2.0", "--time", "2026-01-05")
    box.run("fact", "lib", "pin", "~1.2.0")
    assert answer(box, "lib", "pin") == "~1.2.0"
    box.run("fact", "api", "port", "9090", "--time", "2026-01-05")
    box.run("fact", "api", "port", "8080")
    assert answer(box, "api", "port", "9090") == "2026-01-05"


def test_ask_works_out_the_missing_role_and_follows_a_correction(box):
    name = box.json("fact", "dog", "bites", "man")["id"]
    assert answer(box, "who", "bites", "man") == answer(box, "--predicate", "bites", "--object", "man") == "dog"
    box.run("supersede", name, "dog bites postman")
    assert answer(box, "dog", "bites") == "postman"


def test_dream_bridges_the_ends_of_a_chain(box):
    first = box.remember("The invoice exporter writes parquet files to the warehouse bucket")
    box.remember("The warehouse bucket is encrypted with the finance KMS key")
    last = box.remember("The finance KMS key is rotated every January by the security team")
    said = box.run("dream").stdout
    assert first in said and last in said


@pytest.mark.parametrize("shape", ["{log}\n{request}\nThanks in advance!", "Hi Claude, quick one.\n{request}\n{log}"])
def test_a_request_is_found_beside_a_log_and_a_courtesy_and_is_answered_once(box, shape):
    lesson = "Refunds fail in the payments service when the ledger clock drifts"
    (box.home / "in.jsonl").write_text(json.dumps({"text": lesson}))
    for flags in ((), ("--global",)):
        box.run("import", box.home / "in.jsonl", *flags)
    log = "\n".join(f"10:{n:02}:07 INFO worker-{n} heartbeat ok, lag {n} ms" for n in range(60))
    assert box.prompt(shape.format(log=log, request="why do refunds fail in the payments service?")).count(lesson) == 1


def test_history_is_back_at_once_after_git_clean_and_a_lone_typo_is_found(box):
    box.append("s1", user("the invoice for the walrus is late"))
    box.run("sleep")
    box.git("clean", "-fdxq")
    assert len(box.json("recall", "invoce", "--history")["history"]) == 1


def test_slash_recall_takes_options(box):
    box.remember("The walrus is fed at noon")
    box.run("capture", box.append("s1", user("old walrus"), user("new walrus", time="2026-06-01T10:00:00Z")))
    arguments = "--history walrus --since 2026-05-01"
    told = box.fire("UserPromptExpansion", command_name="hippo:recall", command_args=arguments)
    assert "new walrus" in told and "old walrus" not in told and "noon" not in told


def test_show_promises_no_fading_where_there_is_none(box):
    def shown(*args):
        return box.run("show", box.remember(*args)).stdout

    assert "it halves in 30 days" in shown("Deploys go out on Tuesdays")
    assert "a pinned memory does not fade" in shown("Never deploy on a Friday", "--pin")
    assert "a global memory does not fade" in shown("Answer in British English", "--global")
