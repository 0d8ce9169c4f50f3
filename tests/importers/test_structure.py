"""Headings, entries and private passages in any language, and files that an earlier release had cut differently."""

import json
import time
from hashlib import blake2b

import pytest

from hippo.importers import markdown

GUIDE = "## Interdit\n\n### Base de production\n\n- Lancer les migrations à la main\n"
ENTRY = "### 3. Build lent\n\n**Essai :** Vider le cache\n\n**Résultat :** Aucun effet\n"
# What 0.1.0 made of the two.
OLD = [
    "Base de production: Lancer les migrations à la main",
    "3. Build lent: **Essai :** Vider le cache",
    "3. Build lent: **Résultat :** Aucun effet",
]
BOTH = f"{ENTRY}\n{GUIDE}"


def texts(source, name="notes.md"):
    return [draft.text for _, draft in markdown.read(name, source).drafts]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (GUIDE, "Interdit > Base de production: Lancer les migrations à la main"),
        ("# Запрещено\n## В рабочей базе данных\n- Удалять", "Запрещено > В рабочей базе данных: Удалять"),
        ("禁止\n====\n\n本番\n----\n* 手動で移行", "禁止 > 本番: 手動で移行"),
        ("Evita quanto segue in un rilascio.\n- Rebase", "Evita quanto segue in un rilascio: Rebase"),
        ("> ## Vietato\n> - Rebase", "Vietato: Rebase"),
    ],
)  # fmt: skip
def test_a_bullet_keeps_all_that_stands_over_it(source, expected):
    assert texts(source) == [expected]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("fehler.md", "## {0}\n\n**Versuch:** {0} tried\n\n- a\n- b\n\n**Ergebnis:** {0} failed\n\n"),
        ("fehler.md", "## {0}\n- Versuch: {0} tried\n- Ergebnis: {0} failed\n\n"),
        ("log.md", "## {0}\n\n**対策：** {0} tried\n\n**結果：** {0} failed\n\n"),
        ("errores.md", "## {0}\n### Intento\n{0} tried\n### Resultado\n{0} failed\n\n"),
        ("MISTAKES.md", "## {0}\n\n{0} tried a longer timeout.\n\nThen {0} failed anyway.\n\n"),
        ("MISTAKES.md", "## 2026-01-05 {0}\n- {0} tried\n- {0} failed\n\n"),
        ("MISTAKES.md", "**Problem:** {0} tried\n\n**Fix:** wait\n\n**Status:** {0} failed\n\n"),
    ],
)
def test_an_entry_stays_whole_and_apart_from_the_next(name, form):
    first, second = texts(form.format("Sync") + form.format("Mail"), name)
    assert "Sync tried" in first and "Sync failed" in first and "Mail" not in first
    assert "Mail tried" in second and "Mail failed" in second


def test_labelled_bullets_of_a_guide_stay_apart():
    assert len(texts("## Commands\n- **Test:** pytest\n- **Lint:** ruff check\n")) == 2


def test_a_private_passage_is_hidden_before_the_text_is_cut():
    assert texts("- Use pnpm\n\n<private>\n\n## Deal\n- One\n- Two\n\n</private>\n\n- Use uv") == ["Use pnpm", "Use uv"]


def store_as_released(box, source):
    return [box.add(text, source, created=time.time() - 100) for text in OLD]


def test_importing_again_rewords_what_was_cut_differently(box):
    store_as_released(box, "import")
    (box.project / "n.md").write_text(BOTH)
    for _ in range(2):
        assert box.json("import", "n.md")["imported"] == 0
        assert sorted(box.texts()) == sorted(texts(BOTH))


def test_importing_again_revives_no_part_that_was_forgotten(box):
    for memory_id in store_as_released(box, "import")[:2]:
        box.run("forget", memory_id)
    (box.project / "n.md").write_text(BOTH)
    assert len(box.json("import", "n.md")["refused"]) == 2
    assert box.texts() == OLD[2:]


def test_a_new_import_under_another_heading_is_a_memory_of_its_own(box):
    for text in (GUIDE.removeprefix("## Interdit"), GUIDE):
        (box.project / "n.md").write_text(text)
        assert box.json("import", "n.md")["imported"] == 1


@pytest.mark.parametrize("verdict", [(), ("forget",), ("forget", "--purge")])
def test_notes_that_were_cut_differently_are_not_taken_twice(box, verdict):
    ids = store_as_released(box, "notes")
    taken = {blake2b(text.encode(), digest_size=5).hexdigest(): one for text, one in zip(OLD, ids)}
    box.set_meta("learned:notes", json.dumps({"n.md": taken}))
    if verdict:
        box.run(verdict[0], ids[1], *verdict[1:])
    (folder := box.transcripts / "memory").mkdir(parents=True)
    for ending in ("", "\n\n"):
        (folder / "n.md").write_text(BOTH + ending)
        assert "notes" not in box.json("sleep")
        entry, rule = texts(BOTH)
        assert sorted(box.texts()) == [OLD[2] if verdict else entry, rule]
