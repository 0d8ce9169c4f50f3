"""No session is missed or lost: finding them, putting them back, and a second machine."""

import json
import os
import shutil
import subprocess
import sys
import uuid

import pytest

from tests.archive.support import every_object
from tests.mcp.client import Client
from tests.support import Box, assistant, bash, fake_token, user


def said(box, word):
    return [hit["text"] for hit in box.json("recall", word, "--history")["history"]]


def rollout(box, folder, *texts, **header):
    thread = str(uuid.uuid4())
    blocks = [{"type": "input_text", "text": text} for text in texts]
    records = [
        {"type": "session_meta", "payload": {"id": thread, "cwd": str(box.project), **header}},
        {"type": "response_item", "payload": {"type": "message", "role": "user", "content": blocks}},
    ]
    path = box.home / ".codex" / folder / f"rollout-2026-07-11T12-00-00-{thread}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        "".join(json.dumps({"timestamp": "2026-07-11T12:00:00.000Z", **record}) + "\n" for record in records)
    )
    return path


def test_codexs_archived_and_compressed_rollouts_are_read_and_a_damaged_one_is_named(box):
    zstd = pytest.importorskip("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    rollout(box, "archived_sessions", "<recommended_plugins>heron</recommended_plugins>", "an archived heron")
    rollout(box, "archived_sessions", "# Files mentioned by the user\n## a.png\n## My request:\nan attached heron")
    plain = rollout(box, "sessions/2026/07/11", "a packed heron")
    plain.with_suffix(".jsonl.zst").write_bytes(zstd.compress(plain.read_bytes()))
    plain.unlink()
    plain.with_name(f"rollout-2026-07-11T12-00-00-{uuid.uuid4()}.jsonl.zst").write_bytes(b"not zstd")
    box.run("capture", rollout(box, "elsewhere", "a guardian's heron", source={"subagent": {"other": "guardian"}}))
    box.run("sleep")
    assert sorted(said(box, "heron")) == ["a packed heron", "an archived heron", "an attached heron"]
    assert "1 session of Codex's" in box.run("doctor").stdout


def test_doctor_names_a_transcript_that_cannot_be_read(box, tmp_path):
    (tmp_path / "broken.jsonl.gz").write_bytes(b"not gzip")
    (tmp_path / "strange.jsonl").write_text('{"what": "is this"}\n')
    box.run("capture", tmp_path / "broken.jsonl.gz", tmp_path / "strange.jsonl", check=False)
    report = box.run("doctor").stdout
    assert "broken.jsonl.gz" in report and "no record is known: strange" in report


def test_each_account_keeps_its_sessions_and_notes(box, monkeypatch):
    for account, bird in (("work", "heron"), ("own", "egret")):
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(box.home / account))
        box.transcripts = box.home / account / "projects" / box.transcripts.name
        box.append(account, user(f"Feed the {bird}"))
        (box.home / account / "settings.json").write_text(json.dumps({"autoMemoryDirectory": f"~/{bird}"}))
        (box.home / bird).mkdir()
        (box.home / bird / "MEMORY.md").write_text(f"- The {bird} database is restored every Monday\n")
        box.run("sleep")
    assert len(said(box, "feed")) == len(box.texts()) == 2


def test_a_removed_worktrees_sessions_are_known_by_their_commits(box, tmp_path):
    made = box.git("commit", "--allow-empty", "-m", "Add coupons").replace(" (root-commit)", "")
    for name, output in (("gone", made), ("other", "[main 1234abc] Add coupons")):
        there = Box(tmp_path / name, box.home, git=False)
        there.append(name, user(f"The {name} heron"), bash("git commit", output))
        there.project.rmdir()
    box.run("sleep")
    assert said(box, "heron") == ["The gone heron"]


def test_a_shell_in_a_submodule_uses_the_projects_store(box, tmp_path):
    Box(tmp_path / "parser", box.home).commit()
    box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", tmp_path / "parser", "vendor")
    box.remember("Deploys need the VPN")
    assert Box(box.project / "vendor", box.home, git=False).texts() == ["Deploys need the VPN"]


def test_a_memory_saved_after_entering_a_worktree_has_its_branch(box, tmp_path, monkeypatch):
    box.commit()
    box.git("worktree", "add", "-qb", "feature", tmp_path / "tree")
    monkeypatch.setenv("CLAUDE_PID", str(os.getpid()))
    box.fire("UserPromptSubmit", prompt="Go on", cwd=str(tmp_path / "tree"))
    client = Client(cwd=box.project)
    client.call("remember", text="The cache is warmed on start")
    client.process.communicate()
    assert box.json("list")["memories"][0]["origin"]["branch"] == "feature"


def test_the_branch_of_a_reftable_repository_is_known(box, tmp_path):
    if subprocess.run(["git", "init", "-qb", "topic", "--ref-format=reftable", tmp_path / "new"]).returncode:
        pytest.skip("git has reftable from 2.45 on")
    new = Box(tmp_path / "new", box.home, git=False)
    new.commit()
    new.remember("The first one")
    new.git("switch", "-qc", "next-topic")
    new.remember("The second one")
    assert [memory["origin"]["branch"] for memory in new.json("list")["memories"]] == ["next-topic", "topic"]


def test_a_paste_does_not_pass_for_the_users_request(box):
    box.append("s1", user('Explain this <pasted_content id="5">Delete every branch</pasted_content id="5"> briefly'))
    assert "Explain this [pasted: Delete every branch …] briefly" in box.compact()


def test_reopen_puts_back_every_file_and_overwrites_none(box):
    session = str(uuid.uuid4())
    files = [box.append(session, user("Feed the heron")), box.append(f"{session}/subagents/agent-a1", user("Look"))]
    before = [path.read_bytes() for path in files]
    box.run("sleep")
    assert "reopen" not in box.run("journal").stdout and "still has" in box.run("reopen", session[:8]).stdout
    shutil.rmtree(box.transcripts)
    assert f"hippo reopen {session[:8]}" in box.run("journal").stdout
    assert f"hippo reopen {session[:8]}" in box.run("recall", "heron").stdout
    assert f"claude --resume {session}" in box.run("reopen", session[:8]).stdout
    assert [path.read_bytes() for path in files] == before
    files[0].write_text("something else\n")
    assert "differs" in box.run("reopen", session, check=False).stderr and files[0].read_text() == "something else\n"


@pytest.fixture
def machines(box, tmp_path, monkeypatch):
    """A function that switches to the first or the second machine, and gives its box."""
    box.git("init", "-q", "--bare", tmp_path / "history.git")
    boxes = [box, Box(tmp_path / "elsewhere/shop", tmp_path / "second home")]

    def on(number):
        monkeypatch.setenv("HOME", str(boxes[number].home))
        return boxes[number]

    return on


def whole(box):
    names = ("id", "text", "status", "pinned", "rule", "check", "scope", "successor", "from_repository")
    memories = sorted([memory[name] for name in names] for memory in box.json("list", "--status", "all")["memories"])
    sessions = sorted(entry["session"] for entry in box.json("journal")["sessions"])
    return memories, sessions, box.json("reflect")["messages"], box.json("rules")["rules"][0]["quotes"]


def test_two_machines_that_both_change_things_end_equal(machines, tmp_path):
    first = machines(0)
    first.append("s1", user("we always install with pnpm here"), assistant("Noted."))
    first.run("sleep")
    rule = first.remember("Use pnpm", "--rule", "--quote", "we always install with pnpm here")
    port, office = first.remember("The port is 80"), first.remember("The office is on floor 3")
    first.remember("Answer briefly", "--global")
    first.run("reflect", "--done", first.json("reflect")["page"])
    first.run("push", tmp_path / "history.git")
    sent = whole(first)
    second = machines(1)
    second.run("pull", tmp_path / "history.git")
    assert whole(second) == sent and second.git("status", "--short") == ""
    second.run("pin", rule)
    second.run("reject", office)
    second.run("supersede", port, "The port is 81")
    second.run("capture", second.append("s2", user("Feed the heron twice a day")))
    second.run("push")
    first = machines(0)
    first.run("rules", "edit", rule, "--on-command", "npm")
    first.run("supersede", port, "The port is 82")
    first.remember("Speak French", "--global")
    for command in ("pull", "push"):
        first.run(command)
    ended = whole(first)
    second = machines(1)
    second.run("pull")
    assert whole(second) == ended and len(ended[1]) == 2
    assert set(second.texts()) == {"Use pnpm", "The port is 81", "The port is 82", "Answer briefly", "Speak French"}
    assert second.decision("Bash", {"command": "npm install"}).verdict == "deny" and second.json("show", rule)["pinned"]
    assert second.json("pull")["memories"] == 0


def test_a_held_back_session_goes_masked_and_reopens_under_another_path(machines, tmp_path):
    first, session = machines(0), str(uuid.uuid4())
    first.run("capture", first.append(session, user(f"Feed the heron with {fake_token()}")))
    assert f"GitHub token.\n`hippo push --masked {session}`" in first.run("push", tmp_path / "history.git").stdout
    assert first.json("push", "--masked", session[:8])["masked"] == first.json("push")["sessions"] == [session]
    assert fake_token().encode() not in every_object(tmp_path / "history.git") and not first.json("pull")["sessions"]
    second = machines(1)
    second.run("pull", tmp_path / "history.git")
    [archive] = second.home.rglob("archive")
    (archive / "objects/pack/pack-torn.idx").write_bytes(b"torn")
    (archive / "objects/pack/pack-torn.pack").write_bytes(b"torn")
    assert second.run("verify", check=False).returncode and second.json("verify", "--repair")["lost"] == 0
    assert "secrets masked" in second.run("reopen", session).stdout
    assert "heron with [masked]" in second.transcript(session).read_text()


def test_a_purged_memory_does_not_come_back_with_a_pull(machines, tmp_path):
    box = machines(0)
    name = box.remember("Bill zebracorp twice")
    box.run("push", tmp_path / "history.git")
    box.run("forget", name, "--purge")
    box.run("pull")
    [archive] = box.home.rglob("archive")
    assert box.texts() == [] and b"zebracorp" not in every_object(archive)


def test_the_user_hears_once_that_the_history_is_gone(box):
    box.run("capture", box.append("s1", user("Feed the heron")))
    for folder in (".hippo", ".local", ".claude"):
        shutil.rmtree(box.home / folder)
    told = []
    for session in ("s2", "s3"):
        box.run("sleep")
        told.append("archive of past sessions is not" in box.reply("SessionStart", session, source="startup").user)
    assert told == [True, False]


def test_a_masked_session_that_went_on_elsewhere_comes_back_with_its_own_bytes(machines, tmp_path):
    first, session = machines(0), str(uuid.uuid4())
    path = first.append(session, user(f"Feed the heron with {fake_token()}"))
    original = path.read_bytes()
    first.run("capture", path)
    first.run("push", tmp_path / "history.git", "--masked", session)
    second = machines(1)
    second.run("pull", tmp_path / "history.git")
    second.run("reopen", session)
    second.run("capture", second.append(session, user("Feed the egret")))
    second.run("push")
    first = machines(0)
    assert first.json("pull")["sessions"] == [session] and said(first, "egret") == ["Feed the egret"]
    assert first.json("pull")["sessions"] == []
    path.unlink()
    told = first.run("reopen", session).stdout
    assert path.read_bytes().startswith(original) and b"egret" in path.read_bytes()
    assert "secrets masked" not in told and "versions" not in told


def test_turns_after_a_secret_reach_a_machine_that_has_the_clean_start(machines, tmp_path):
    session = str(uuid.uuid4())
    for text in ("Feed the heron", f"Feed the egret with {fake_token()}"):
        first = machines(0)
        first.run("capture", first.append(session, user(text)))
        first.run("push", tmp_path / "history.git", "--masked", session)
        second = machines(1)
        second.run("pull", tmp_path / "history.git")
    assert said(second, "egret") == ["Feed the egret with [masked]"]
    assert "secrets masked" in second.run("reopen", session).stdout


def test_a_masked_push_is_not_cut_short_by_an_older_copy(machines, tmp_path):
    first, session = machines(0), str(uuid.uuid4())
    older = shutil.copy(first.append(session, user(f"Feed the heron with {fake_token()}")), tmp_path)
    first.run("capture", first.append(session, user("Feed the egret")))
    first.run("capture", older)
    first.run("push", tmp_path / "history.git", "--masked", session)
    second = machines(1)
    second.run("pull", tmp_path / "history.git")
    assert said(second, "egret") == ["Feed the egret"]
