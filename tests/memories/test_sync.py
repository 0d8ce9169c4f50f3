"""Mirrors go both ways: edits, branches, merges and clones."""

import os
import shutil

import pytest

from tests.support import Box, bash, fake_token


@pytest.fixture
def team(box):
    box.run("init", "--no-hooks", "--no-schedule")
    box.commit("start")
    return box


def mirror(box, name):
    return box.store / "memories" / f"{name}.md"


def rewrite(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def cloned(box):
    box.commit()
    box.git("clone", "-q", ".", box.home.parent / "clone")
    return Box(box.home.parent / "clone", box.home, git=False)


def test_a_hand_edit_is_picked_up_and_its_secret_masked(box):
    path = mirror(box, box.remember("The port is 5432"))
    rewrite(path, "5432", f"5433 with {fake_token()}")
    rewrite(path, "kind:", "pinned: yes\ntags:\n  - db\nkind:")
    edited = path.read_text()
    [memory] = box.json("recall", "5433")["memories"]
    assert (memory["text"], memory["pinned"], memory["tags"]) == ("The port is 5433 with [masked]", True, ["db"])
    assert path.read_text() == edited


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_mirror_as_an_editor_saves_it(box, encoding):
    path = mirror(box, box.remember("The café opens\nat nine"))
    path.write_bytes(("\n" + path.read_text() + "\n\n").replace("nine", "ten").replace("\n", "\r\n").encode(encoding))
    assert box.texts() == ["The café opens\nat ten"]


def test_a_deleted_mirror_sleeps_until_it_is_back(box):
    path = mirror(box, box.remember("The port is 5432"))
    saved = path.read_text()
    path.unlink()
    box.run("sleep")
    assert box.texts() == [] and not path.exists()
    path.write_text(saved)
    assert box.texts() == ["The port is 5432"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("The port", "<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\nThe port", "conflict markers"),
        ("kind: note", "kind note", "front matter"),
        ("status: live", "status: alive", "status is not"),
        ("importance: 0.5", "importance: nan", "from 0 to 1"),
    ],
)
def test_a_broken_mirror_is_left_alone_and_reported(box, old, new, cause):
    name = box.remember("The port is 5432")
    rewrite(mirror(box, name), old, new)
    broken = mirror(box, name).read_text()
    box.run("pin", name)
    assert cause in box.run("sleep").stdout
    assert mirror(box, name).read_text() == broken and box.texts() == ["The port is 5432"]


def test_a_memory_about_conflict_markers_is_not_a_conflict(team):
    text = "Search for\n<<<<<<< HEAD\nand\n\\>>>>>>> x\n---\nid: m1"
    team.remember(text)
    assert cloned(team).texts() == [text]


def test_a_clone_has_the_same_memories_and_verdicts_and_reading_keeps_it_clean(team):
    team.run("supersede", team.remember("The timeout is 30 s"), "The timeout is 60 s")
    team.run("reject", team.remember("Add sleep(5) to flaky tests"), "--reason", "it hides: a race")
    team.run("forget", team.remember("The office is on floor 3"))
    team.remember("Never push to main", "--pin")
    clone = cloned(team)
    assert sorted(clone.texts()) == sorted(team.texts()) == ["Never push to main", "The timeout is 60 s"]
    assert "it hides: a race" in clone.run("remember", "add sleep(5) to flaky tests.", check=False).stderr
    clone.run("recall", "timeout")
    clone.run("outcome", "--bad")
    clone.prompt("what is the timeout?")
    clone.run("sleep")
    assert clone.git("status", "--porcelain") == ""


def test_branches_merge_and_switching_destroys_and_revives_nothing(team):
    old = team.remember("The timeout is 30 s")
    team.commit()
    team.git("switch", "-qc", "feature")
    team.run("supersede", old, "The timeout is 60 s")
    team.commit()
    team.git("switch", "-q", "main")
    team.run("sleep")
    assert team.texts() == ["The timeout is 60 s"] and team.git("status", "--porcelain") == ""
    team.remember("Releases are cut on Tuesdays")
    team.commit()
    team.git("merge", "-q", "--no-edit", "feature")
    assert sorted(team.texts()) == ["Releases are cut on Tuesdays", "The timeout is 60 s"]


def test_a_pull_brings_deletions_and_restorations(team):
    gone, back = team.remember("The office is on floor 3"), team.remember("Releases are cut on Tuesdays")
    team.run("forget", back)
    clone = cloned(team)
    assert clone.texts() == ["The office is on floor 3"]
    mirror(team, gone).unlink()
    team.run("restore", back)
    team.commit()
    clone.git("pull", "-q")
    assert clone.texts() == ["Releases are cut on Tuesdays"]


def test_what_was_learned_is_committable_only_once_shared(team):
    team.append("s1", bash("gh pr diff --stat", "unknown flag: --stat", failed=True), bash("gh pr diff --name-only"))
    team.run("sleep")
    assert team.git("status", "--porcelain") == ""
    team.run("share", team.json("list")["memories"][0]["id"])
    assert list((team.store / "local").glob("*.md")) == []
    clone = cloned(team)
    clone.run("sleep")
    assert "--name-only" in clone.fail("gh pr diff 7 --stat", "Exit code 1\nunknown flag: --stat")


@pytest.mark.parametrize("planted", ["memories", "hippo.db", "."])
def test_a_strangers_link_steers_no_write_outside(box, planted):
    outside = box.home / "outside"
    outside.mkdir()
    box.store.mkdir()
    if planted == ".":
        box.store.rmdir()
    (box.store / planted).symlink_to(outside / "x" if planted == "hippo.db" else outside)
    assert "symbolic link" in box.run("remember", "The port is 5432", check=False).stderr
    assert os.listdir(outside) == []


def test_a_strangers_mirror_cannot_name_or_read_another_file(box):
    (box.home / "secret").write_text("---\nkind: note\n---\nprivate words")
    box.remember("The port is 5432")
    mirror(box, "linked").symlink_to(box.home / "secret")
    mirror(box, "escape").write_text("---\nid: ../../x\n---\ntext")
    assert box.texts() == ["The port is 5432"]


def test_a_worktree_shares_the_store_and_deleting_it_loses_nothing(team):
    tree = team.home.parent / "tree"
    team.git("worktree", "add", "-q", tree)
    Box(tree / "deep/er", team.home, git=False).remember("The port is 5432")
    shutil.rmtree(tree)
    assert team.texts() == ["The port is 5432"]


def test_a_branch_from_before_init_does_not_bare_the_databases(box):
    box.commit("before")
    box.git("branch", "old")
    box.run("init", "--no-hooks", "--no-schedule")
    box.commit()
    box.git("switch", "-q", "old")
    assert box.git("status", "--porcelain") == ""
    box.remember("The port is 5432")
    assert box.git("status", "--porcelain") == ""


def test_a_pull_in_a_worktree_brings_new_memories_and_verdicts(team):
    wrong = team.remember("Add sleep(5) to flaky tests")
    clone = cloned(team)
    clone.run("reject", wrong)
    clone.remember("Releases are cut on Tuesdays")
    clone.commit()
    team.git("worktree", "add", "-q", tree := team.home.parent / "tree")
    Box(tree, team.home, git=False).git("pull", "-q", clone.project, "main")
    team.run("sleep")
    assert team.texts() == ["Releases are cut on Tuesdays"] and team.git("status", "--porcelain") == ""


def test_a_stash_retires_nothing_and_git_brings_back_nothing_purged(team):
    purged = team.remember("The office is on floor 3")
    team.commit()
    team.run("forget", purged, "--purge")
    team.remember("Never email customers from staging", "--pin")
    team.git("stash", "-qu")
    assert mirror(team, purged).exists() and team.texts() == ["Never email customers from staging"]


def test_a_sparse_checkout_keeps_the_memories_and_git_clean(team):
    name = team.remember("The port is 5432")
    team.commit()
    team.git("sparse-checkout", "set", "src")
    assert [memory["id"] for memory in team.json("list")["memories"]] == [name]
    assert team.git("diff") == ""


def test_deleting_an_unmerged_branch_keeps_its_memory(team):
    team.git("checkout", "-qb", "spike")
    name = team.remember("The port is 5432")
    team.commit()
    team.git("checkout", "-q", "main")
    team.git("branch", "-D", "spike")
    assert [memory["id"] for memory in team.json("list")["memories"]] == [name]


def test_cleaning_away_an_uncommitted_correction_leaves_it_live(team):
    name = team.remember("Deploy with make ship")
    team.commit()
    team.run("supersede", name, "Deploy with make release")
    team.git("clean", "-fd")
    [memory] = team.json("list")["memories"]
    assert "make release" in mirror(team, memory["id"]).read_text()
