"""Masking a store again, when it was filled under rules that found less than today's."""

from __future__ import annotations

import copy
import os

from hippo.base.lean import dumps, loads
from hippo.memories import Memory, memory_table, mirrors
from hippo.memories.mirror_format import LEGACY_KEY
from hippo.project.git import NoAnswer, ask
from hippo.secrets import MASK, RULES_VERSION, mask, mask_data, secrets_in
from hippo.store import Store
from hippo.text import key_of
from hippo.text.terms import terms
from hippo.upkeep import databases

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hippo.store import Store

# (table, the column that finds a row, a column of text, whether that is JSON)
_TEXTS = (
    ("ledgers", "session", "data", True),
    ("working", "session", "data", True),
    ("failures", "fingerprint", "command", False),
    ("failures", "fingerprint", "line", False),
    ("failures", "fingerprint", "fix", True),
    ("quotes", "ref", "text", False),
    ("events", "n", "detail", True),
)
MARK = "masked"  # the row of `meta` that holds the version of the rules
HAD_OLDER_RULES = "learned:remasked"  # so its backups may have secrets
_TEXT_FIELDS = ("text", "summary", "reason", "cue", "unknown_fields")
_SHORTEST_ECHO = 6  # a shorter secret may be part of an ordinary word


def _masked_strings(value: object) -> object:
    """Not `mask_data`: the keys here are paths and commands, and say nothing of the numbers under them."""
    if isinstance(value, dict):
        return {mask(name): _masked_strings(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_masked_strings(item) for item in value]
    return mask(value) if isinstance(value, str) else value


def _masked_json(text: str) -> str:
    value = loads(text)
    masked = _masked_strings(value)
    return text if masked == value else dumps(masked)


def _changes(store: Store) -> Iterator[tuple[str, tuple[str, object, str]]]:
    """A statement and its arguments for each text that has a secret."""
    for table, key, column, is_json in _TEXTS:
        for row, text in store.rows(f"SELECT {key}, {column} FROM {table} WHERE {column} > ''"):
            masked = _masked_json(text) if is_json else mask(text)
            if masked != text:
                yield f"UPDATE {table} SET {column} = ? WHERE {key} = ? AND {column} = ?", (masked, row, text)


def records_hold_secret(store: Store) -> bool:
    return any(_changes(store))


def mask_records(store: Store) -> None:
    """Mask the ledgers, working memory, failures and events."""
    with store.write():
        for statement, given in list(_changes(store)):
            store.db.execute(statement, given)


def scrub(store: Store) -> None:
    """Old words stay in the search index, in free pages and in the write-ahead log until each is rewritten."""
    with store.write():
        store.db.execute("INSERT INTO memory_terms(memory_terms) VALUES ('rebuild')")
    databases.scrub(store)


def is_current(store: Store) -> bool:
    return int(store.meta.get(MARK, 0)) >= RULES_VERSION


def expect_records_of(store: Store, backup: Store) -> None:
    """Call it before copying from a backup, so that the next `remask` covers the copy even after a kill."""
    if not is_current(backup):
        with store.write():
            store.set(MARK, None)


def remask(store: Store) -> int:
    """Returns how many memories changed. A mirror that git tracks is not rewritten: `doctor` names it."""
    if is_current(store):
        return 0
    changed = _mask_memories(store)
    mask_records(store)
    scrub(store)
    if store.scope != "backup":
        mirrors.flush(store)
    with store.write():
        store.set(MARK, RULES_VERSION)
        store.set(HAD_OLDER_RULES, 1)
    return changed


def holds_secret(store: Store) -> bool:
    return any(masked_copy(memory) for memory in memory_table.every(store)) or records_hold_secret(store)


def _may_rewrite(store: Store, name: str) -> bool:
    if store.scope == "backup" or not os.path.exists(mirrors.path_of(store, name)):
        return False
    try:
        return not ask(store.folder, "ls-files", "--", name)
    except NoAnswer:
        return False


def _mask_memories(store: Store) -> int:
    found = [memory for memory in memory_table.every(store) if masked_copy(memory)]
    ids = [memory.id for memory in found]
    rewritable = {memory.id for memory in found if _may_rewrite(store, mirrors.name_of(memory))}
    with store.write():
        for memory in memory_table.by_ids(store, ids):  # read again, under the lock
            memory_table.update(store, masked_copy(memory) or memory, mirror=memory.id in rewritable)
    return len(ids)


def masked_copy(memory: Memory) -> Memory | None:
    """None if there is nothing to mask."""
    # A summary or a fact's value may repeat a secret without the name that gives it away.
    known = [secret for secret in secrets_in(memory.text) if len(secret) >= _SHORTEST_ECHO]
    masked = copy.copy(memory)
    for field in _TEXT_FIELDS:
        setattr(masked, field, _without(known, mask(getattr(memory, field))))
    masked.tags = tuple(dict.fromkeys(str(_without(known, mask(tag))) for tag in memory.tags))
    masked.data = {name: _without(known, item) for name, item in mask_data(memory.data).items()}
    if all(getattr(masked, field) == getattr(memory, field) for field in (*_TEXT_FIELDS, "tags", "data")):
        return None
    masked.terms = " ".join(terms(" ".join([masked.text, *masked.tags])))
    if not masked.key.startswith(LEGACY_KEY):
        masked.key = key_of(masked.text)
    return masked


def _without(secrets: list[str], value: object) -> object:
    if isinstance(value, dict):
        return {name: _without(secrets, item) for name, item in value.items()}
    if isinstance(value, list):
        return [_without(secrets, item) for item in value]
    if isinstance(value, str):
        for secret in secrets:
            value = value.replace(secret, MASK)
    return value
