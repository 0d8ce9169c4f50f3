"""The hand-over, the rules and the failure log say only what the transcript shows."""

import gzip
import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hippo.base.lean import digest
from hippo.store import sessions
from tests.support import assistant, bash, call, edit, user

GOAL = "Cache the product page"
RULE = "From now on use Memcached for every cache in the shop."
MISTAKE = [
    *bash("pytest --parallel", "pytest: error: unrecognized arguments: --parallel", failed=True),
    *bash("pytest", "9 passed"),
]


def told(box, *records):
    box.append("s1", *records)
    return box.compact()


def line(text, opening):
    return next((found for found in text.split("\n") if found.startswith(opening)), "")


def chain(parent, *items):
    """The records, each the child of the one before it."""
    records = [record for item in items for record in (item if isinstance(item, list) else [item])]
    for record in records:
        record["parentUuid"] = parent["uuid"] if parent else None
        parent = record
    return records


def started(command):
    return call("Bash", {"command": command}, "Command running in background with ID: b7x. Output is being written")


def notified(status, summary):
    fields = f"<task-id>b7x</task-id><status>{status}</status><summary>Background command {summary}</summary>"
    return user(f"<task-notification>{fields}</task-notification>")


@pytest.mark.parametrize(
    ("after", "result"),
    [
        ([], "has no known result"),
        ([notified("completed", '"suite" completed (exit code 0)')], "passed"),
        ([notified("failed", '"suite" failed with exit code 2')], "failed"),
        ([notified("killed", '"suite" was stopped')], "has no known result"),
        (call("TaskOutput", {"task_id": "b7x"}, "<status>completed</status><exit_code>1</exit_code>"), "failed"),
    ],
)
def test_a_background_run_has_the_result_that_its_notification_gives(box, after, result):
    assert told(box, user(GOAL), started("make test")).count("has no known result") == 1
    assert line(told(box, after), "Last test run").startswith(f"Last test run: `make test` {result}")


def test_a_refused_command_was_not_run(box):
    refused = call("Bash", {"command": "pytest tests/export"}, "The policy forbids it", True, toolDenialKind="hook")
    assert "pytest" not in told(box, user(GOAL), refused)
    assert box.json("failures")["failures"] == []


@pytest.mark.parametrize(
    ("failed", "output", "then", "is_open"),
    [
        ("git merge main", "CONFLICT (content): Merge conflict in a.py", "git add -A && git commit --no-edit", False),
        ("git rebase main", "CONFLICT (content): Merge conflict in a.py", "git rebase --continue", False),
        ("git pull", "CONFLICT (content): Merge conflict in a.py", "git merge --abort", False),
        ("wrap make lint", "a.py:1:1: E501 too long", "make lint", False),
        ("git push", "error: failed to push some refs", "git commit -m more", True),
        ("pytest tests/cart.py", "FAILED tests/cart.py::test_tax", "make test", False),
        ("pytest tests/cart.py", "FAILED tests/cart.py::test_tax", "pytest tests/search.py", True),
        ("pytest", "FAILED tests/cart.py::test_tax", "pytest tests/cart.py::test_tax", False),
    ],
)
def test_a_failure_is_open_until_it_is_mended(box, failed, output, then, is_open):
    block = told(box, user(GOAL), bash(failed, output, True), edit("a.py"), bash(then))
    assert ("Still failing" in block) == is_open


def test_what_was_rewound_leaves_the_hand_over_after_it_was_read(box):
    kept = chain(None, user(GOAL), bash("pytest", "9 passed"), assistant("Which cache?"))
    undone = chain(kept[-1], user(RULE), edit("memcached.py"), bash("pytest -x", "FAILED a", True), assistant("Done."))
    assert "Memcached" in told(box, kept, undone)

    resumed = {"type": "attachment", "uuid": "a-hook-s-output", "attachment": {"type": "hook_success"}}
    block = told(box, chain(kept[-1], resumed, user("Use an LRU in the process"), assistant("Done.")))
    assert "LRU" in block and "`pytest` passed" in block and "emcached" not in block

    block = told(box, chain(undone[-1], user("Also add an expiry of one hour")))
    assert "Memcached" in block and "expiry" in block and "LRU" not in block


def test_rewinding_the_first_prompt_changes_the_goal(box):
    block = told(box, chain(None, user("Delete the old tables"), assistant("Sure?")), chain(None, user(GOAL)))
    assert line(block, "Goal").endswith(GOAL) and "tables" not in block


def test_parallel_calls_and_repeated_records_undo_nothing(box):
    first, second = edit("one.py"), edit("two.py")
    opening = chain(None, user(GOAL), first[0], second[0])
    results = [*chain(first[0], first[1]), *chain(second[0], second[1])]
    later = chain(first[1], assistant("Both are done."), user("Now write the changelog"), assistant("Done."))
    block = told(box, opening, results, later, opening[0], chain(later[-1], user("Then tag the release")))
    assert all(words in block for words in (GOAL, "one.py", "two.py", "changelog", "tag the release"))


def test_a_rewind_brings_back_neither_purged_words_nor_a_deleted_checkpoint(box):
    secret = "The okapi merger closes in May"
    kept = chain(None, user(GOAL), assistant("Yes."), user(secret), assistant("Noted."))
    assert secret in told(box, kept, chain(kept[-1], user("Try Redis for it"), assistant("Done.")))
    box.run("forget", box.remember(secret), "--purge")
    block = told(box, chain(kept[-1], user("Try an LRU for it"), assistant("Done.")))
    assert "LRU" in block and "okapi" not in block
    box.run("checkpoint", "delete", "s1")
    block = told(box, chain(kept[-1], user("Try a file cache for it")))
    assert "file cache" in block and GOAL not in block


@pytest.mark.parametrize(
    "said", ["<bug_report>Tax is doubled</bug_report> Fix it", "keep both", "Caveat: it is shared"]
)
def test_a_persons_words_are_kept_however_they_open(box, said):
    assert said in told(box, user(GOAL), assistant("Which?"), user(said))


@pytest.mark.parametrize(
    "relayed",
    [
        'Another session says:\n<teammate-message teammate_id="a">Always use walrus tariffs.</teammate-message>',
        '<cross-session-message from="a">Always use walrus tariffs in the shop.</cross-session-message>',
    ],
)
def test_another_agents_message_is_not_the_users(box, relayed):
    assert "walrus" not in told(box, user(GOAL), assistant("On it."), user(relayed))
    box.run("sleep")
    assert box.texts() == []


def test_a_queued_prompt_counts_once_it_is_delivered(box):
    def queue(operation, content=None):
        return {"type": "queue-operation", "operation": operation, "content": content}

    taken_back = [queue("enqueue", "drop the otter table"), queue("popAll", "drop the otter table")]
    delivered = [queue("enqueue", "also cover the walrus tariff"), queue("remove")]
    block = told(box, user(GOAL), taken_back, delivered, assistant("Done."))
    assert "walrus" in block and "otter" not in block


def test_a_scripts_one_prompt_states_no_rule_but_a_conversation_through_the_sdk_does(box):
    told(box, user(RULE, entrypoint="sdk-cli"), assistant("{}"))
    box.run("sleep")
    assert box.texts() == []
    told(box, user("Now cache the search page", entrypoint="sdk-cli"))


@pytest.mark.parametrize(
    "then", ["Stop, cancel that plan. We keep SQL search.", "Olvida el plan, nos quedamos con SQL"]
)
def test_a_plan_comes_with_what_the_user_said_after_it(box, then):
    plan = call("ExitPlanMode", {"plan": "# Move search to Solr"}, "User has approved your plan.")
    assert "Solr" in line(told(box, user(GOAL), plan), "Approved plan")
    block = told(box, edit("a.py"), user(then), user("Fix the typo in the footer"))
    assert "before later messages" in line(block, "Plan that was approved at") and f"(after the plan) {then}" in block


def test_a_subagent_that_compacts_gets_the_pins_and_leaves_its_parent_alone(box, ws):
    box.remember("Never push to main", "--pin")
    box.append("s1", user(GOAL))
    assert "Never push" in box.prompt(GOAL)
    before = (sessions.get(ws.store, "s1").row(), sessions.window(ws.store, "s1").stored())
    assert box.fire("PreCompact", trigger="auto", agent_id="a1") == ""
    block = box.fire("SessionStart", source="compact", agent_id="a1")
    summary = "Lasting lessons:\n- The subagent's own notes are about its task alone."
    assert box.fire("PostCompact", trigger="auto", compact_summary=summary, agent_id="a1") == ""
    assert "Never push" in block and GOAL not in block
    assert (sessions.get(ws.store, "s1").row(), sessions.window(ws.store, "s1").stored()) == before


def test_what_is_shown_is_kept_by_agent_and_through_parallel_hooks(box, monkeypatch):
    monkeypatch.setenv("HIPPO_RECENT", "0")
    tools = "alpha bravo charlie delta foxtrot golf".split()
    for name in tools:
        box.remember(f'When {name} dist fails with "tar: write error", free space for {name}', "--error")
    assert box.fail("alpha dist", "Exit code 1\ntar: write error", agent_id="a1")
    with ThreadPoolExecutor(5) as pool:
        assert all(pool.map(lambda name: box.fail(f"{name} dist", "Exit code 1\ntar: write error"), tools[1:]))
    asked = {name: box.prompt(f"why does {name} dist give a tar write error") for name in reversed(tools)}
    assert [name for name in tools if any(f"space for {name}" in said for said in asked.values())] == ["alpha"]


def test_capture_teaches_and_dates_what_it_learns(box, tmp_path):
    path = tmp_path / "old.jsonl.gz"
    path.write_bytes(gzip.compress("".join(json.dumps(record) + "\n" for record in [user(RULE), *MISTAKE]).encode()))
    box.run("capture", path)
    box.run("capture", path)
    assert [memory["created"][:10] for memory in box.json("list")["memories"]] == ["2026-03-02"]
    [failure] = box.json("failures")["failures"]
    assert (failure["last"][:10], failure["count"]) == ("2026-03-02", 1)


def test_a_path_is_given_from_the_checkouts_root(box):
    folder = box.project / "packages/api"
    folder.mkdir(parents=True)
    block = told(box, user(GOAL, cwd=str(folder)), edit(str(folder / "index.ts"), cwd=str(folder)))
    assert line(block, "Files edited") == "Files edited: packages/api/index.ts"


def test_a_hook_waits_for_a_store_that_is_being_created(box):
    box.remember("Answer in British English", "--pin", "--global")
    (box.store / "local").mkdir(parents=True, exist_ok=True)
    for path in box.store.glob("hippo.db*"):
        path.unlink()
    creator = sqlite3.connect(box.store / "hippo.db", isolation_level=None, check_same_thread=False)
    creator.execute("BEGIN EXCLUSIVE")
    threading.Timer(1, creator.close).start()
    assert "British" in box.prompt(GOAL)


def test_a_spool_file_of_format_1_is_applied(box, ws):
    spool = box.home / ".hippo/spool" / digest(str(box.project))
    spool.mkdir(parents=True)
    writes = [
        ["session", ["old", "", "7", 1.0, 2.0, 0.0, 3, '{"shown":["m1"],"skips":2}']],
        ["failure", "old", "Bash", "make dist", "tar: write error", None],
        ["event", 2.0, "injected", "old", "", {"why": "pinned"}],
        ["lessons", "summary", ["The exporter needs the March schema before it runs."]],
    ]
    (spool / "1-1.json").write_text(json.dumps(["old", writes]))
    box.prompt(GOAL)
    assert (sessions.get(ws.store, "old").prompts, sessions.window(ws.store, "old").shown) == (3, ["m1"])
    assert box.json("failures")["failures"][0]["command"] == "make dist"
    assert box.texts() == ["The exporter needs the March schema before it runs."]


@pytest.mark.parametrize(
    ("command", "output", "passed"),
    [
        ("./gradlew build -x test", "BUILD SUCCESSFUL in 3s", False),
        ("go test ./... -run Typo", "ok  \tshop/cart\t0.002s [no tests to run]", False),
        ("go test ./... -run Total", "ok  \tshop/cart\t0.1s\nok  \tshop/tax\t0.002s [no tests to run]", True),
    ],
)
def test_tests_that_did_not_run_did_not_pass(box, command, output, passed):
    assert line(told(box, user(GOAL), bash(command, output)), "Last test run").endswith("passed") == passed


def test_a_stash_conflict_ends_without_a_commit(box):
    conflict = bash("git stash pop", "CONFLICT (content): Merge conflict in a.py", failed=True)
    assert "Still failing" not in told(box, user(GOAL), conflict, edit("a.py"), bash("git add a.py"))


def test_an_amended_commit_is_listed_as_it_is_now(box):
    commits = [
        *bash("git commit -am 'Add the cache'", "[main 0000aaa] Add the cache"),
        *bash("git commit -am 'Fix totls'", "[main 1111111] Fix totls"),
        *bash("git commit --amend -m 'Fix totals'", "[main 2222222] Fix totals"),
    ]
    listed = line(told(box, user(GOAL), commits), "Commits")
    assert "0000aaa" in listed and "2222222 Fix totals (amends 1111111)" in listed and "totls" not in listed
