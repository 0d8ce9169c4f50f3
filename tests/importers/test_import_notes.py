"""Claude Code's own notes, as sleep takes them in."""

import os
import time

import pytest

PORT = "## Staging\n- The staging database listens on port {}\n- Deploys need a green build\n"


@pytest.fixture
def note(box):
    def write(text, name="MEMORY.md"):
        (path := box.transcripts / "memory" / name).parent.mkdir(parents=True, exist_ok=True)
        before = path.stat().st_mtime_ns if path.exists() else 0
        path.write_text(text)
        os.utime(path, ns=(0, max(time.time_ns(), before + 1000)))

    return write


def take_notes(box):
    """The memories that a sleep makes of the notes, oldest first."""
    known = {memory["id"] for memory in box.json("export")["memories"]}
    taken = box.json("sleep").get("notes", 0)
    new = [memory for memory in box.json("export")["memories"] if memory["id"] not in known]
    assert len(new) == taken
    return new


def test_new_notes_come_in_once_without_the_index(box, note):
    note(
        "---\nname: ci\ndescription: CI rule\ntype: feedback\n---\nNo Lighthouse on a push.\n\n**Why:** slow.", "ci.md"
    )
    note("- [CI](ci.md) — when Lighthouse runs\n")
    assert box.json("sleep", "--dry-run")["notes"] == 1
    [memory] = take_notes(box)
    assert memory["text"] == "No Lighthouse on a push.\n**Why:** slow."
    assert (memory["source"], memory["kind"], memory["shared"]) == ("notes", "lesson", False)
    assert take_notes(box) == []


def test_an_edit_supersedes_the_old_text_and_may_be_taken_back(box, note):
    for port in (5433, 5434, 5433):
        note(PORT.format(port))
        take_notes(box)
        assert sorted(box.texts())[1:] == [f"Staging: The staging database listens on port {port}"]
    assert len(box.texts("--status", "superseded")) == 2


def test_a_line_that_is_cut_fades_and_is_not_superseded_by_a_stranger(box, note):
    note(PORT.format(5433))
    take_notes(box)
    note(PORT.format(5433).replace("Deploys need a green build", "Logs are kept for a week"))
    take_notes(box)
    assert box.texts("--status", "dormant") == ["Staging: Deploys need a green build"]


@pytest.mark.parametrize("verdict", [("forget",), ("forget", "--purge"), ("reject", "--reason", "wrong")])
def test_what_the_user_retired_stays_away_when_the_file_changes(box, note, verdict):
    note(PORT.format(5433))
    box.run(verdict[0], take_notes(box)[0]["id"], *verdict[1:])
    note(PORT.format(5433) + "- Logs are kept for a week\n")
    assert [memory["text"] for memory in take_notes(box)] == ["Staging: Logs are kept for a week"]


def test_a_pin_outlasts_its_note(box, note):
    note(PORT.format(5433))
    box.run("pin", take_notes(box)[0]["id"])
    note(PORT.format(5434))
    take_notes(box)
    assert any("5433" in text for text in box.texts())


def test_hippos_own_words_are_not_learned_back(box, note):
    box.remember("Integration tests need TZ=UTC", "--pin")
    note(f"{box.prompt('Start the export')}\n\n## Tests\n- Integration tests need TZ=UTC\n- Fixtures live in data/\n")
    assert [memory["text"] for memory in take_notes(box)] == ["Tests: Fixtures live in data/"]


def test_what_was_noted_during_a_pause_is_never_taken(box, note):
    box.run("pause")
    time.sleep(0.01)
    note("- The customer is about to be acquired\n")
    time.sleep(0.01)
    box.run("resume")
    assert take_notes(box) == []
    note("- The customer is about to be acquired\n- Logs are kept for a week\n")
    assert [memory["text"] for memory in take_notes(box)] == ["Logs are kept for a week"]
