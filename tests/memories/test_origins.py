"""Where a memory came from: citations, the session, the branch, and all of it through an export."""

import json

import pytest

from tests.support import Box, assistant, fake_token, timestamp, user

FIRST = "why are you still running npm here? we moved to pnpm ages ago"
AGAIN = "pnpm, not npm. I told you last week"
RULE = "Use pnpm, never npm"


@pytest.fixture
def refs(box):
    """Two sessions that teach the same thing."""
    box.append("s1", user(FIRST, gitBranch="tooling"), assistant("Sorry."))
    box.append("s2", user(AGAIN, time="2026-03-09T10:00:00.000Z"), assistant("Right."))
    box.run("capture", box.transcript("s1"), box.transcript("s2"))
    found = {turn["text"]: turn["ref"] for turn in box.json("recall", "--history", "pnpm")["history"]}
    return found[FIRST], found[AGAIN]


def test_a_cited_memory_has_the_date_the_branch_and_the_words_of_its_turns(box, refs):
    saved = box.json("remember", RULE, "--rule", "--cite", refs[1], refs[0])
    assert (saved["text"], saved["rule"], saved["taught"]) == (RULE, True, 2)
    assert saved["created"] == saved["origin"]["time"] == "2026-03-02T10:00:00Z"
    assert [saved["origin"][name] for name in ("session", "branch", "refs")] == ["s1", "tooling", list(refs)]
    assert [quote["text"] for quote in box.json("show", saved["id"])["quotes"]] == [FIRST, AGAIN]
    assert f"[{refs[0]}, 2026-03-02, user] {FIRST}" in box.run("show", saved["id"]).stdout
    assert FIRST not in (box.store / f"memories/{saved['id']}.md").read_text()


def test_a_turn_counts_once_however_often_it_is_cited(box, refs):
    cited = ([refs[0]], [refs[0], refs[0]], refs, refs)
    assert [box.json("remember", RULE, "--cite", ",".join(some))["taught"] for some in cited] == [1, 1, 2, 2]


@pytest.mark.parametrize("ref", ["s1:0000000", "s1", "", "s1:zzzzzzz", "';--:abcdef0", "x" * 5000])
def test_an_unknown_reference_is_named_and_nothing_is_saved(box, refs, ref):
    done = box.run("remember", RULE, "--cite", refs[0], "--cite", ref, check=False)
    assert done.returncode and "There is no turn" in done.stderr and len(done.stderr) < 400
    assert box.texts() == []


def test_another_projects_turn_cannot_be_cited(box, refs, home):
    other = Box(home.parent / "other", home)
    assert "There is no turn" in other.run("remember", RULE, "--cite", refs[0], check=False).stderr


def test_the_words_of_a_forgotten_session_are_not_quoted(box, refs):
    saved = box.remember(RULE, "--cite", refs[0])
    box.run("forget", "--session", "s1")
    shown = box.run("show", saved).stdout
    assert FIRST not in shown and f"{refs[0]}, which is not in the history here" in shown


def test_a_rule_quotes_each_message_that_taught_it(box):
    rule = "From now on, never add Co-Authored-By lines to commits."
    said = [f"That footer again. {rule}", f"{rule} Thanks."]
    for day, text in enumerate(said, 1):
        box.append(f"s{day}", user("fix the login form"), user(text, time=f"2026-03-0{day + 2}T10:00:00.250Z"))
    box.run("sleep")
    saved = box.remember(rule, "--rule", "--cite", ",".join(box.refs("Co-Authored-By")))
    assert [quote["text"] for quote in box.json("show", saved)["quotes"]] == said


def test_what_the_agent_saves_cites_its_session_branch_and_commit(box):
    box.commit()
    box.git("checkout", "-qb", "feature/pay")
    box.append("s1", user(f"the sandbox resets at midnight, key {fake_token()}"), assistant("Noted."))
    box.tool("remember", session="s1", text="The payment sandbox resets at midnight")
    box.run("capture", box.transcript("s1"))
    [saved] = box.json("list")["memories"]
    head = box.git("rev-parse", "HEAD").strip()
    assert [saved["origin"][name] for name in ("session", "branch", "head")] == ["s1", "feature/pay", head]
    shown = box.run("show", saved["id"]).stdout
    assert "the sandbox resets at midnight" in shown and fake_token() not in shown


def test_the_tool_takes_a_rule_a_file_and_citations(box, refs):
    (box.project / "package.json").write_text("{}")
    said = box.tool("remember", text=RULE, rule=True, file="package.json", cite=list(refs))
    assert "a rule, citing 2 turns, about package.json" in said


def test_a_global_memory_has_no_branch(box):
    box.commit()
    origin = box.json("remember", "Answer briefly", "--global")["origin"]
    assert (origin["branch"], origin["head"]) == ("", "")


def test_an_import_names_its_file_and_no_folder_of_this_machine(box, tmp_path):
    (box.project / "docs").mkdir()
    (box.project / "docs/notes.md").write_text("- The staging database is reset on Mondays.\n")
    (tmp_path / "mine.jsonl").write_text('{"text": "Deploys need the VPN", "origin": "slack", "rule": "none"}\n')
    box.run("import", "docs/notes.md", tmp_path / "mine.jsonl")
    assert {memory["origin"]["file"] for memory in box.json("list")["memories"]} == {"docs/notes.md", "mine.jsonl"}


def exported(box, refs):
    (box.project / "package.json").write_text("{}")
    box.remember(RULE, "--rule", "--file", "package.json", "--cite", *refs)
    return json.loads(box.run("export").stdout)


def test_an_export_carries_the_origin_the_rule_and_the_files(box, refs, home):
    record = exported(box, refs)
    other = Box(home.parent / "other", home)
    (home / "all.jsonl").write_text(json.dumps(record))
    other.run("import", home / "all.jsonl")
    assert json.loads(other.run("export").stdout) == record
    assert record["anchors"][0]["path"] == "package.json" and record["origin"]["refs"] == list(refs)


def test_an_imported_origin_is_only_data(box, refs, home):
    record = exported(box, refs)
    record["origin"] |= {"head": "--output=x", "branch": f"a\nb {fake_token()}"}
    record["anchors"] = [{"path": "../../etc/passwd"}, {"path": "/etc/passwd"}]
    other = Box(home.parent / "other", home)
    (home / "all.jsonl").write_text(f"{json.dumps(record)}\n{json.dumps(record | {'anchors': [7]})}")
    report = other.json("import", home / "all.jsonl", check=False)
    [memory] = other.json("list")["memories"]
    assert (memory["origin"]["head"], memory["anchors"]) == ("", [])
    assert "\n" not in memory["origin"]["branch"] and fake_token() not in memory["origin"]["branch"]
    assert "anchors" in report["problems"][0]["why"]


def test_the_head_is_read_packed_detached_in_a_worktree_and_from_the_past(box, tmp_path, monkeypatch):
    def head(project, text, *flags):
        return project.json("remember", text, *flags)["origin"]["head"]

    assert head(box, "No commit yet") == head(Box(tmp_path / "plain", box.home, git=False), "No git") == ""
    heads = []
    for moment in (1_700_000_000, 1_700_000_100):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{moment} +0000")
        box.commit(str(moment))
        heads.append(box.git("rev-parse", "HEAD").strip())
    turns = [user(f"use pnpm, take {later}", time=timestamp(1_700_000_000 + later)) for later in (-1, 50, 500)]
    box.run("capture", box.append("s1", turns))
    assert [head(box, f"Lesson {n}", "--cite", ref) for n, ref in enumerate(box.refs("pnpm"))] == ["", *heads]
    box.git("worktree", "add", "-qb", "old", tmp_path / "tree", heads[0])
    box.git("pack-refs", "--all")
    assert [head(Box(tmp_path / "tree", box.home, git=False), "In a worktree"), head(box, "Packed")] == heads
    box.git("checkout", "-q", "--detach", heads[0])
    assert head(box, "Detached") == heads[0]
