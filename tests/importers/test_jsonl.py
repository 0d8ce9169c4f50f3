"""JSON Lines in and out."""

import json
import os

import pytest

from tests.support import Box, fake_token


def write(box, *records, name="in.jsonl"):
    path = box.home / name
    path.write_text("".join((r if isinstance(r, str) else json.dumps(r)) + "\n" for r in records))
    return path


def test_an_export_gives_an_empty_project_the_same_memories_verdicts_and_links(box):
    old, pin = box.remember("The gateway timeout is 30 seconds"), box.remember("Use pnpm, never npm", "--pin")
    box.run("supersede", old, "The gateway timeout is 60 seconds")
    box.run("supersede", box.json("list")["memories"][1]["id"], "The gateway timeout is 30 seconds")
    box.run("reject", box.remember("Flaky tests are fixed by sleeping"), "--reason", "hides a race")
    box.run("forget", box.remember("Миграции запускать только после бэкапа", "--tag", "db"))
    box.sql("INSERT INTO links VALUES (?, ?, 'bridge', 0.25)", *sorted((old, pin)))
    box.run("export", box.home / "all.jsonl")
    other = Box(box.home / "other", box.home)
    assert other.json("import", box.home / "all.jsonl")["imported"] == 6
    assert other.run("export").stdout == box.run("export").stdout
    assert (
        sum(len(record["links"]) for record in other.json("export")["memories"])
        == len(box.sql("SELECT * FROM links"))
        >= 3
    )
    assert other.json("import", box.home / "all.jsonl")["imported"] == 0
    assert other.run("remember", "flaky tests are fixed by sleeping!", check=False).returncode == 1


def test_what_was_retired_here_stays_retired(box):
    path = write(box, {"text": "Deploys go out on Fridays"}, {"text": "The cache lives in Redis"})
    first, second = (memory["id"] for memory in box.json("import", path)["memories"])
    box.run("export", box.home / "before.jsonl")
    box.run("reject", first, "--reason", "never on Fridays")
    box.run("forget", second)
    assert len(box.json("import", path)["refused"]) == 2
    box.run("import", box.home / "before.jsonl")
    assert box.texts() == []


def test_a_later_export_brings_its_verdicts(box):
    other, memory = Box(box.home / "other", box.home), box.remember("Deploys go out on Fridays")
    for _ in range(2):
        box.run("export", box.home / "all.jsonl")
        other.run("import", box.home / "all.jsonl")
        box.run("reject", memory, "--reason", "wrong", check=False)
    assert (other.texts(), other.texts("--status", "rejected")) == ([], ["Deploys go out on Fridays"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut off', "not valid JSON"),
        ('{"content": "x"}', 'no "text"'),
        ('{"text": 5}', '"text" is not a string'),
        ('{"text": " "}', "empty"),
        ('{"text": "x", "importance": 7}', "from 0 to 1"),
        ('{"text": "x", "importance": NaN}', "out of range"),
        ('{"text": "x", "created": "soon"}', "not a date"),
        ('{"text": "x", "status": "fine"}', '"status"'),
        ('{"text": "x", "tags": [1]}', '"tags"'),
        ("[1]", "not a JSON object"),
        pytest.param("[" * 100_000, "JSON", id="deep"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_is_imported(box, line, cause):
    done = box.run("import", write(box, {"text": "first"}, line, {"text": "last"}), check=False)
    assert done.returncode == 1
    assert "line 2: " in done.stderr and cause in done.stderr
    assert sorted(box.texts()) == ["first", "last"]


@pytest.mark.parametrize(("encoding", "ends"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n\r\n"), ("cp1252", "\r")])
def test_a_file_reads_the_same_however_it_was_saved(box, encoding, ends):
    path = box.home / "saved.txt"
    path.write_bytes(ends.join(['{"text": "Le café est prêt"}', '{"Text": "second"}']).encode(encoding))
    box.run("import", path)
    assert sorted(box.texts()) == ["Le café est prêt", "second"]


def test_a_dry_run_reports_the_same_and_makes_nothing(box):
    path = write(box, {"text": "once"}, {"text": "Once."})
    for flags in ((), ("--global",)):
        report = box.json("import", path, "--dry-run", *flags)
        assert (report["imported"], report["known"]) == (1, 1)
    assert not box.store.exists() and not (box.home / ".hippo/hippo.db").exists()


def test_an_import_is_masked_tagged_and_kept_out_of_git(box):
    box.run("import", write(box, {"text": f"The bot uses {fake_token()}", "source": "user"}), "--tag", "ci")
    [memory] = box.json("list")["memories"]
    assert fake_token() not in memory["text"]
    assert (memory["tags"], memory["source"], memory["shared"]) == (["ci"], "import", False)


def test_global_imports_and_exports_leave_the_project_alone(box):
    box.run("import", write(box, {"text": "Prefer tabs"}), "--global")
    assert not box.store.exists() and box.run("export").stdout == ""
    assert json.loads(box.run("export", "--global").stdout)["text"] == "Prefer tabs"


def test_standard_input_is_imported(box):
    assert box.spawn("import", "-", stdin='{"text": "piped in"}\n').returncode == 0
    assert box.texts() == ["piped in"]


def test_what_cannot_be_imported_is_refused_before_anything_is_made(box):
    (box.home / "image.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    (box.home / "cut.json").write_text('{\n  "sessions": {\n')
    big = write(box, {"text": "x"})
    os.truncate(big, (256 << 20) + 1)
    for name, cause in (("image.png", "not text"), ("cut.json", "not valid JSON"), ("no", "no file"), (big, "limit")):
        assert cause in box.run("import", box.home / name, check=False).stderr
    assert not box.store.exists()


def test_export_does_not_overwrite_another_kind_of_file(box):
    (box.project / "notes.md").write_text("mine")
    assert "not an export" in box.run("export", "notes.md", check=False).stderr
    assert (box.project / "notes.md").read_text() == "mine"
