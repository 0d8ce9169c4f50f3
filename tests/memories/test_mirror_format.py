"""What a mirror carries, what it never does, and what it keeps of other people's fields."""

import pytest

from hippo.memories import KINDS, SOURCES, STATUSES, mirror_format
from tests.support import Box, fake_token


@pytest.fixture
def taught(box):
    """The path of the mirror of a memory that has every field."""
    box.run("init", "--no-hooks", "--no-schedule")
    box.git("switch", "-qc", "fix/export")
    origin = {
        "session": "session-one", "turns": ["turn-one"], "refs": ["ref-one"], "commit": "abc1234",
        "file": "/home/me/notes.md", "branch": "fix/export", "head": "def5678", "time": "2026-03-02",
    }  # fmt: skip
    anchors = [{"path": "src/export.py"}, {"path": "docs", "folder": True}, {"path": "/home/me/elsewhere.py"}]
    name = box.add("Keep the column order", "user", rule=True, taught=7, review="new", origin=origin, anchors=anchors)
    return box.store / f"memories/{name}.md"


def read(mirror):
    return mirror_format.parse(mirror.read_text(), mirror.stem)


def about(box, path):
    return [memory["id"] for memory in box.json("why", path)["memories"]]


def test_a_clone_gets_the_rule_the_files_and_the_public_part_of_the_origin(box, taught):
    assert not any(word in taught.read_text() for word in ("-one", "/home", "def5678", "taught", "review"))
    box.commit()
    box.git("clone", "-q", ".", box.home / "clone")
    clone = Box(box.home / "clone", box.home, git=False)
    clone.run("pin", taught.stem)
    assert (clone.store / "memories" / taught.name).read_text().replace("pinned: true\n", "") == taught.read_text()
    found = read(taught)
    assert found.rule and {a.path: a.folder for a in found.anchors} == {"src/export.py": False, "docs": True}
    assert (found.origin.commit, found.origin.branch) == ("abc1234", "fix/export")


def test_what_sleep_finds_out_about_a_file_stays_on_this_machine(box, taught):
    before = taught.read_text()
    (box.project / "src").mkdir()
    (box.project / "src/export.py").write_text("the exporter")
    (box.project / "docs").mkdir()
    (box.project / "docs/export.md").write_text("its manual")
    box.commit()
    box.run("sleep")
    box.git("mv", "src/export.py", "src/csv.py")
    box.git("rm", "-rq", "docs")
    box.commit()
    assert box.json("sleep")["stale"] == 1
    box.run("pin", taught.stem, "--off")  # which writes the mirror again
    assert taught.read_text() == before
    taught.write_text(before.replace("column order", "row order"))
    assert box.texts() == ["Keep the row order"] and about(box, "src/csv.py") == [taught.stem]


@pytest.mark.parametrize("by_the_first_release", [True, False])
def test_fields_go_when_a_person_removes_them_but_not_when_an_old_release_does(box, taught, by_the_first_release):
    (box.project / "src").mkdir()
    (box.project / "src/export.py").touch()
    dropped = ("rule", "files", "format", "origin") if by_the_first_release else ("rule", "files")
    taught.write_text("".join(line for line in taught.read_text().splitlines(True) if not line.startswith(dropped)))
    box.texts()
    assert box.show(taught.stem)["rule"] == by_the_first_release
    assert bool(about(box, "src/export.py")) == by_the_first_release


@pytest.mark.parametrize(
    "other",
    [
        "owner: billing",
        "# asked for by billing",
        "reviewers:\n- ann\n- bo",
        "ticket:\n  status: open\n  id: 7",
        "notes: |\n  Free text, with no colon\n\n  and a second paragraph",
    ],
)
def test_other_peoples_fields_outlive_a_rewrite(box, taught, other):
    taught.write_text(taught.read_text().replace("kind:", f"{other}\nkind:"))
    box.run("pin", taught.stem)
    box.run("forget", taught.stem)
    assert taught.read_text().count(f"\n{other}\n") == 1 and read(taught).status == "dormant"


def test_a_secret_in_another_field_is_not_stored_and_leaves_the_mirror_readable(box, taught):
    other = f"deploy: {fake_token()}\nwho: <private>ann\nwhy: money</private> and more"
    taught.write_text(taught.read_text().replace("kind:", f"{other}\nkind:"))
    box.run("pin", taught.stem)
    assert read(taught).pinned
    assert fake_token().encode() not in box.stored()


def test_a_strangers_paths_and_names_lead_nowhere():
    found = mirror_format.parse("---\norigin_branch: -x\norigin_file: ../a\n---\ntext", "abc")
    assert (found.origin.branch, found.origin.file) == ("", "")
    for path in ("/etc/passwd", "../other/a.py", "C:/a.py"):
        with pytest.raises(ValueError, match="not inside the project"):
            mirror_format.parse(f"---\nfiles: [{path}]\n---\ntext", "abc")


def test_we_write_only_what_the_first_release_reads(box, taught):
    """It takes `name: value` lines, and these kinds, statuses and sources."""
    box.run("reject", box.remember("Two lines:\n- of text"), "--reason", "it: hides")
    for path in taught.parent.iterdir():
        assert mirror_format.front_matter(path.read_text(), strict=True)
    assert set(KINDS) == {"note", "lesson", "fact"}
    assert set(STATUSES) == {"live", "dormant", "superseded", "rejected"}
    assert set(SOURCES) == {"user", "agent", "import", "notes", "transcript", "failure", "git", "summary"}
