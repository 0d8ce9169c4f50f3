"""A memory's status, mark, origin and anchors."""

import ast
import sqlite3

import pytest

from hippo.base import Refused
from hippo.memories import (
    DELETED,
    DORMANT,
    FADED,
    FORGOTTEN,
    MERGED,
    REJECTED,
    SUPERSEDED,
    Anchor,
    Memory,
    Origin,
    correct,
    links,
    memory_table,
)
from hippo.memories.memory_table import find_memory
from hippo.memories.remember import remember
from hippo.memories.status import set_status, wake
from hippo.project import APPLICATION_ID
from hippo.store import events, schema
from hippo.upkeep import backup
from tests.support import ROOT

MARCH = 1_740_900_000.0
RULE = "Never edit the generated client by hand"


def taught(ws, turn, time=MARCH):
    origin = Origin(session="s1", turns=(turn,), time=time, branch="billing")
    return remember(ws, Memory(RULE, "transcript", rule=True, origin=origin)).memory


def test_nothing_else_assigns_a_stored_memorys_status():
    """A draft is not stored yet, and `self` is some other record."""
    assigning = set()
    for path in (ROOT / "hippo").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            assigns = isinstance(node, ast.Attribute) and node.attr == "status" and isinstance(node.ctx, ast.Store)
            if assigns and ast.unparse(node.value) not in ("draft", "self"):
                assigning.add(path.name)
    assert assigning == {"status.py", "outcome.py"}  # the second is a command's status


@pytest.mark.parametrize(
    ("status", "reason", "revision", "ends", "link"),
    [
        (DORMANT, FADED, 0, False, []),
        (DORMANT, DELETED, 0, True, []),
        (DORMANT, FORGOTTEN, 1, True, []),
        (DORMANT, MERGED, 1, True, ["summarises"]),
        (SUPERSEDED, "", 1, True, ["supersedes"]),
        (REJECTED, "untrue", 1, True, []),
    ],
)
def test_what_follows_from_a_status(ws, status, reason, revision, ends, link):
    old = remember(ws, Memory("Deploys go out on Fridays")).memory
    new = remember(ws, Memory("Invoices are rounded per line")).memory
    with ws.store.write():
        set_status(ws, ws.store, old, status, reason=reason, successor=new.id if link else "", why="a test")
    old = find_memory(ws, old.id)
    assert (old.status, old.reason, old.revision, bool(old.valid_to)) == (status, reason, revision, ends)
    assert ws.store.value("SELECT unmirrored FROM memories WHERE id = ?", (old.id,)) == revision
    assert [relation for _, relation, _ in links.around(ws.store, old.id)] == link
    assert events.latest(ws.store, 1)[0]["why"] == "a test"
    assert memory_table.current(ws.store, old).id == (new.id if link else old.id)
    wake(ws, ws.store, old)
    assert find_memory(ws, old.id).live == (reason == FADED)


def test_a_rejection_covers_other_punctuation_but_not_another_flag(ws):
    safe = remember(ws, Memory("Clean up with git branch -d")).memory
    correct.reject(ws, remember(ws, Memory("Clean up with git branch -D")).memory.id, "it loses work")
    assert (
        remember(ws, Memory("Clean up with git branch -d")).memory.id == safe.id
        and find_memory(ws, safe.id).revision == 0
    )
    with pytest.raises(Refused):
        remember(ws, Memory("clean up, with `git branch -D`."))


def test_a_mark_outlives_the_log_until_the_memory_is_restored(ws):
    name = remember(ws, Memory(RULE)).memory.id
    correct.outcome(ws, [name], good=False)
    ws.store.db.execute("DELETE FROM events")
    assert find_memory(ws, name).mark == "bad"
    assert correct.restore(ws, name).mark == ""


def test_a_rule_is_dated_by_its_turn_and_each_turn_counts_once(ws):
    for turn in ("t1", "t1", "t2"):
        taught(ws, turn)
    [rule] = memory_table.rules(ws.store)
    assert (rule.created, rule.taught, rule.origin.turns, rule.origin.branch) == (MARCH, 2, ("t1", "t2"), "billing")


def test_a_new_turn_does_not_bring_back_what_was_forgotten(ws):
    correct.forget(ws, taught(ws, "t1").id)
    with pytest.raises(Refused):
        taught(ws, "t2")


def test_a_memory_is_found_by_both_names_of_its_file_and_a_correction_keeps_them(ws):
    old = remember(ws, Memory(RULE, anchors=(Anchor("api/client.py", renamed_to="sdk/client.py"),))).memory
    _, new = correct.supersede(ws, old.id, "Regenerate the client with make sdk")
    for path in ("api/client.py", "sdk/client.py"):
        assert [memory.id for memory in memory_table.about_path(ws.store, path)] == [new.id]
    memory_table.delete(ws.store, new)
    assert ws.store.rows("SELECT * FROM memory_paths WHERE memory = ?", (new.id,)) == []


def test_a_backup_of_format_1_restores_with_its_marks(ws, tmp_path):
    path = tmp_path / "old.db"
    old = sqlite3.connect(path)
    old.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    for statement in (*schema.MIGRATIONS[0], "INSERT INTO meta VALUES ('format', 1)"):
        old.execute(statement)
    columns = [row[1] for row in old.execute("PRAGMA table_info(memories)")][1:-1]
    logged = {"marked": "marked bad", "failed": "its fix failed", "pruned": ""}
    for name, why in logged.items():
        memory = Memory(f"The {name} lesson", "failure", id=name, bad=1, session="s1", tags="", data="")
        values = [getattr(memory, column) for column in columns]
        old.execute(f"INSERT INTO memories({','.join(columns)}) VALUES ({','.join('?' * len(columns))})", values)
        if why:
            old.execute("INSERT INTO events VALUES (NULL, 1, 'judged', '', ?, ?)", (name, f'{{"why":"{why}"}}'))
    old.commit()
    old.close()
    assert backup.restore(ws, ws.store, str(path)) == 3
    assert [find_memory(ws, name).mark for name in logged] == ["bad", "", "bad"]
    assert find_memory(ws, "marked").origin.session == "s1"
