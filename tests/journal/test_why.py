import pytest

from tests.journal.work import exporter, finish, put
from tests.support import Box

CODE = "".join(f"SETTING_{n} = {n}\n" for n in range(8))


@pytest.fixture
def commit(box):
    put(box, "src/export.py", CODE + "CODEC = 'zstd'\n")
    box.commit("Write Parquet\n\nCSV lost the types of the columns.")
    return box.git("rev-parse", "--short=7", "HEAD").strip()


def test_a_line_leads_to_its_commit_its_session_and_its_memories_across_a_rename(box, commit):
    finish(box, "s1", exporter(box, commit=commit, days=0))
    box.remember("Keep src/writer.py free of pandas")
    box.git("mv", "src/export.py", "src/writer.py")
    box.commit("Rename the exporter")
    told = box.run("why", "src/writer.py:9").stdout
    for words in (commit, "Session s1", "made this commit", "keep the column order", "40% smaller", "pandas"):
        assert words in told
    assert "Rename" not in told
    assert [made["subject"] for made in box.json("why", "src/writer.py")["commits"]][1] == "Write Parquet"


@pytest.mark.parametrize(
    ("message", "link"),
    [("Write Parquet", "subject"), ("Export\n\n* Write Parquet\n* Tidy", "subject"), ("Export (#96)", "pull request")],
)
def test_the_session_is_found_after_a_rebase_or_a_squash(box, message, link):
    finish(box, "s1", exporter(box))
    put(box, "src/export.py")
    box.commit(message)
    [session] = box.json("why", "src/export.py:1")["commits"][0]["sessions"]
    assert (session["session"], session["link"]) == ("s1", link)


def test_with_no_session_the_commits_answer(box, commit):
    assert "lost the types" in box.run("why", "export.py").stdout
    assert not box.store.exists()


def test_recall_of_a_file_and_the_slash_command_give_the_same_reasons(box, commit):
    finish(box, "s1", exporter(box, commit=commit, days=0))
    told = box.run("recall", "--file", "src/export.py").stdout
    assert "40% smaller" in told and "edited src/export.py" not in told
    assert box.json("recall", "--file", "src/export.py")["history"][0]["path"] == "src/export.py"
    assert "40% smaller" in box.fire("UserPromptExpansion", command_name="hippo:why", command_args="src/export.py:9")


@pytest.mark.parametrize(
    ("target", "cause"),
    [("/etc/passwd", "outside this project"), ("src/export.py:99", "has 9 lines"), ("nope.py", "There is no nope.py")],
)
def test_a_bad_target_gets_its_cause(box, commit, target, cause):
    done = box.run("why", target, check=False)
    assert done.returncode == 1 and cause in done.stderr


def test_a_shallow_clone_and_no_git_are_named(box, commit):
    box.git("clone", "-q", "--depth=1", box.project.as_uri(), box.home.parent / "clone")
    assert "shallow" in Box(box.home.parent / "clone", box.home, git=False).run("why", "src/export.py:1").stdout
    plain = Box(box.home.parent / "plain", box.home, git=False)
    put(plain, "a.py")
    assert "not in git" in plain.run("why", "a.py").stdout
