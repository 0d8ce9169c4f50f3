"""The turns of history that a memory rests on: checking references to them, and quoting them."""

from __future__ import annotations

from hippo.agents.turn import USERS_WORDS
from hippo.base import HippoError
from hippo.history.hits import hit_of, ref_of
from hippo.history.lookup import ask
from hippo.history.rows import KEY_DIGITS, Row, is_reference
from hippo.memories import MOST_CITATIONS, REJECTED, SUPERSEDED, Origin, memory_table, quotes
from hippo.text import clip, key_of, sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hippo.history.history_db import History
    from hippo.history.hits import TurnHit
    from hippo.history.rows import Row
    from hippo.memories import Memory
    from hippo.memories.quotes import Quote
    from hippo.store.workspace import Workspace

_MOST_TURNS = 10_000  # of the user's, in one session
_ROUNDING = 0.001  # seconds
_MOST_CHECKED = 40


def _turn(index: History, ref: str) -> Row | None:
    if not is_reference(ref):
        return None
    session, _, digits = ref.rpartition(":")
    rows = index.by_key(int(digits.ljust(KEY_DIGITS, "0"), 16), int(digits.ljust(KEY_DIGITS, "f"), 16))
    return next((row for row in rows if row.session.startswith(session)), None)


def turns_cited(ws: Workspace, refs: Sequence[str], wait: bool) -> dict[str, Row]:
    """Those of the references that this project's history has."""

    def find(index: History) -> dict[str, Row]:
        return {ref: row for ref in refs if (row := _turn(index, ref))}

    return ask(ws, ws.project.folder, find, {}, wait)


def cite(ws: Workspace, draft: Memory, given: Sequence[str], wait: bool = True) -> None:
    """Give a draft the origin of the first of these turns, and count it as taught once for each."""
    refs = list(dict.fromkeys(ref.strip("[]") for text in given for ref in text.replace(",", " ").split() or [""]))
    if len(refs) > MOST_CITATIONS:
        raise HippoError(f"A memory cites at most {MOST_CITATIONS} turns.", "Give the first and the latest ones.")
    found = turns_cited(ws, refs, wait)
    for ref in refs:
        if ref not in found:
            raise HippoError(
                f"There is no turn {clip(ref, 60)!r} in this project's history, so nothing was saved.",
                "`hippo reflect` and `hippo recall --history` show references. The current session needs none.",
            )
        if found[ref].undone:
            raise HippoError(f"{ref} was undone by a rewind, so nothing was saved.", "Cite a turn that still stands.")
    rows = sorted({row.n: row for row in found.values()}.values(), key=lambda row: row.time)
    first = rows[0]
    draft.session = ws.session
    draft.taught = max(1, sum(row.kind in USERS_WORDS for row in rows))
    draft.origin = Origin(
        session=first.session,
        refs=tuple(ref_of(row.session, row.key) for row in rows),
        time=min(first.time, ws.now),
        branch=first.branch,
    )


def complete_quotes(ws: Workspace) -> dict[str, int]:
    """A step of sleep: a quotation that has waited as a reference gets the words of its message."""
    if refs := quotes.without_words(ws.store):
        found = turns_cited(ws, refs, wait=True)
        with ws.store.write():
            for ref, row in found.items():
                quotes.give_words(ws.store, ref, clip(row.text, 400))
    return {}


def hit_of_quote(quote: Quote) -> TurnHit:
    """For a turn that the index lacks: it is too new, or another project's."""
    row = Row((0, 0, quote.session, "main", "prompt", quote.time, quote.text, 0, 0, 0, "", "", "", False, 0, False))
    hit = hit_of(row)
    hit["ref"] = quote.ref
    return hit


def mark_retired(ws: Workspace, turns: list[TurnHit]) -> None:
    """History is not rewritten, but a turn that states a value which has since been retired says so."""
    for turn in turns[:_MOST_CHECKED]:
        keys = {key_of(sentence) for sentence in sentences(turn["text"][:1000])}
        same = [memory for key in keys for memory in memory_table.by_key(ws.store, key)]
        if same and not any(memory.live for memory in same) and same[-1].status in (REJECTED, SUPERSEDED):
            turn["retired"] = f"since {same[-1].status} as {same[-1].id}"
