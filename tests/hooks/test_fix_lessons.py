"""Which fixes reach a session's start: not the doubtful, not the harmful ones of 0.1.0, and not the idle."""

from hippo.fixes.learning import keep
from hippo.memories import Memory
from hippo.store import sessions
from hippo.upkeep.tend_fixes import IDLE_AFTER
from tests.hooks.test_guard import STAT, teach
from tests.support import bash

ZAP = ("tool sync", "error: stale index; try --zap", "tool sync --zap")


def at_start(box):
    return box.fire("SessionStart", "new", source="clear")


def test_a_doubtful_change_is_only_reported_until_it_is_reviewed(box):
    teach(box, ZAP, sessions=["s1", "s2", "s3"])
    [lesson] = box.json("list")["memories"]
    reply = box.fail(ZAP[0], f"Exit code 1\n{ZAP[1]}")
    assert lesson["review"] and "not as advice" in reply and "Add `--zap`" not in reply
    assert "--zap" not in at_start(box) and "to review" in box.run("failures").stdout
    box.run("outcome", "--good", lesson["id"])
    assert "--zap" in at_start(box) and "Add `--zap`" in box.fail(ZAP[0], f"Exit code 1\n{ZAP[1]}")


def test_the_same_change_to_other_commands_in_two_sessions_is_a_confirmed_lesson(box):
    error = "the input device is not a TTY"
    teach(box, ("docker exec -it db date", error, "docker exec -i db date"), sessions=["s1"])
    assert box.texts() == []
    teach(box, ("docker exec -it web ls", error, "docker exec -i web ls"), sessions=["s2"])
    assert "Use `-i` in place of `-it`" in at_start(box)


def test_the_lessons_of_the_first_release_are_judged_again(box, ws):
    def old(command, error, advice, **fix):
        draft = Memory(f'`{command}` fails with "{error}". {advice}.', "failure", kind="lesson", good=3)
        program = command.split()[0]
        draft.cue = f"fix:{program}"
        draft.data = {"fix": {"program": program, "line": error, "signature": error, "before": command.split(), **fix}}
        return draft

    wipe = "docker compose down -v && docker compose up -d"
    drafts = [
        old("pytest", "connection refused", f"Run `{wipe}` first", first=wipe),
        old("tool sync", "stale", "Add `--zap`: `tool sync --zap` works", added=["--zap"], after=ZAP[2].split()),
        old("jest", "cannot find module", "Run `npm ci` first", first="npm ci"),
    ]
    harmful, doubtful, harmless = (memory.id for memory in keep(ws, drafts))
    for _ in ("before any sleep", "after one"):
        told = at_start(box)
        assert "down -v" not in told and "--zap" not in told
        assert "npm ci" in box.fail("jest", "Exit code 1\ncannot find module")
        assert "npm ci" not in told  # a step to run first waits for the failure
        assert box.fail("pytest", "Exit code 1\nconnection refused") == ""
        box.run("sleep")
    live = {memory["id"]: memory for memory in box.json("list")["memories"]}
    assert harmful not in live and live[harmless]["text"] == drafts[2].text
    assert live[doubtful]["review"] and "once failed" in live[doubtful]["text"]


def test_a_lesson_gives_up_its_place_while_its_mistake_is_not_made(box, ws):
    def work(session, command):
        with ws.store.write():
            known = sessions.new(session, ws.now)
            known.transcript = str(box.append(session, bash(command, "ok")))
            sessions.save(ws.store, known.row())

    box.run("config", "archive", "off")
    teach(box, STAT)
    for number in range(IDLE_AFTER - 1):
        work(f"w{number}", "make test")
    box.run("sleep")
    assert "--stat" in at_start(box)
    work("one-more", "make test")
    box.run("sleep")
    assert "--stat" not in at_start(box)
    assert "--name-only" in box.fail(STAT[0], f"Exit code 1\n{STAT[1]}", "back")
    work("back", "cd src && gh pr list")
    box.run("sleep")
    assert "--stat" in at_start(box)


def test_a_fix_seen_once_is_dated(box):
    error = "Could not connect to Redis: Connection refused"
    teach(box, ("redis-cli ping", error, "redis-cli -p 6380 ping"), sessions=["s1"])
    reply = box.fail("redis-cli info", f"Exit code 1\n{error}")
    assert "Seen once before, on 20" in reply and "`redis-cli -p 6380 info`" in reply


def test_a_lesson_answers_a_similar_error_as_unconfirmed_until_it_is_rejected(box):
    error = "Exit code 1\nModuleNotFoundError: No module named '{}'"
    teach(box, ("python3 a.py", error.format("yaml").split("\n")[1], ".venv/bin/python a.py"), sessions=["s1"])
    reply = box.fail("python3 b.py", error.format("httpx"))
    assert "similar error, so unconfirmed" in reply and "`.venv/bin/python b.py`" in reply
    box.run("reject", box.json("list")["memories"][0]["id"])
    assert box.fail("python3 c.py", error.format("httpx"), "other") == ""
