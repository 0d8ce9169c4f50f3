"""Checking a quotation against what the user typed in this project."""

from __future__ import annotations

from hippo.agents.formats import latest_turns
from hippo.agents.turn import USERS_WORDS
from hippo.base import HippoError
from hippo.history import keys
from hippo.history.hits import ref_of
from hippo.history.lookup import look_up
from hippo.history.rows import TRANSCRIPT_SHIFT, USER, role_of
from hippo.memories.quotes import LONGEST_QUOTE, Quote, clause_around, is_fair, typed_part
from hippo.secrets import mask
from hippo.store import sessions
from hippo.text import clip
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hippo.history.history_db import History
    from hippo.history.rows import Row
    from hippo.store.workspace import Workspace

_TAIL = 4 << 20  # bytes of a transcript that may not be in the index yet
_RECENT_SESSIONS = 5
_MOST_TERMS = 12
_MOST_MATCHES = 5_000


def find_quote(ws: Workspace, words: str, transcript: str = "") -> Quote:
    """The clause in which the user said these words. `transcript` is this session's, if it is known. Raises."""
    if not words.strip() or len(words) > LONGEST_QUOTE:
        raise HippoError(
            f"A quotation has from two words to {LONGEST_QUOTE:,} characters, so nothing was saved.",
            "Quote one sentence or clause of the user's.",
        )
    words = mask(words)
    unfair = ""
    for message in _messages(ws, words, transcript):
        clause = clause_around(words, message.text)
        if clause and is_fair(words, clause):
            return Quote(clause[:LONGEST_QUOTE], message.ref, message.session, message.time)
        unfair = unfair or clause
    if unfair:
        raise HippoError(
            f"{clip(words, 80)!r} leaves out too much of its clause, or a negation in it, so nothing was saved.",
            f"Quote a whole clause, such as {clip(unfair, 300)!r}.",
        )
    raise HippoError(
        f"The user did not type {clip(words, 80)!r} in this project, so nothing was saved.",
        "Copy one sentence or clause of theirs letter for letter. A paste, a script's prompt and a reply do not count.",
    )


def _messages(ws: Workspace, words: str, transcript: str) -> Iterator[Quote]:
    """The typed part of each message that may hold the words: this session's first, then the newest."""
    own = sessions.get(ws.store, ws.session)
    yield from _from_transcript(ws, ws.session, transcript or (own.transcript if own else ""))
    for row in look_up(ws, lambda index: _indexed(index, words)) or ():
        yield Quote(typed_part(row.kind, row.text), ref_of(row.session, row.key), row.session, row.time)
    for session in sessions.latest(ws.store, _RECENT_SESSIONS):
        if session.id != ws.session:
            yield from _from_transcript(ws, session.id, session.transcript)


def _indexed(index: History, words: str) -> list[Row]:
    wanted = list(dict.fromkeys(terms(words)))[:_MOST_TERMS]
    numbers = index.matching([[term] for term in wanted], None, _MOST_MATCHES) if wanted else []
    matching = {n >> TRANSCRIPT_SHIFT for n in numbers if role_of(n) == USER}
    latest = [transcript for transcript, _ in index.main_transcripts()]
    chosen = [transcript for transcript in latest if transcript in matching] or latest
    return [row for transcript in chosen for row in reversed(index.persons_messages(transcript))]


def _from_transcript(ws: Workspace, session: str, transcript: str) -> Iterator[Quote]:
    for turn in reversed(latest_turns(ws.project.root, transcript, _TAIL)):
        if turn.kind in USERS_WORDS and not (turn.scripted or turn.sidechain):
            pieces = keys.prose(turn.text) or [""]
            ref = ref_of(session, keys.key_of(turn.id or turn.time, 0, pieces[0]))
            yield Quote(typed_part(turn.kind, "\n".join(pieces)), ref, session, turn.moment or ws.now)
