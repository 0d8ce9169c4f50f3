"""Which version `reopen` puts back, where the archive has several of one session."""

import json

from tests.support import user

SESSION = "3f9a1c2e-0000-4000-8000-000000000000"


def capture_a_copy(box, *records):
    path = box.home / "backup" / f"{SESSION}.jsonl"
    path.parent.mkdir(exist_ok=True)
    whole = ({"sessionId": SESSION, "cwd": str(box.project), **record} for record in records)
    path.write_text("".join(json.dumps(record) + "\n" for record in whole))
    box.run("capture", path)
    return path.read_bytes()


def test_a_shorter_copy_that_came_later_is_passed_over(box):
    first = user("Feed the heron")
    whole = capture_a_copy(box, first, user("Feed the egret"))
    capture_a_copy(box, first)
    assert "versions" not in box.run("reopen", SESSION).stdout
    assert box.transcript(SESSION).read_bytes() == whole


def test_of_versions_that_differ_the_last_written_is_put_back_and_the_user_is_told(box):
    first = user("Feed the heron")
    latest = capture_a_copy(box, first, user("Feed the egret", time="2026-03-09T12:00:00.000Z"))
    capture_a_copy(box, first, user("Feed the osprey", time="2026-03-05T12:00:00.000Z"))
    said = box.run("reopen", SESSION).stdout
    assert "2 versions" in said and "2026-03-09" in said
    assert box.transcript(SESSION).read_bytes() == latest
