"""What hippo says of past work is so: whose it was, on which day, what is open, and in the words that were typed."""

import json
import time

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from hippo.text.markdown import without_bold
from tests.support import assistant, bash, call, edit, user


def finish(box, session, *records):
    box.fire("SessionStart", session, source="startup")
    box.append(session, *records)
    box.fire("SessionEnd", session, reason="other")
    box.run("sleep")


def opening(box, text, session="new", source="startup"):
    return box.fire("SessionStart", session, source=source) + box.prompt(text, session)


def still_open(box):
    return [item["text"] for entry in box.json("journal", "--open")["sessions"] for item in entry["open"]]


def at(hour, day=2):
    return {"time": f"2026-03-{day:02}T{hour:02}:00:00.000Z"}


@pytest.mark.parametrize(
    "mark", [{"entrypoint": "sdk-cli"}, {"teamName": "launch"}, {"turnOrigin": "scheduled", "isMeta": True}]
)
def test_a_scripts_session_is_searchable_folded_and_never_resumed(box, mark):
    finish(box, "mine", user("Move the invoice exporter to Parquet"), edit("export.py"))
    finish(box, "nightly", user("Add the merged work to the changelog", **mark, **at(12)), edit("LOG.md", **at(12)))
    assert "changelog" not in opening(box, "continue") + box.run("journal").stdout
    assert "1 session of scripts" in box.run("journal").stdout
    assert ", script] Add the merged" in box.slash("recall", "merged changelog", "other")


def test_continue_after_clear_gives_a_session_that_only_talked(box, monkeypatch):
    monkeypatch.setenv("CLAUDE_PID", "4242")
    finish(box, "older", user("Move the invoice exporter to Parquet"), edit("export.py"))
    finish(box, "talk", user("Plan how to split the orders table"), assistant("Partition it by month, then swap."))
    assert "orders table" in opening(box, "continue", source="clear")


def test_a_task_list_shows_what_teammates_have_finished(box):
    made = [call("TaskCreate", {"subject": name}, f"Task #{n} created") for n, name in ((1, "Schema"), (2, "Emails"))]
    finish(box, "s1", user("Launch coupons"), *made, call("TaskList", {}, "#1 [completed] Schema\n#2 [pending] Emails"))
    assert still_open(box) == ["Emails"]


def test_a_check_is_failing_until_any_session_passes_it_later(box):
    finish(box, "s1", user("Round the totals", **at(9)), bash("npm test", "1 failed, 2 passed", failed=True, **at(10)))
    finish(box, "early", user("Mend the taxes", **at(7)), bash("npm run test", "3 passed", **at(8)))
    assert len(still_open(box)) == 1
    runs = [bash("npm run test", "3 passed", **at(11)), bash("pytest", "3 passed", **at(12))]
    finish(box, "overlapping", user("Mend the fees", **at(6)), *runs)
    assert still_open(box) == []


def test_unpushed_and_unmerged_work_is_as_git_shows_it(box, tmp_path):
    box.commit()
    box.git("init", "-q", "--bare", tmp_path / "remote.git")
    box.git("remote", "add", "origin", tmp_path / "remote.git")
    box.git("push", "-q", "origin", "main")
    box.git("switch", "-qc", "bytes")
    made = bash("git commit -m 'Add bytes'", box.git("commit", "--allow-empty", "-m", "Add bytes"), gitBranch="bytes")
    finish(box, "s1", user("Add a bytes builtin"), made, assistant("It is in.", gitBranch="bytes"))
    assert "Not pushed: 1 commit on bytes" in box.run("journal").stdout
    box.git("push", "-q", "origin", "bytes")
    assert "Not merged: 1 commit on bytes" in box.run("journal").stdout
    box.git("branch", "-f", "main", "bytes")
    assert still_open(box) == []


def test_the_hand_over_drops_what_was_undone_and_quotes_an_errors_message(box):
    trace = "lib/client.js:5\n  Error.captureStackTrace(err);\n  ^\n\nerror: no relation\n  at lib/client.js:5:1"
    box.append(
        "s1",
        user("Mend the slugs"),
        bash("git commit -m A", "[main 8704e3a] A"),
        bash("git reset --soft HEAD~1 && git commit -m B", "[main 7fc8681] B"),
        bash("gh pr reviews 4", 'unknown command "reviews" for "gh pr"', failed=True),
        bash("gh api repos/o/r/pulls/4/reviews", "[]"),
        bash("node seed.js", trace, failed=True),
    )
    told = box.compact()
    assert "7fc8681" in told and "`node seed.js`: error: no relation" in told
    assert "8704e3a" not in told and "gh pr reviews" not in told


def test_a_report_comes_with_its_request(box):
    first = [user("Group the timeline by month"), edit("a.tsx"), assistant("The timeline is grouped by month.")]
    second = [user("Mend the archive dates"), edit("b.tsx"), assistant("Dates are parsed without their offset.")]
    finish(box, "s1", *first, *second)
    assert 'Asked "Mend the archive dates", the agent reported: Dates' in opening(box, "continue")


def test_the_journal_has_the_hosts_title_and_each_day(box):
    days = [
        [user(f"Port the {part} queue", **at(12, day)), *edit(f"{part}.py", **at(12, day))]
        for day, part in ((2, "mail"), (5, "print"))
    ]
    finish(box, "s1", *days, {"type": "custom-title", "customTitle": "Queues"}, {"type": "ai-title", "aiTitle": "No"})
    pages = [box.run("journal", "--since", f"2026-03-0{n}", "--until", f"2026-03-0{n}").stdout for n in (2, 3, 5)]
    assert "] Queues" in pages[0] and "mail.py" in pages[0] and "print" not in pages[0]
    assert "no such session" in pages[1] and "print.py" in pages[2]


def test_calendar_words_and_printed_ids_work_everywhere(box):
    name = "3f9a1c2e-0000-4000-8000-000000000000"
    finish(box, name, user("Build the heron report", time=time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime())))
    assert box.json("recall", "heron", "--since", "yesterday")["history"]
    assert not box.json("journal", "--until", "last year")["sessions"]
    assert box.json("checkpoint", "save", "--session", name[:8], "--next", "Send it")["session_id"] == name
    assert box.json("log", "--session", name[:8])["events"]


def test_failures_of_sessions_from_before_hippo_are_each_counted_once(box):
    for day in (1, 2, 3):
        records = [
            user("Tidy up"),
            bash("pytest --parallel", "error: unrecognized arguments", failed=True, **at(9, day)),
        ]
        box.append(f"s{day}", *records)
    box.append("fork", *records)
    for _ in range(2):
        box.run("sleep")
    assert [failure["count"] for failure in box.json("failures")["failures"]] == [3]


def test_a_pasted_error_gets_its_fix(box):
    finish(box, "s1", bash("gh pr diff --stat", "unknown flag: --stat", failed=True), bash("gh pr diff --name-only"))
    assert "--name-only" in box.prompt("CI says:\nunknown flag: --stat", "s2")
    assert box.prompt("CI says:\nerror: the disk is on fire", "s3") == ""


@pytest.mark.parametrize(
    ("failed", "error", "then", "never"),
    [
        ("git push", "error: failed to push some refs", ["git pull --rebase", "git push"], "in place of"),
        ("make coverage", "make: *** No rule to make target 'coverage'.  Stop.", ["make lint"], "lint"),
        ("grep -oP 'a\\d' f", "grep: invalid option -- P", ["grep -oE 'a[0-9]' f"], "`-oE 'a[0-9]'` in place"),
    ],
)
def test_what_merely_came_next_is_no_part_of_a_fix(box, failed, error, then, never):
    for session in ("s1", "s2"):
        finish(box, session, bash(failed, error, failed=True), *map(bash, then))
    assert never not in box.fail(failed, f"Exit code 1\n{error}", "s3") + json.dumps(box.texts())


def test_only_bold_loses_its_stars():
    kept = "src/**/*.ts, 2**10 and 3**4, f(**a, **b), `**x**`, **/gen/**"
    assert without_bold(f"**Done:** {kept} **now**.") == f"Done: {kept} now."


SIGNS = st.text("ab*_`~#<>[]()/\\|&$-", min_size=1, max_size=8)


@settings(max_examples=8, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(SIGNS, min_size=2, max_size=4))
@example(["never", "```"])
def test_every_surface_quotes_text_as_it_was_typed(box, words):
    session = f"s{len(list(box.transcripts.glob('*')))}"
    text = f"Lint heron{session} src/**/*.ts {' '.join(words)} **twice** today"
    finish(box, session, user(text, **at(len(session) + int(session[1:]))), edit("a.py", **at(int(session[1:]) + 3)))
    saved = box.remember(text)
    surfaces = [
        box.compact(session),
        box.run("journal").stdout,
        box.run("recall", "--history", f"heron{session}").stdout,
        box.slash("recall", f"--history heron{session}", "reader"),
        box.run("checkpoint", "show", session).stdout,
        box.run("reflect").stdout,
        box.run("show", saved).stdout,
        box.prompt(f"continue linting heron{session}", f"after-{session}"),
    ]
    assert [surface for surface in surfaces if text not in surface] == []


@pytest.mark.parametrize(
    ("command", "exits_nonzero", "is_open"),
    [
        ("go test ./... | tail -2 && echo negative; REQUIRE=zsh go test -run TestSmoke . | tail -4", False, False),
        ("go test ./...; REQUIRE=zsh go test -run TestSmoke .", True, False),
        ("go test ./cart && go test ./e2e", True, True),
        ("go test ./... | tail", False, True),
    ],
)
def test_a_pass_and_a_failure_of_separate_runs_leave_nothing_open(box, command, exits_nonzero, is_open):
    ran = bash(command, "ok  \tshop/cart\t15.7s\nFAIL\nFAIL\tshop/e2e\t0.097s\nFAIL", failed=exits_nonzero)
    finish(box, "s1", user("Make the suite strict about shells"), edit("a.go"), ran, assistant("It is strict now."))
    assert bool(still_open(box)) == is_open
