"""Masking a store again, when it was filled under rules that found less than today's."""

from __future__ import annotations

import copy
import os

from hippo.git import NoAnswer, ask
from hippo.model.memories.memory import Memory
from hippo.model.memories.mirror import LEGACY_KEY
from hippo.secrets import MASK, RULES_VERSION, mask, mask_data, secrets_in
from hippo.store import memories, mirrors, remasking
from hippo.store.database import Store
from hippo.words.terms import terms
from hippo.words.text import key_of

MARK = "masked"  # the row of `meta` that holds the version of the rules
HAD_OLDER_RULES = "learned:remasked"  # so its backups may have secrets
_TEXT_FIELDS = ("text", "summary", "reason", "cue", "unknown_fields")
_SHORTEST_ECHO = 6  # a shorter secret may be part of an ordinary word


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
    remasking.mask_records(store)
    remasking.scrub(store)
    if store.scope != "backup":
        mirrors.flush(store)
    with store.write():
        store.set(MARK, RULES_VERSION)
        store.set(HAD_OLDER_RULES, 1)
    return changed


def holds_secret(store: Store) -> bool:
    return any(masked_copy(memory) for memory in memories.every(store)) or remasking.records_hold_secret(store)


def _may_rewrite(store: Store, name: str) -> bool:
    if store.scope == "backup" or not os.path.exists(mirrors.path_of(store, name)):
        return False
    try:
        return not ask(store.folder, "ls-files", "--", name)
    except NoAnswer:
        return False


def _mask_memories(store: Store) -> int:
    found = [memory for memory in memories.every(store) if masked_copy(memory)]
    ids = [memory.id for memory in found]
    rewritable = {memory.id for memory in found if _may_rewrite(store, mirrors.name_of(memory))}
    with store.write():
        for memory in memories.by_ids(store, ids):  # read again, under the lock
            memories.update(store, masked_copy(memory) or memory, mirror=memory.id in rewritable)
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
