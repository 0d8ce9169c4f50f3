"""A "no" from git is told apart from no answer."""

import pytest

from hippo.project.git import NoAnswer, ask, git


def test_a_no_is_an_empty_answer(box):
    folder = str(box.project)
    assert ask(folder, "ls-files") == ""
    assert ask(folder, "check-ignore", "notes.txt") == ""
    assert ask(folder, "log", "--ignore-missing", "HEAD", "--") == ""
    assert ask(folder, "symbolic-ref", "--short", "HEAD") == "main\n"


def test_outside_a_repository_the_answer_is_no(home, monkeypatch):
    assert ask(str(home), "ls-files") == ""
    monkeypatch.setenv("PATH", "")
    assert ask(str(home), "ls-files") == ""


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", "dubious ownership"), ("PATH", "", "cannot be started")],
)
def test_a_git_that_refuses_or_is_missing_gives_no_answer(box, monkeypatch, name, value, cause):
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv(name, value)
    with pytest.raises(NoAnswer, match=cause):
        ask(str(box.project), "ls-files")
    assert git(str(box.project), "ls-files") == ""


def test_a_damaged_index_gives_no_answer(box):
    (box.project / ".git/index").write_bytes(b"damaged" * 9)
    with pytest.raises(NoAnswer):
        ask(str(box.project), "ls-files")
