import pytest

from tests.journal.work import finish, put
from tests.support import assistant, bash, call, compaction, edit, fake_token, user

ERROR = "error: fetch: read sideband: unknown channel NAK"
CAUSE = "The unknown channel NAK error comes from a second NAK that the server sends; it has to be drained first."


def test_commit_messages_are_searched_masked(box):
    put(box, "src/http.py")
    box.commit(f"Turn off HTTP keep-alives\n\nThe CDN closes idle sockets without a word. Tried with {fake_token()}")
    box.run("sleep")
    told = box.run("recall", "why did we disable HTTP keep-alives").stdout
    assert "From commit messages" in told and "idle sockets" in told
    assert fake_token().encode() not in (box.private / "history.db").read_bytes()
    box.git("commit", "--amend", "-qm", "Pool connections")
    box.run("sleep")
    assert box.json("recall", "HTTP keep-alives")["commits"] == []


def test_a_hit_on_a_question_brings_its_answer(box):
    reply = assistant("Because the broker redelivers after thirty seconds, and a slow job would run twice.")
    finish(box, "s1", user("Why does the invoice worker take a lease?"), assistant("Let me look."), reply)
    assert "run twice" in box.run("recall", "invoice worker lease").stdout


def test_an_excerpt_is_not_cut_before_the_reason(box):
    filler = "The build was also tidied a little in several places. " * 12
    detail = "It now opens one connection for each request and closes it at once, on every platform we ship. " * 4
    finish(box, "s1", assistant(f"{filler}I removed the socket pool. {detail}That is because the CDN drops idle ones."))
    assert "CDN drops idle" in box.run("recall", "why was the socket pool removed").stdout


def test_searches_and_reads_do_not_crowd_out_prose(box):
    looks = [bash(f"grep -rn backoff src/{n}", "") for n in range(12)]
    looks += [call("Read", {"file_path": f"{box.project}/{n}/backoff.py"}) for n in range(12)]
    prose = "After much reading of the service's documents and its many limits, the backoff doubles up to a minute."
    finish(box, "s1", looks[0], *looks[1:], assistant(prose))
    assert prose in [hit["text"] for hit in box.json("recall", "backoff", "--limit", 3)["history"]]


def test_recall_says_when_the_first_indexing_is_not_done(box):
    box.append("earlier", user("The zebra contract is ending"))
    box.fire("SessionStart", "new", source="startup")
    told = box.run("recall", "zebra").stdout
    assert "being indexed" in told and "Nothing" not in told
    told = box.fire("UserPromptExpansion", "new", command_name="hippo:recall", command_args="zebra")
    assert "being indexed" in told and "Nothing" not in told
    box.run("sleep")
    assert box.run("recall", "giraffe").stdout == "Nothing matches that.\n"


def mended(box, command, error, said, passes=True):
    work = [bash(command, error, failed=True), assistant(said), edit(f"{box.project}/src/fetch.go")]
    finish(
        box,
        "earlier",
        user("Find out why the job breaks"),
        *work,
        bash(command, "done" if passes else error, not passes),
    )


def test_a_rare_error_gets_its_explanation_once(box):
    mended(box, "./sync mirror", ERROR, CAUSE)
    told = box.fail("./sync mirror --all", f"Exit code 1\n{ERROR}")
    assert "drained" in told and "src/fetch.go" in told and "earlier" in told
    assert box.fail("./sync mirror --all", f"Exit code 1\n{ERROR}") == ""


@pytest.mark.parametrize(
    ("command", "error", "said", "passes"),
    [
        ("./sync mirror", ERROR, CAUSE, False),
        ("./sync mirror", ERROR, "I changed how the pack is read, because it looked wrong to me.", True),
        (
            "pytest",
            "FAILED tests/test_cart.py::test_total - AssertionError: assert 1 == 2",
            "The AssertionError in test_total comes from rounding each line before the sum is taken.",
            True,
        ),
        (
            "go build ./...",
            "./main.go:12:2: undefined: parseFlags",
            "parseFlags is undefined because the file that holds it was moved to another package.",
            True,
        ),
    ],
)
def test_an_unmended_unexplained_or_ordinary_failure_gets_nothing(box, command, error, said, passes):
    mended(box, command, error, said, passes)
    assert box.fail(command, f"Exit code 1\n{error}") == ""


@pytest.mark.parametrize("days", [(2,), (1, 2)])
def test_the_journal_gives_a_report_with_the_request_that_it_answers(box, days):
    records = [{"type": "ai-title", "aiTitle": "Shop work"}]
    for day in days:
        at = {"time": f"2026-03-0{day}T12:00:00.000Z"}
        records += [user("Rename the Open button to Add", **at), *edit("a.js", **at), assistant("It is renamed.", **at)]
    records += [user("Migrate the billing table to cents", **at), *edit("b.sql", **at)]
    finish(box, "s1", records, assistant("Billing is migrated to cents.", **at))
    lines = [line.strip() for line in box.run("journal").stdout.splitlines()]
    assert lines[lines.index("Billing is migrated to cents.") - 1] == "Asked: Migrate the billing table to cents"


@pytest.mark.parametrize("asked", ["2026-03-01T12:30:00.000Z", "2026-03-02T12:00:00.000Z"])
def test_a_report_whose_request_was_compacted_away_is_not_given_a_later_one(box, asked):
    first = "2026-03-01T12:00:00.000Z"
    opening = [*compaction(), *edit("a.css"), assistant("The tabs are aligned.")]
    later = [user("Rename the Open button to Add", time=asked), *edit("a.js"), assistant("It is renamed.")]
    finish(box, "s1", [record | {"timestamp": first} for record in opening], later)
    told = box.run("journal", "--until", "2026-03-01").stdout
    assert "The tabs are aligned." in told and "Rename" not in told
