"""doctor, when the transcripts are no longer understood."""

from tests.support import user


def level_after(box, session, record):
    box.append(session, record)
    box.prompt("Build the customs report", session)
    box.fire("SessionEnd", session, reason="other")
    box.run("sleep")
    [level] = [f["level"] for f in box.json("doctor", check=False)["findings"] if f["check"] == "transcripts"]
    return level


def test_sessions_with_prompts_and_no_turns_are_noticed(box):
    assert level_after(box, "s0", user("Build the customs report")) == "ok"
    unknown = {"type": "turn_v2", "body": "Build the customs report"}
    assert [level_after(box, f"s{n}", unknown) for n in (1, 2, 3)] == ["note", "note", "problem"]
    assert level_after(box, "s4", user("Build the tax report")) == "note"
