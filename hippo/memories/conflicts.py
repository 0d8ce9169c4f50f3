"""The live facts that give two values where there is room for one. Whether two texts disagree is the agent's to judge.

A conflict between a project's fact and a global one is linked in the project's store, since it holds there alone.
"""

from __future__ import annotations

from itertools import combinations

from hippo.memories import hypervectors, links, memory_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.memories import Memory
    from hippo.store.workspace import Workspace

_VALUES = 20  # of one subject and predicate; more would only repeat the same finding


class Conflict:
    def __init__(self, older: Memory, newer: Memory, why: str) -> None:
        self.older = older
        self.newer = newer
        self.why = why


def conflicts(ws: Workspace) -> list[Conflict]:
    """The newest first. It is worked out afresh, so it holds after an import, a hand edit or a merge."""
    values: dict[tuple[str, str], list[hypervectors.Fact]] = {}
    for store in ws.stores():
        for fact in hypervectors.among(memory_table.by_cue_prefix(store, hypervectors.CUE)):
            if fact.memory.live:
                slot = hypervectors.key("subject", fact.subject), hypervectors.key("predicate", fact.predicate)
                values.setdefault(slot, []).append(fact)
    found = []
    for held in values.values():
        for one, other in combinations(held[-_VALUES:], 2):
            older, newer = sorted((one.memory, other.memory), key=lambda memory: (memory.created, memory.n))
            both_hold = any(links.has(store, older.id, newer.id, links.DECLINED) for store in ws.stores())
            if one.rivals(other) and not both_hold:
                found.append(Conflict(older, newer, f"two values for {one.subject} {one.predicate}"))
    return sorted(found, key=lambda conflict: (-conflict.newer.created, -conflict.newer.n, conflict.older.n))


def link_conflicts(ws: Workspace) -> int:
    """Bring the links, from which a memory's label is made, level with the facts. Returns how many are new."""
    found = conflicts(ws)
    new = 0
    for store in ws.stores():
        wanted = set()
        for conflict in found:
            is_global = conflict.older.scope == conflict.newer.scope == "global"
            if is_global == (store.scope == "global"):
                first, second = sorted((conflict.older.id, conflict.newer.id))
                wanted.add((first, second))
        linked = links.conflicting_pairs(store)
        if wanted != linked:
            with store.write():
                for a, b in linked - wanted:
                    links.remove(store, a, b, links.CONFLICTS)
                for a, b in wanted - linked:
                    links.add(store, a, b, links.CONFLICTS)
            new += len(wanted - linked)
    return new
