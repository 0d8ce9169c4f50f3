"""Markdown and text, cut into memories that keep their sense."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hippo.importers import markdown


def texts(source, name="CLAUDE.md"):
    return [draft.text for _, draft in markdown.read(name, source).drafts]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("## Never do these\n- Push to main\n- Skip CI", ["Never do these: Push to main", "Never do these: Skip CI"]),
        ("# Don't\n## In the database\n### At night time\n- Vacuum", [
            "Don't > In the database > At night time: Vacuum"]),
        ("Anti-patterns\n=====\n\n* Global state", ["Anti-patterns: Global state"]),
        ("**Avoid:**\n\n- Calling the mailer from inside a loop\n- Retries", [
            "Avoid: Calling the mailer from inside a loop", "Avoid: Retries"]),
        ("Do not do any of the following things while a release is open.\n- Rebase", [
            "Do not do any of the following things while a release is open: Rebase"]),
        ("- Never run\n  the migration on production", ["Never run the migration on production"]),
        ("Never run\nthe migration on production.", ["Never run the migration on production."]),
        ("Use pnpm\nStaging is on port 5433", ["Use pnpm", "Staging is on port 5433"]),
        ("- Build with:\n  ```sh\n  # all\n\n  - make\n  ```\n- Next", [
            "Build with:\n```sh\n# all\n\n- make\n```", "Next"]),
        ("- Build with:\n\n```\nmake\n```\n- Next", ["Build with:\n```\nmake\n```", "Next"]),
        ("Run this:\n\n    make all\n    make test", ["Run this:\nmake all\nmake test"]),
        ("To release:\n1. Tag it\n2. Ship it", ["To release:\n1. Tag it\n2. Ship it"]),
        ("- Headers:\n  - trace\n  - span", ["Headers:\n- trace\n- span"]),
        ("| Port | Use |\n|---|---|\n| 5433 | staging |", ["Port: 5433; Use: staging"]),
        ("# CLAUDE.md\n<rules>\n- [Setup](#setup)\n<!-- a\n- template\n-->\n- Real\n</rules>\n---", ["Real"]),
        ("- Real\n<!-- hippo:begin -->\n- o\n<!-- hippo:finish -->\n<!-- hippo:start -->\n- x\n<!-- hippo:end -->",
         ["Real"]),
        ("---\nname: ci\ndescription: CI\n---\nNo Lighthouse.\n\nIt is slow.", ["No Lighthouse.\nIt is slow."]),
    ],
)  # fmt: skip
def test_what_belongs_together_stays_together(source, expected):
    assert texts(source) == expected


def test_a_mistake_stays_with_its_fix():
    entry = "### {0} stalls\n- **What happened:** {0} hung.\n- **Fix:** Set a timeout.\n\n"
    drafts = [draft for _, draft in markdown.read("MISTAKES.md", entry.format("Sync") + entry.format("Mail")).drafts]
    assert [draft.kind for draft in drafts] == ["lesson", "lesson"]
    assert drafts[1].text == "Mail stalls:\n- **What happened:** Mail hung.\n- **Fix:** Set a timeout."


def test_a_very_long_paragraph_is_cut_between_sentences():
    said = [f"Never restart worker {n} by hand." for n in range(2000)]
    pieces = texts(" ".join(said))
    assert " ".join(pieces) == " ".join(said)
    assert all(len(piece) < 1500 and piece.startswith("Never") for piece in pieces)


def test_a_guide_imports_once_however_it_was_saved(box):
    guide = "# Café\n\n## Never\n- Push to main\n\n## Tests\nRun them with:\n```\nmake test\n```\n"
    (box.project / "CLAUDE.md").write_text(guide)
    (box.project / "AGENTS.md").write_bytes(("\n\n" + guide).replace("\n", " \r\n").encode("utf-16"))
    assert box.json("import", "--claude", "CLAUDE.md")["imported"] == 2
    assert (box.json("import", "AGENTS.md")["known"], len(box.texts())) == (2, 2)


def test_a_heading_does_not_bring_a_rejected_text_back(box):
    box.run("reject", box.remember("Retry until it passes"), "--reason", "hides a race")
    (box.project / "notes.md").write_text("## Flaky tests\n- Retry until it passes.\n## Never\n- Retry until it passes")
    assert len(box.json("import", "notes.md")["refused"]) == 1
    assert box.texts() == ["Never: Retry until it passes"]


_OPENINGS = ["", "", "- ", "  - ", "1. ", "    ", "> ", "| ", "**Why:** "]
_FURNITURE = [
    "",
    "```",
    "  ```",
    "~~~",
    "---",
    "===",
    "# ",
    "## T",
    "|---|",
    "| a | b |",
    "<!--",
    "-->",
    "<b>",
    "- ",
    ":",
]


@given(st.lists(st.one_of(st.sampled_from(_FURNITURE + _OPENINGS), st.text(max_size=12)), max_size=25))
def test_no_text_breaks_the_reader(lines):
    assert all(text.strip() for text in texts("\n".join(lines)))


@given(st.lists(st.tuples(st.sampled_from(_OPENINGS), st.sampled_from(["", ".", ":", "\n", ":\n"])), max_size=20))
def test_no_word_of_the_body_is_lost(forms):
    found = " ".join(texts("\n".join(f"{before}word{n}x{after}" for n, (before, after) in enumerate(forms))))
    assert [n for n in range(len(forms)) if f"word{n}x" not in found] == []
