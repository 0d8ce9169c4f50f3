"""Merges, reverts and worktrees leave git clean and one usable version of each memory."""

import os

import pytest

from tests.support import Box


@pytest.fixture
def team(box):
    box.run("init", "--no-hooks", "--no-schedule")
    box.commit()
    return box


def cloned(box, name="clone"):
    box.git("clone", "-q", ".", box.home / name)
    return Box(box.home / name, box.home, git=False)


def edit(box, name, old, new):
    path = box.store / f"memories/{name}.md"
    path.write_text(path.read_text().replace(old, new))


def test_sleep_merges_nothing_in_tracked_mirrors(team):
    other = cloned(team, "other")
    for each in (team, other):
        each.remember("Integration tests need TZ=UTC")
        each.commit()
    team.git("pull", "-q", "--no-rebase", "--no-edit", other.project, "main")
    for each in (team, cloned(team)):
        each.run("sleep")
        assert each.git("status", "--short") == ""


def test_a_rejection_merged_with_an_edit_bars_the_wrong_value_and_keeps_the_right_one(team):
    name = team.remember("The API port is 8080")
    team.commit()
    team.git("switch", "-qc", "edit")
    edit(team, name, "port is 8080", "port is 9090")
    team.commit()
    team.git("switch", "-q", "main")
    team.run("reject", name)
    team.commit()
    team.git("merge", "--no-edit", "edit")
    for each in (team, cloned(team)):
        [waiting] = each.json("review")["memories"]
        assert waiting["text"] == "The API port is 9090" and each.git("status", "--short") == ""
        each.run("review", "keep", waiting["id"])
        assert each.texts() == ["The API port is 9090"]
        assert "rejected" in each.run("remember", "The API port is 8080", check=False).stderr


@pytest.mark.parametrize("corrections", [1, 2])
def test_reverting_corrections_brings_the_first_version_back_and_reverting_that_the_last(team, corrections):
    name = team.remember("Deploy with make ship")
    team.commit()
    for number in range(corrections):
        name = team.json("supersede", name, f"Deploy with make release{number}")["id"]
    team.commit()
    last = team.texts()
    team.git("revert", "--no-edit", "HEAD")
    assert team.texts() == ["Deploy with make ship"] and team.git("status", "--short") == ""
    team.git("revert", "--no-edit", "HEAD")
    assert team.texts() == last


def test_a_memory_whose_successor_was_deleted_can_be_restored(team):
    old = team.remember("Deploy with make ship")
    new = team.json("supersede", old, "Deploy with make release")["id"]
    assert "superseded" in team.run("restore", old, check=False).stderr
    team.commit()
    (team.store / f"memories/{new}.md").unlink()
    team.run("restore", old)
    assert team.texts() == ["Deploy with make ship"]


def test_two_branches_that_replace_each_memory_by_the_other_leave_one(team):
    ship, release = team.remember("Deploy with make ship"), team.remember("Deploy with make release")
    team.commit()
    other = cloned(team, "other")
    team.run("supersede", ship, "Deploy with make release")
    other.run("supersede", release, "Deploy with make ship")
    for each in (team, other):
        each.commit()
    team.git("pull", "-q", "--no-rebase", "--no-edit", other.project, "main")
    assert len(team.texts()) == 1 and cloned(team).texts() == team.texts()
    assert team.git("status", "--short") == ""


def test_a_git_that_refuses_to_answer_retires_nothing(team, monkeypatch):
    team.git("switch", "-qc", "feature")
    team.remember("The API port is 8080")
    team.commit()
    team.git("switch", "-q", "main")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert team.texts() == ["The API port is 8080"]


def test_a_bare_repositorys_worktree_brings_memories_and_edits(team):
    name = team.remember("The API port is 8080")
    team.commit()
    team.git("clone", "-q", "--bare", ".", team.home / "repo.git")
    team.git("-C", team.home / "repo.git", "worktree", "add", "-q", team.home / "tree", "main")
    tree = Box(team.home / "tree", team.home, git=False)
    assert tree.texts() == ["The API port is 8080"]
    edit(tree, name, "port is 8080", "port is 9090")
    assert tree.texts() == ["The API port is 9090"]


def test_a_worktree_with_relative_paths_is_read(team):
    team.git("worktree", "add", "-q", team.home / "tree")
    inner = team.project / ".git/worktrees/tree"
    (inner / "gitdir").write_text(os.path.relpath(team.home / "tree/.git", inner) + "\n")
    (team.home / "tree/.git").write_text(f"gitdir: {os.path.relpath(inner, team.home / 'tree')}\n")
    (team.home / "tree/.hippo/memories").mkdir()
    (team.home / "tree/.hippo/memories/port.md").write_text("---\n---\nThe API port is 8080\n")
    assert Box(team.home / "tree", team.home, git=False).texts() == ["The API port is 8080"]
