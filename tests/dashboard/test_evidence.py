"""Where a memory came from and what use was made of it; the journal and the review list."""

import re
import subprocess

from tests.support import ROOT, Box, assistant, bash, call, fake_token, mended_mistake, user

UNKNOWN = "pytest: error: unrecognized arguments: --fast"


def test_a_memory_shows_its_origin_and_each_kind_of_use(box, site):
    box.append("s1", user("Never use tabs in this project."))
    box.run("sleep")
    rule = box.json("remember", "Never use tabs.", "--rule", "--cite", *box.refs("tabs"))
    for n in range(3):
        box.fire("SessionStart", f"later{n}", source="startup")
    for _ in range(32):
        box.run("recall", "tabs")
    box.append("later0", user("Indent it"), assistant(f"I used spaces, as {rule['id']} asks."))
    box.run("sleep")
    page = f"/memory?id={rule['id']}"
    words = site.words(page)
    assert all(use in words for use in ("injected3 times", "recalled32 times", "in a reply1 time", "on 2 Mar 2026"))
    assert "Saved on" not in words  # it is dated by the user's words, not by the sleep that saved it
    assert all('<span class="badge">rule</span>' in site.html(path) for path in (page, "/"))
    assert "Never use tabs" in site.words(site.links(page, "/conversation?turn")[0])
    assert "Stored" in site.words(page + "&page=2")


def test_a_global_memory_shows_its_injections_in_projects(box, site):
    name = box.remember("Prefer small commits.", "--global", "--pin")
    box.prompt("Commit it")
    assert "injected1 time" in site.words(f"/memory?project=global&id={name}")


def test_a_file_that_memories_came_from_opens_masked(box, site):
    (box.project / "NOTES.md").write_text(f"- The preview server listens on port 4173.\n\n```\n{fake_token()}\n```\n")
    box.commit()
    box.run("import", "NOTES.md")
    name = box.json("recall", "preview server")["memories"][0]["id"]
    words = site.words(site.links(f"/memory?id={name}", "/source")[0])
    assert "4173" in words and fake_token() not in words


def test_the_advice_works_from_any_folder_and_harms_nothing_if_pasted_unfinished(box, site, tmp_path):
    name = box.remember("The preview server listens on port 4173.")
    advice = re.findall(r"<dd><code>(cd .*?)</code>", site.html(f"/memory?id={name}"))
    supersede, reject, _ = (text.replace("&#39;", "'").replace("&amp;", "&") for text in advice)

    def paste(command):
        elsewhere = Box(tmp_path / "elsewhere", box.home).project
        return subprocess.run(["sh", "-c", f"PATH={ROOT}/bin:$PATH; {command}"], cwd=elsewhere, capture_output=True)

    assert paste(supersede).returncode and len(box.texts()) == 1
    assert not paste(reject).returncode and box.texts() == []
    assert f"reject --undo {name}" in site.words(f"/memory?id={name}")


def test_failures_follow_a_correction_and_a_rejection(box, site):
    box.fail("pytest --fast", f"Exit code 4\n{UNKNOWN}")
    box.append("s1", bash("pytest --fast", UNKNOWN, failed=True), bash("pytest"))
    box.run("sleep")
    [old] = box.json("list")["memories"]
    new = box.json("supersede", old["id"], "Run make quick for the fast tests.")["id"]
    assert "make quick" in site.words("/failures?only=fixed")
    assert "replaced by this one" in site.words(f"/memory?id={new}")
    box.run("reject", new, "--reason", "no such target")
    assert "None of these" in site.words("/failures?only=fixed")


def test_memories_with_different_fates_have_different_curves(box, site):
    for text, importance in (("Otters hold hands.", 0.1), ("Pelicans dive.", 0.1), ("Quokkas smile.", 0.9)):
        box.remember(text, "--importance", importance)
    [shared] = site.links("/timeline", "/?curve")
    words = site.words(shared)
    assert "Otters" in words and "Pelicans" in words and "Quokkas" not in words


def test_context_has_the_text_and_session_of_a_hand_over_until_something_is_erased(box, site):
    box.append("s1", user("Move the invoice exporter to Parquet"), assistant("Begun."))
    box.compact()
    assert "to Parquet" in site.words("/context") and "session s1" in site.words("/context")
    box.run("forget", box.remember("Anything at all."), "--purge")
    assert "Parquet" not in site.words("/context")


def test_search_finds_an_id_and_keeps_the_tab(box, site):
    name = box.remember("Otters **hold** hands in `__init__.py`, says [the guide](http://x.invalid) of __main__.")
    box.run("forget", name)
    html = site.html(f"/?q={name}")
    assert "**hold**" in html and "__main__" in html and 'href="http' not in html
    assert 'name="status" value="dormant"' in site.html("/?status=dormant")


def test_a_session_opens_at_its_start(site, lived_in):
    words = site.words(site.links("/journal", "/conversation")[0])
    assert words.index("Repair the pelican") < words.index("Step 1 ") and "quokka" not in words


def test_the_journal_narrows_by_branch_and_to_what_is_open(box, site):
    todo = call("TodoWrite", {"todos": [{"content": "Backfill March", "status": "pending"}]}, gitBranch="parquet")
    box.append("s1", user("Move the invoice exporter to Parquet", gitBranch="parquet"), todo)
    box.append("s2", user("Explain the rounding of the tax module"), assistant("It rounds half to even."))
    box.run("sleep")
    assert "rounding" in site.words("/journal")
    for narrowed in ("only=open", "branch=parquet"):
        words = site.words(f"/journal?{narrowed}")
        assert "To do Backfill March" in words and "rounding" not in words


def test_review_lists_what_was_learned(box, site):
    box.append("s1", user("Run the tests"), mended_mistake())
    box.run("sleep")
    assert "learned from a failed command" in site.words("/review") and "--parallel" in site.words("/review")


def test_map_labels_leave_out_a_shared_heading(box, site):
    (box.project / "NOTES.md").write_text("## Deployment checklist\n- Otters hold hands.\n- Pelicans dive deep.\n")
    box.run("import", "NOTES.md")
    labels = " ".join(re.findall(r"<text y[^>]*>([^<]*)", site.html("/map")))
    assert "Otters" in labels and "Deployment" not in labels
