import io
import json

import pytest

from hippo.archive import gate
from hippo.archive.repository import Repository
from hippo.base import limits
from tests.archive.support import archive_of, every_object, git, other_machine, paths, rebuilt, recalled, take, tamper
from tests.support import Box, bash, call, fake_token, user


@pytest.fixture
def remote(box, tmp_path):
    box.git("init", "-q", "--bare", tmp_path / "remote.git")
    return tmp_path / "remote.git"


def test_sessions_with_a_finding_are_held_back_with_all_that_was_derived_from_them(box, remote):
    take(box, "clean", user("the heron queue is fine"))
    take(box, "token", user("let's use the egret queue instead of polling"), bash("env", f"HOME=/\n{fake_token()}"))
    take(box, "private", user("about the osprey: <private>my salary</private>"))
    box.run("derive", "--graph")
    done = box.json("push", remote)
    assert (done["sessions"], done["held"]) == (["clean"], {"private": ["private"], "token": ["GitHub token"]})
    assert "derived/clean/timeline.md" in paths(remote, done["branch"])
    sent = every_object(remote)
    assert b"heron" in sent
    assert not [word for word in (b"egret", b"osprey", fake_token().encode()) if word in sent]
    assert "Held back token: GitHub token." in box.run("push").stdout


def test_a_secret_in_a_later_segment_or_an_old_generation_never_goes(box, remote):
    take(box, "s1", user("heron"))
    box.run("push", remote)
    clean = box.transcript().read_bytes()
    take(box, "s1", user(fake_token()))
    assert list(box.json("push")["held"]) == ["s1"]
    box.transcript().write_bytes(clean)
    take(box, "s1", user("egret"))
    assert list(box.json("push")["held"]) == ["s1"]
    assert fake_token().encode() not in every_object(remote)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


@pytest.mark.parametrize(
    "data",
    [
        lines(user(fake_token())).replace(b"ghp", b"\\u0067hp"),
        lines(*call("mcp__db__connect", {"password": "correct-horse-9"})),
        lines({"arguments": json.dumps({"cmd": 'x\npassword="correct-horse-9"'})}),
        lines({fake_token(): 1}),
        lines(user(fake_token()[:8] + "\x1b[0m" + fake_token()[8:])),
        lines(user(fake_token()))[:-9],
        lines(user("fine"))[:-1] + lines(user(fake_token())),
        lines(user(fake_token())).decode().encode("utf-16"),
        b"x" * 990 + f" {fake_token()}\n".encode(),
    ],
    ids=["escaped", "by key", "nested", "as key", "coloured", "cut", "doubled", "UTF-16", "across a line's limit"],
)
def test_the_gate_sees_through(data, monkeypatch):
    monkeypatch.setattr(limits, "TRANSCRIPT_LINE_BYTES", 1000)
    assert gate.scan(io.BufferedReader(io.BytesIO(data)), lambda _: None)


def test_pull_brings_sessions_in_and_both_machines_go_on(box, remote):
    laptop = other_machine(box)
    take(box, "s1", user("heron one"))
    take(laptop, "s2", user("egret"))
    box.run("push", remote)
    laptop.run("push", remote)
    assert laptop.json("pull", remote)["sessions"] == ["s1"]
    take(box, "s1", user("heron two"))
    box.run("push")
    assert laptop.json("pull")["turns"] == 1
    assert rebuilt(archive_of(laptop)) == box.transcript().read_bytes()
    assert box.json("pull")["sessions"] == ["s2"]
    assert recalled(box, "egret") == ["egret"]
    assert box.run("pull").stdout.startswith("Nothing new")
    assert laptop.json("verify")["ok"]


def test_a_session_that_went_two_ways_keeps_both(box, remote):
    laptop = other_machine(box)
    take(box, "s1", user("heron here"))
    take(laptop, "s1", user("heron there"))
    box.run("push", remote)
    laptop.run("pull", remote)
    assert take(laptop, "s1", user("heron again"))["new_generations"] == []
    assert rebuilt(archive_of(laptop), generation=1) == laptop.transcript().read_bytes()
    assert rebuilt(archive_of(laptop), generation=2) == box.transcript().read_bytes()
    assert len(recalled(laptop, "heron")) == 3


def test_only_what_proves_sound_is_pulled(box, remote):
    take(box, "good", user("heron"))
    take(box, "bad", user("egret"))
    branch = box.json("push", remote)["branch"]
    segment = next(path for path in paths(remote, branch) if "bad/main/g1" in path)
    tamper(
        remote,
        {segment: b"forged", "sessions/-x/main/manifest.json": b"{}", "run.sh": b"forged"},
        f"refs/heads/{branch}",
    )
    laptop = other_machine(box)
    done = laptop.json("pull", remote, check=False)
    assert (done["sessions"], len(done["problems"])) == (["good"], 1)
    assert b"forged" not in every_object(archive_of(laptop))
    assert "hippo pull" in box.run("push", check=False).stderr


def test_a_forgotten_session_leaves_the_remotes_branch_and_is_not_pulled_back(box, remote):
    laptop = other_machine(box)
    take(box, "s1", user("heron"))
    take(box, "s2", user("egret"))
    branch = box.json("push", remote)["branch"]
    laptop.run("pull", remote)
    laptop.run("push")
    box.run("forget", "--session", "s2")
    box.run("push")
    assert b"egret" not in git(remote, "log", "-p", branch)
    box.run("pull")
    assert b"egret" not in every_object(archive_of(box))


@pytest.mark.parametrize("kind", ["empty origin", "tracked", "has the commits", "is ahead"])
def test_transcripts_never_go_where_the_code_does(box, remote, kind):
    box.commit()
    name = "origin" if kind == "empty origin" else "team"
    box.git("remote", "add", name, remote)
    if kind == "tracked":
        box.git("config", "branch.main.remote", name)
    if kind == "has the commits":
        box.git("push", "-q", name, "main")
    if kind == "is ahead":
        box.git("push", "-q", name, "main")
        box.git("clone", "-q", "-b", "main", remote, box.home / "teammate")
        teammate = Box(box.home / "teammate", box.home, git=False)
        teammate.commit("later")
        teammate.git("push", "-q")
    take(box, "s1", user("heron"))
    for given in (name, remote, f"file://{remote}/", str(remote).removesuffix(".git")):
        assert "where this project's code goes" in box.run("push", given, check=False).stderr
    assert b"heron" not in every_object(remote)


def test_bad_remotes_get_a_clear_error(box, remote, tmp_path):
    assert "nothing to push" in box.run("push", remote, check=False).stderr
    take(box, "s1", user("heron"))
    assert "needs a remote" in box.run("push", check=False).stderr
    assert "needs a remote" in box.run("push", "--", "--all", check=False).stderr
    assert "Check the address" in box.run("push", tmp_path / "nowhere", check=False).stderr
    assert "holds no archive" in box.run("pull", remote, check=False).stderr


@pytest.fixture
def fork(box, remote):
    """`history` fetches from `remote` and pushes here."""
    path = remote.with_name("fork.git")
    box.git("init", "-q", "--bare", path)
    box.git("remote", "add", "history", remote)
    box.git("remote", "set-url", "--push", "history", path)
    take(box, "s1", user("heron"))
    return path


def test_a_push_goes_to_the_push_url_and_says_so_first(box, remote, fork):
    assert box.run("push", "history").stderr.startswith(f"Pushing transcripts and memories to {fork}")
    assert b"heron" in every_object(fork) and every_object(remote) == b""
    assert box.json("pull", "history")["remote"] == str(fork)


def test_an_address_is_shown_as_git_rewrites_it_for_pushing(box, remote, fork):
    box.git("config", "--global", f"url.{fork}.pushInsteadOf", remote)
    assert box.json("push", remote)["remote"] == str(fork)
    take(box, "s2", user("egret"))
    assert box.json("push")["sessions"] == ["s1", "s2"] and every_object(remote) == b""


def test_a_push_is_refused_where_the_address_is_in_doubt(box, remote, fork, monkeypatch):
    Repository(str(archive_of(box))).note(remote=str(remote))  # as 0.1.0 left it after `push history`
    assert "only fetches from there" in box.run("push", check=False).stderr
    box.git("remote", "set-url", "--push", "--add", "history", remote)
    assert "Give the one" in box.run("push", "history", check=False).stderr
    box.git("config", "--replace-all", "remote.history.pushurl", "no_push")
    assert "turned off" in box.run("push", "history", check=False).stderr
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "Git could not answer" in box.run("push", "history", check=False).stderr
    assert every_object(remote) == every_object(fork) == b""
