"""What an agent should not propose after reflecting: what hippo holds already, and what the user has turned down."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from hippo.actions.memories.prepare import prepare
from hippo.actions.memories.remember import remember
from hippo.actions.rules.reflect import mark_done
from hippo.actions.workspace import Workspace
from hippo.model.context import SIGN, block, inert, line
from hippo.model.memories.memory import DECLINED, DELIBERATE, DORMANT, LIVE, REJECTED, Memory
from hippo.store import memories
from hippo.words.text import count

_BUDGET = 12_000  # characters, for each of the two lists


class Known(NamedTuple):
    held: list[Memory]
    declined: list[Memory]  # with the rejected


class Closed(NamedTuple):
    pages: list[str]
    declined: list[Memory]

    def sentence(self) -> str:
        said = []
        if self.pages:
            said.append(f"Marked {count(len(self.pages), 'page')} as read.")
        if self.declined:
            said.append(f"{count(len(self.declined), 'proposal')} will not be made again.")
        return " ".join(said)


def known(ws: Workspace) -> Known:
    """Rules and pins first, then what was saved on purpose. Lessons from commits and failures are not the user's."""
    held = []
    declined = []
    for store in ws.stores():
        held += [m for m in memories.listed(store, LIVE) if m.source not in ("git", "failure") and not m.untrusted]
        declined += [memory for memory in memories.listed(store, DORMANT) if memory.reason == DECLINED]
        declined += [memory for memory in memories.listed(store, REJECTED) if not memory.untrusted]
    held.sort(key=lambda memory: (not (memory.rule or memory.pinned), memory.source not in DELIBERATE))
    return Known(held, declined)


def known_text(found: Known) -> str:
    held, _ = block("Held already:", [line(memory) for memory in found.held], _BUDGET, "look them up with recall")
    lines = [f"- {inert(memory.text)}" for memory in found.declined]
    declined, _ = block("Turned down; do not propose these again:", lines, _BUDGET, "`hippo list --status all`")
    return "\n".join(filter(None, (held, declined))) or f"{SIGN} Nothing is held yet, and nothing was turned down."


def _decline(ws: Workspace, texts: Sequence[str]) -> list[Memory]:
    """Keep proposals that the user did not want as dormant memories, which stay on this machine."""
    drafts = [prepare(Memory(text, "agent", status=DORMANT, reason=DECLINED, shared=False)) for text in texts]
    ws.require_unpaused()
    ws.make_store()
    kept = []
    for draft in drafts:
        twins = memories.with_text(ws.store, draft)
        kept.append(twins[0] if twins else remember(ws, draft).memory)
    return kept


def close(ws: Workspace, pages: Sequence[str], unwanted: Sequence[str]) -> Closed:
    """End a reflection. The pages come last, so that none is marked if a proposal cannot be kept."""
    declined = _decline(ws, unwanted) if unwanted else []
    return Closed(mark_done(ws, pages) if pages else [], declined)
