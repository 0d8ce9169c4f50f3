import gzip
import os
import signal
import subprocess
import sys

import pytest

from hippo.archive import sources
from hippo.upkeep import capture
from tests.archive.support import archive_of, every_object, git, manifest, paths, rebuilt, recalled, take
from tests.support import ROOT, assistant, fake_token, user


def test_only_new_bytes_are_added_and_they_tile_the_transcript(box, monkeypatch):
    monkeypatch.setattr(sources, "SEGMENT_BYTES", 200)  # so that segments end inside lines
    take(box, "s1", user("the heron queue is stuck"), assistant("It is draining now."))
    before = box.transcript().stat().st_size
    done = take(box, "s1", user("and the osprey queue?"))
    assert (done["bytes"], done["turns"]) == (box.transcript().stat().st_size - before, 1)
    assert rebuilt(archive_of(box)) == box.transcript().read_bytes()
    assert len(recalled(box, "queue")) == 2
    head = git(archive_of(box), "rev-parse", "main")
    assert box.run("capture", box.transcript()).stdout == "Nothing new to archive.\n"
    assert git(archive_of(box), "rev-parse", "main") == head


@pytest.mark.parametrize("change", ["truncated", "rewritten", "rewritten and longer"])
def test_a_changed_source_starts_a_new_generation(box, change):
    take(box, "s1", user("first heron"), user("second egret"))
    old = box.transcript().read_bytes()
    new = old.splitlines(keepends=True)[0] if change == "truncated" else old.replace(b"egret", b"crane")
    box.transcript().write_bytes(new)
    assert take(box, "s1", *[user("third")] * (change == "rewritten and longer"))["new_generations"] == ["s1"]
    assert rebuilt(archive_of(box)) == old
    assert rebuilt(archive_of(box), generation=2) == box.transcript().read_bytes()
    assert recalled(box, "heron") == ["first heron"]
    assert recalled(box, "egret") == ["second egret"]


def test_a_half_written_line_is_archived_at_once_and_indexed_when_whole(box):
    whole = box.append("s1", user("the heron queue")).read_bytes()
    box.transcript().write_bytes(whole[:-30])
    assert box.json("capture", box.transcript())["turns"] == 0
    assert rebuilt(archive_of(box)) == whole[:-30]
    box.transcript().write_bytes(whole)
    assert box.json("capture", box.transcript())["turns"] == 1


def test_first_use_takes_what_claude_code_has_with_subagents(box, ws):
    box.append("s1", user("look into the heron bug"))
    agent = box.append("s1/subagents/agent-a1", user("find the egret handler", isSidechain=True))
    assert capture.catch_up(ws)["sessions"] == 1
    assert rebuilt(archive_of(box), "s1", "agent-a1") == agent.read_bytes()
    hit = box.json("recall", "--history", "egret")["history"][0]
    assert (hit["session"], hit["subagent"], hit["role"]) == ("s1", "agent-a1", "assistant")


@pytest.mark.parametrize("setting", ["HIPPO_BACKFILL", "HIPPO_ARCHIVE"])
def test_settings_turn_that_off(box, monkeypatch, setting):
    box.append("s1", user("look into the heron bug"))
    monkeypatch.setenv(setting, "0")
    box.run("sleep")
    assert recalled(box, "heron") == []


def test_sleep_follows_the_hooks_sessions_and_starts_no_process_when_nothing_is_new(box, ws, monkeypatch):
    box.run("sleep")
    box.append("s1", user("look into the heron bug"))
    box.prompt("look into the heron bug")
    assert capture.catch_up(ws)["sessions"] == 1
    monkeypatch.setattr(subprocess, "Popen", None)
    assert capture.catch_up(ws)["sessions"] == 0


def test_what_is_said_in_a_pause_is_a_gap(box):
    take(box, "s1", user("before the heron"))
    box.run("pause")
    box.append("s1", user("off the record egret"))
    box.append("s2", user("all of this egret too"))
    assert "paused" in box.run("capture", box.transcript(), check=False).stderr
    box.run("resume")
    box.append("s1", user("after the heron"))
    box.run("capture", box.transcripts)
    archive = archive_of(box)
    assert [segment.get("gap") for segment in manifest(archive)["generations"][0]] == [None, "withheld", None]
    assert b"egret" not in every_object(archive)
    assert not [path for path in paths(archive) if "s2" in path]
    assert len(recalled(box, "heron")) == 2
    assert box.json("verify")["withheld"] > 0
    assert take(box, "s1", user("later"))["new_generations"] == []


def test_the_archive_is_raw_and_private_and_the_index_is_masked(box):
    take(box, "s1", user(f"deploy with {fake_token()} <private>my salary</private>"))
    assert fake_token().encode() in rebuilt(archive_of(box))
    assert box.project not in archive_of(box).parents
    assert archive_of(box).stat().st_mode & 0o077 == 0
    index = (box.private / "history.db").read_bytes().lower()
    assert b"a1b2a1b2" not in index
    assert b"salar" not in index


def test_the_users_git_settings_do_not_come_into_it(box, home, monkeypatch):
    hooks = home / "hooks"
    hooks.mkdir()
    (hooks / "reference-transaction").write_text("#!/bin/sh\nexit 1\n")
    (hooks / "reference-transaction").chmod(0o755)
    (home / ".gitconfig").write_text(
        f"[core]\nhooksPath={hooks}\nautocrlf=true\n[commit]\ngpgSign=true\n[user]\nuseConfigOnly=true"
    )
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    path = box.append("s1", user("heron"))
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    box.run("capture", path)
    git(archive_of(box), "-c", "core.hooksPath=/dev/null", "clone", archive_of(box), home / "clone")
    assert next((home / "clone").glob("sessions/s1/main/g1/*")).read_bytes() == path.read_bytes()


def test_an_unknown_format_is_archived_and_reported(box, tmp_path):
    (notes := tmp_path / "my notes?.jsonl").write_bytes(b'{"speaker": "me"}\n\xff\x00 no line end')
    done = box.json("capture", notes)
    assert done["unsearchable"] == done["sessions"]
    assert rebuilt(archive_of(box), done["sessions"][0]) == notes.read_bytes()
    assert "not searchable" in box.run("index").stdout


def test_a_damaged_line_is_reported_and_the_rest_is_indexed(box):
    with box.append("s1", user("heron")).open("a") as file:
        file.write('{"type": "user", "mess\n\n')
    assert "not searchable: 1 line," in box.run("capture", box.append("s1", user("egret"))).stdout
    assert len(recalled(box, "heron egret")) == 2


def test_a_file_that_cannot_be_read_does_not_stop_the_others(box, tmp_path):
    packed = gzip.compress(box.append("s0", user("packed egret")).read_bytes())
    (tmp_path / "whole.jsonl.gz").write_bytes(packed)
    (tmp_path / "cut.jsonl.gz").write_bytes(packed[:-20])
    os.mkfifo(tmp_path / "pipe.jsonl")
    done = box.run(
        "capture", *(tmp_path / name for name in ("cut.jsonl.gz", "pipe.jsonl", "whole.jsonl.gz")), check=False
    )
    assert done.returncode == 1
    assert done.stderr.count("cannot be read") == 2
    assert recalled(box, "egret") == ["packed egret"]
    assert box.json("verify")["ok"]


_KILLED = """
import os, signal, sys
from hippo.archive import repository, sources
from hippo.cli.boundary import run_command
from hippo.history import indexing
sources.SEGMENT_BYTES = 300
owner = next(c for c in (repository.Commit, repository.Repository, indexing.Writer) if hasattr(c, sys.argv[1]))
real = getattr(owner, sys.argv[1])
def dying(self, *args, **named):
    if sys.argv[1] in ("write", "add"):
        real(self, *args, **named)
        getattr(self, "_pipe", sys.stdout).flush()
    os.killpg(0, signal.SIGKILL)
setattr(owner, sys.argv[1], dying)
run_command(sys.argv[2:])
"""


@pytest.mark.parametrize("step", ["write", "finish", "note", "add", "commit"])
def test_a_killed_capture_leaves_a_sound_archive_and_the_next_completes_it(box, step):
    take(box, "s1", user("heron 0"))
    path = box.append("s1", *(user(f"heron {n}") for n in range(1, 5)))
    command = [sys.executable, "-c", _KILLED, step, "capture", path]
    killed = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, start_new_session=True)
    assert killed.returncode == -signal.SIGKILL
    (archive_of(box) / "refs/heads/main.lock").touch()  # as if git too had died in its last step
    assert box.json("verify")["ok"]
    box.run("capture", path)
    assert rebuilt(archive_of(box)) == path.read_bytes()
    assert len(recalled(box, "heron")) == 5


def test_a_full_disk_leaves_a_sound_archive_and_the_next_capture_completes_it(box):
    take(box, "s1", user("heron"))
    path = box.append("s1", {"type": "progress", "noise": os.urandom(600_000).hex()}, user("egret"))
    limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 400; exec sh "$@"', "sh", ROOT / "bin/hippo", "capture", path]
    done = subprocess.run(limited, capture_output=True, text=True)
    assert (done.returncode, "disk is full" in done.stderr) == (1, True)
    assert box.json("verify")["ok"]
    assert not list(archive_of(box).glob("objects/pack/tmp*"))
    box.run("capture", path)
    assert rebuilt(archive_of(box)) == path.read_bytes()


def test_captures_at_the_same_time_lose_nothing(box):
    box.run("remember", "so that the store exists")
    files = [box.append(f"s{n}", user(f"heron {n}")) for n in range(3)]
    running = [
        subprocess.Popen(["sh", ROOT / "bin/hippo", "capture", path], stdout=subprocess.DEVNULL) for path in files
    ]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert box.json("verify")["sessions"] == len(recalled(box, "heron")) == 3


def test_watch_has_no_default_root_and_takes_what_is_new(box, monkeypatch):
    box.append("s1", user("heron"))
    assert "no folder to watch" in box.run("watch", "--once", check=False).stderr
    monkeypatch.setenv("HIPPO_WATCH_ROOTS", str(box.transcripts.parent))
    assert box.json("watch", "--once")["sessions"] == ["s1"]
    box.append("s2", user("egret"))
    assert box.json("watch", "--once")["sessions"] == ["s2"]


def test_status_shows_disk_use(box):
    take(box, "s1", user("heron"))
    disk = box.json("status")["disk"]
    assert disk["archive"] > 0
    assert disk["index"] == (box.private / "history.db").stat().st_size


def test_a_push_first_captures_what_was_said_since_the_last_sleep(box, tmp_path):
    box.git("init", "-q", "--bare", tmp_path / "history.git")
    box.fire("SessionStart", source="startup")
    box.append("s1", user("Feed the heron"))
    box.run("sleep")
    box.append("s1", user("Feed the egret"))
    box.run("push", tmp_path / "history.git")
    assert b"egret" in every_object(tmp_path / "history.git")
