import pytest

from hippo.journal.questions import work_question
from tests.journal.work import days_ago, exporter, finish, put, todos
from tests.support import assistant, bash, edit, user


def entries(box, *flags):
    return box.json("journal", *flags)["sessions"]


def open_texts(box):
    return [item["text"] for entry in entries(box, "--open") for item in entry["open"]]


def test_an_entry_tells_of_the_work_and_outlives_its_transcript(box):
    finish(box, "s1", exporter(box))
    box.transcript("s1").unlink()
    [entry] = entries(box)
    assert entry["goal"].startswith("Move the invoice exporter") and "zstd" in entry["outcome"]
    assert (entry["session"], entry["agent"], entry["branch"]) == ("s1", "claude", "parquet")
    assert entry["commits"] == [{"hash": "4be91c7", "subject": "Write Parquet"}]
    assert entry["pull_requests"] == ["https://github.com/example/shop/pull/96"]
    assert entry["files"] == ["src/export.py"]
    assert entry["open"] == [{"kind": "task", "text": "Backfill the March invoices"}]
    assert "To do: Backfill the March invoices" in box.run("journal").stdout
    assert "Goal: Move the invoice exporter" in box.json("derive", "--session", "s1")["journal"][0]


def test_the_journal_is_made_again_from_the_archive(box):
    finish(box, "s1", exporter(box))
    before = entries(box)
    box.transcript("s1").unlink()
    for path in box.private.glob("sessions.db*"):
        path.unlink()
    box.run("sleep")
    assert entries(box) == before


@pytest.mark.parametrize(
    ("request_", "goal"),
    [
        ("take a look at review.md", "Close the socket when a download is cancelled"),
        ("@notes/plan-retry-budget.md", "@notes/plan-retry-budget.md"),
    ],
)
def test_the_goal_is_what_the_session_shows(box, request_, goal):
    steps = todos(("Close the socket when a download is cancelled", "completed"))
    finish(box, "s1", user(request_), steps, edit(f"{box.project}/a.py"), user("great, now delete the plan document"))
    assert entries(box)[0]["goal"] == goal


def test_only_what_has_a_trace_is_open(box):
    finish(
        box,
        "s1",
        user("Speed up the thumbnail cache. We'll handle the eviction metrics later."),
        user("In another session I changed the release script"),
        edit(f"{box.project}/cache.py"),
        bash("pytest", "FAILED tests/test_cache.py::test_size - assert 1 == 2\n1 failed", failed=True),
        assistant("The cache now keeps decoded images. Should the limit be 200 MB or 1 GB?"),
    )
    assert [item["kind"] for item in entries(box)[0]["open"]] == ["check"]


def test_an_item_closes_when_git_shows_it_done(box):
    finish(box, "s1", exporter(box))
    for subject in ("Backfill the April invoices", "WIP: backfill the March invoices"):
        box.commit(subject)
        assert open_texts(box) == ["Backfill the March invoices"]
    box.commit("Backfill March invoices")
    assert open_texts(box) == []
    assert entries(box)[0]["closed"][0]["by"].startswith("commit ")


def test_an_item_closes_when_a_later_session_does_it(box):
    failing = bash("pytest tests/test_cart.py", "1 failed", failed=True, time=days_ago(3))
    finish(box, "s1", user("Round the cart total per currency", time=days_ago(3)), failing)
    finish(box, "s2", exporter(box, days=2))
    assert len(open_texts(box)) == 2
    now = {"time": days_ago(1)}
    done = todos(("Backfill the March invoices", "completed"), **now)
    finish(box, "s3", user("Finish the loose ends please", **now), done, bash("pytest", "9 passed in 1s", **now))
    assert open_texts(box) == []


def test_filters(box):
    finish(box, "old", exporter(box, days=40))
    finish(box, "new", user("Wrap the footer links", time=days_ago(1)), edit(f"{box.project}/a.css", time=days_ago(1)))

    def names(*flags):
        return [entry["session"] for entry in entries(box, *flags)]

    assert names() == ["new", "old"]
    assert names("--since", "last week") == names("--since", days_ago(3)[:10]) == names("--limit", 1) == ["new"]
    assert names("--branch", "parquet") == names("--file", "src") == names("--file", "export.py") == ["old"]
    assert names("--until", days_ago(3)[:10]) == ["old"]
    assert "is not a date" in box.run("journal", "--since", "2026-13-45", check=False).stderr
    assert "outside this project" in box.run("journal", "--file", "/etc/passwd", check=False).stderr


def test_questions_about_the_work_are_answered_from_the_journal(box):
    finish(box, "old", exporter(box, days=40))
    finish(box, "new", user("Wrap the footer links", time=days_ago(3)), edit(f"{box.project}/a.css", time=days_ago(3)))
    week = box.run("recall", "what did I do last week").stdout
    assert "footer" in week and "exporter" not in week
    assert "Backfill the March" in box.run("recall", "what is unfinished?").stdout
    assert "pull/96" in box.run("recall", "which PRs did I open").stdout
    assert "src/export.py" in box.run("recall", "which files did we change for the Parquet exporter").stdout
    assert "footer" in box.tool("journal", since="last week")
    asked = {"command_name": "hippo:journal", "command_args": "--open"}
    assert "Backfill the March" in box.fire("UserPromptExpansion", **asked)


@pytest.mark.parametrize("query", ["retry queue", "why is the exporter slow today", "open the socket"])
def test_other_questions_are_not_for_the_journal(query):
    assert work_question(query, 1.8e9) is None


def test_a_forgotten_session_has_no_entry(box):
    put(box, "src/export.py")
    finish(box, "s1", exporter(box))
    box.run("forget", "--session", "s1")
    box.run("sleep")
    assert entries(box) == []


def after_reply(box, reply, request="Add retries to the webhook sender", stop_reason=None):
    closing = assistant(reply)
    closing["message"]["stop_reason"] = stop_reason
    finish(box, "s1", user(request), edit(f"{box.project}/sender.py"), closing)
    return entries(box)[0]


@pytest.mark.parametrize(
    ("reply", "stop_reason"),
    [
        ("The sender retries three times. Let me know if you want jitter too.", None),
        ("Added the retries. Now the sender tries three times before it gives up.", "end_turn"),
    ],
)
def test_a_short_closing_reply_is_the_outcome(box, reply, stop_reason):
    entry = after_reply(box, reply, stop_reason=stop_reason)
    assert "three times" in entry["outcome"] and entry["open"] == []


@pytest.mark.parametrize("request_", ["Add a Save for later button", "Show deliveries for tomorrow in the dashboard"])
def test_a_time_in_a_request_puts_nothing_off(box, request_):
    assert after_reply(box, "It is on the page, with a test.", request_)["open"] == []


@pytest.mark.parametrize(
    ("failed", "passed", "closes"),
    [
        ("pytest tests/test_cart.py::test_total", "pytest tests/test_cart.py", True),
        ("pytest tests/test_cart.py", "python -m pytest tests/", True),
        ("go test ./cart", "go test ./...", True),
        ("cd api && pytest", "cd web && pytest", False),
        ("pytest tests/test_cart.py", "pytest --ignore=tests/test_cart.py", False),
        ("pytest tests/test_cart.py", "pytest tests/test_tax.py", False),
        ("pytest", "pytest tests/test_tax.py", False),
        ("npm run test:e2e", "npm run test", False),
    ],
)
def test_a_later_run_closes_a_check_only_if_it_covers_it(box, failed, passed, closes):
    first, second = {"time": days_ago(2)}, {"time": days_ago(1)}
    finish(box, "s1", user("Mend the cart totals", **first), bash(failed, "1 failed, 8 passed", True, **first))
    finish(box, "s2", user("Round the tax properly", **second), bash(passed, "9 passed", **second))
    assert any(failed in text for text in open_texts(box)) != closes


@pytest.mark.parametrize(("flag", "made"), [("", ["b861510", "bfb0f68"]), ("--amend", [])])
def test_commits_whose_announcement_was_cut_off_are_known_from_the_log_after_them(box, flag, made):
    commits = [f"git commit {flag} -m '{subject}\n\nWhy.' | tail -1" for subject in ("Reap shells", "Require zsh")]
    logged = " 1 file changed\n 1 file changed\nbfb0f688 Require zsh\nb861510c Reap shells"
    failed = bash("pytest", "FAILED test_a.py::test_a - assert 1 == 2\n1 failed", failed=True, time=days_ago(2))
    committed = bash(" && ".join([*commits, "git log --oneline -2"]), logged, time=days_ago(1))
    finish(box, "s1", user("Harden the shell harness"), failed, committed, assistant("It is hardened."))
    assert [commit["hash"] for commit in entries(box)[0]["commits"]] == made
    assert bool(open_texts(box)) != bool(made)
