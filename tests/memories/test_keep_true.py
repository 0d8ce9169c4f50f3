"""What may have gone stale says so: moved files, other branches and contradictions."""

import pytest

from tests.hooks.test_delivery import read
from tests.support import user

AGENT = "The user agent string is built in src/useragent.py"
REDIS = "Sessions are kept in Redis now"
THIRTY, SIXTY = (f"The gateway timeout is {seconds} seconds" for seconds in (30, 60))


def label(box, memory):
    return box.run("show", memory).stdout.partition("]")[0]


def change(box, name, message="change"):
    (box.project / name).parent.mkdir(exist_ok=True)
    (box.project / name).write_text(f"the content of {name}\n")
    box.commit(message)


@pytest.fixture
def about_file(box):
    change(box, "src/useragent.py")
    return box.remember(AGENT)


@pytest.fixture
def on_spike(box):
    change(box, "start")
    box.git("checkout", "-qb", "spike")
    change(box, "redis.conf")
    memory = box.remember(REDIS)
    assert "spike" not in label(box, memory)
    box.git("checkout", "-q", "main")
    change(box, "other")
    return memory


def test_a_renamed_file_is_followed_and_no_mirror_changes(box, about_file):
    mirror = (box.store / f"memories/{about_file}.md").read_text()
    for old, new in (("src/useragent.py", "src/ident.py"), ("src", "lib")):
        box.git("mv", old, new)
        box.commit()
    box.run("sleep")
    assert "src/useragent.py was renamed to lib/ident.py" in read(box, "lib/ident.py")
    assert (box.store / f"memories/{about_file}.md").read_text() == mirror


def test_a_deleted_file_waits_for_review_until_it_is_back(box, about_file):
    (box.project / "src/useragent.py").unlink()
    assert "stale" not in box.json("sleep")  # git still has it
    box.commit()
    assert box.json("sleep")["stale"] == 1 and "stale" not in box.json("sleep")
    assert "src/useragent.py is gone" in box.prompt("where is the user agent string built?")
    assert "stale: src/useragent.py is gone" in box.run("review").stdout
    box.git("revert", "--no-edit", "HEAD")
    box.run("sleep")
    assert "gone" not in label(box, about_file) and box.json("review")["memories"] == []


def test_nothing_is_concluded_when_git_cannot_answer(box, about_file, monkeypatch):
    box.git("rm", "-q", "src/useragent.py")
    box.commit()
    with monkeypatch.context() as patched:
        patched.setenv("PATH", "")
        patched.setenv("HIPPO_ARCHIVE", "0")  # which cannot do without git
        assert not {"stale", "conflicts"} & box.json("sleep").keys()
    assert "gone" not in label(box, about_file)
    done = box.json("sleep")
    assert done["stale"] == 1 and "conflicts" not in done


@pytest.mark.parametrize("merge", [("merge", "--no-commit"), ("merge", "--squash"), ("cherry-pick",)])
def test_a_branch_is_named_until_it_is_merged(box, on_spike, merge):
    assert "another branch: spike" in box.prompt("are sessions kept in Redis?")
    box.run("sleep")
    assert "another branch: spike" in label(box, on_spike)
    box.git(*merge, "spike")
    box.commit()
    box.git("branch", "-D", "spike")
    box.run("sleep")
    assert "spike" not in label(box, on_spike)
    box.git("checkout", "-qb", "later")
    assert "spike" not in label(box, on_spike)


def test_an_abandoned_branch_puts_its_memory_up_for_review(box, on_spike):
    box.run("sleep")
    assert box.json("review")["memories"] == []
    box.git("branch", "-D", "spike")
    box.run("sleep")
    assert "its branch spike was deleted" in box.run("review").stdout


def test_a_rule_does_not_name_a_branch_that_left_no_trace(box):
    change(box, "start")
    box.append("s1", user("From now on, never squash the release commits.", gitBranch="long-gone"))
    box.run("sleep")
    box.remember("Never squash the release commits.", "--rule", "--cite", *box.refs("squash"))
    box.run("sleep")
    told = box.fire("SessionStart", "s2", source="startup")
    assert "release commits" in told and "long-gone" not in told


def rival_facts(box):
    """A global fact, then one of this project with another value."""
    old = box.json("fact", "The gateway timeout", "is", "30 seconds", "--global")["id"]
    return old, box.json("fact", "The gateway timeout", "is", "60 seconds")["id"]


def test_two_values_of_a_fact_are_marked_until_one_goes(box):
    old, new = rival_facts(box)
    assert f"conflicts with {old}] {SIXTY}" in box.prompt("what is the gateway timeout in seconds?")
    box.run("forget", old)
    box.run("sleep")
    assert "conflicts" not in label(box, new)
    box.run("restore", old)
    assert f"conflicts with {old}" in label(box, new)


def test_no_conflict_is_guessed_from_the_wording(box):
    box.remember("Never use git add -A")
    box.remember("Do not stage with git add -A; use git add with paths")
    box.run("sleep")
    assert box.json("conflicts")["conflicts"] == []
