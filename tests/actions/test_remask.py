"""A store that older rules filled is masked again, and what cannot be is named."""

import pytest

from hippo.fixes import failures
from hippo.memories import memory_table, mirrors
from hippo.sessions import ledger_table
from hippo.store import events
from hippo.text import key_of
from hippo.upkeep import backup, remask

SECRET = "zq7" + "k4m9x2" * 3
TEXT = f"Staging was set up with CREATE USER app WITH PASSWORD '{SECRET}'"


@pytest.fixture
def old_id(box, ws):
    """The store is as the older rules left it: the secret is everywhere, and `meta` has no version."""
    name = box.remember("Staging was set up")
    store = ws.store
    with store.write():
        memory = memory_table.get(store, name)
        memory.text = TEXT
        memory.key = key_of(TEXT)
        memory.terms += f" {SECRET}"
        memory.data = {"value": SECRET}
        memory_table.update(store, memory)
        ledger_table.save_working(store, "s1", {"saved": 1.0, "task": TEXT}, 10)
        store.db.execute(
            "INSERT INTO ledgers(session, offset, data) VALUES ('s0', 0, ?)", (f'{{"a": {{"{TEXT}": 1}}}}',)
        )
        failures.save(store, failures.new("f1", "Bash", TEXT, TEXT, 1.0))
        events.add(store, 1.0, "refused", why=TEXT)
        store.set(remask.MARK, None)
    mirrors.flush(store)
    return name


def holding(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes())


def test_no_byte_of_the_secret_is_left(box, ws, old_id):
    assert len(holding(box.store)) >= 2
    assert remask.remask(ws.store) == 1
    assert holding(box.store) == []
    assert box.texts() == [TEXT.replace(f"'{SECRET}'", "[masked]")]
    assert box.remember(TEXT) == old_id
    assert remask.remask(ws.store) == 0


def test_any_command_masks_the_store(box, old_id):
    assert SECRET not in box.run("list").stdout
    assert holding(box.store) == []


def test_a_tracked_mirror_is_named_and_not_rewritten(box, old_id):
    box.git("add", "-f", ".hippo/memories")
    box.commit()
    assert SECRET not in box.run("recall", "staging").stdout
    assert box.git("status", "--short") == ""
    said = box.run("doctor", check=False).stdout
    assert f"{old_id}.md. hippo masks it" in said and "Git's history has a secret" in said and SECRET not in said
    box.run("doctor", "--fix", check=False)
    assert holding(box.store) == []


def test_an_old_backup_is_named_and_brings_no_secret_back(box, ws, old_id):
    path = backup.back_up(ws, ws.store, even_if_unchanged=True)
    assert path in box.run("doctor", check=False).stdout
    with ws.store.write():
        memory_table.delete(ws.store, memory_table.get(ws.store, old_id))
        mirrors.discard(ws.store, f"memories/{old_id}.md")
    ws.store.refresh()
    assert backup.restore(ws, ws.store, path) == 1
    assert holding(box.store) == [] and holding(box.home) != []
    box.run("doctor", "--fix", check=False)
    assert holding(box.home) == []
