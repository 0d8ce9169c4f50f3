"""The user's words behind memories: whether they were said, and where they are kept."""

from __future__ import annotations

from hippo.agents.turn import ANSWER
from hippo.agents.typed import GAP, own_words
from hippo.base.lean import loads
from hippo.text import is_negated, is_unspaced, one_line, word_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hippo.memories import Memory
    from hippo.store import Store

LONGEST_QUOTE = 2_000
_SAME_SIGN = {"’": "'", "‘": "'", "“": '"', "”": '"', "\n": " "}
_EDGES = " \"'.,;:!?…。！？，、；"
_ENDS_BEFORE_A_SPACE = ".,;:!?"
_ENDS = "\n。！？，、；।؟—"
_ENOUGH_WORDS = 3  # for part of a clause; a whole one needs two


class Quote:
    """The user's words behind a memory, masked."""

    __slots__ = ("ref", "session", "text", "time")

    def __init__(self, text: str, ref: str, session: str, time: float) -> None:
        self.text = text
        self.ref = ref
        self.session = session
        self.time = time


def typed_part(kind: str, text: str) -> str:
    """What the user wrote of a turn. An answer comes as `"question" → "answer"`, and the question is the agent's."""
    if kind == ANSWER:
        return "\n".join(piece.partition('", "')[0].removesuffix('"') for piece in text.split('" → "')[1:])
    return own_words(text)


def _comparable(text: str) -> str:
    """Letter for letter, so that a place in it is the same place in the text."""
    return "".join(_SAME_SIGN.get(letter) or letter.lower()[0] for letter in text)


def _ends_a_clause(text: str, at: int) -> bool:
    return text[at] in _ENDS or (text[at] in _ENDS_BEFORE_A_SPACE and not text[at + 1 : at + 2].strip())


def _splits_a_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and pair.isalnum() and not any(map(is_unspaced, pair))


def clause_around(words: str, typed: str) -> str:
    """The whole clauses that hold the words, as they were typed; empty if there are none.

    Capitals, spacing and the style of quotation marks make no difference.
    """
    wanted = _comparable(one_line(words)).strip(_EDGES)
    text = "\n".join(one_line(line) for line in typed.split("\n") if line.strip())
    comparable = _comparable(text)
    start = comparable.find(wanted) if wanted and GAP not in wanted else -1
    while start >= 0 and (_splits_a_word(text, start) or _splits_a_word(text, start + len(wanted))):
        start = comparable.find(wanted, start + 1)
    if start < 0:
        return ""
    end = start + len(wanted)
    while start > 0 and not _ends_a_clause(text, start - 1):
        start -= 1
    while end < len(text) and not _ends_a_clause(text, end):
        end += 1
    if text[end : end + 1] in ("?", "？"):
        end += 1
    return one_line(text[start:end])


def is_fair(words: str, clause: str) -> bool:
    """Whether the words may stand for their clause: they are enough of it, and leave out no negation."""
    wanted = _comparable(one_line(words)).strip(_EDGES)
    before, _, after = _comparable(clause).partition(wanted)
    if is_negated(before) or (is_negated(after) and not after.isascii()):  # in Japanese a negation comes last
        return False
    is_whole = not any(map(str.isalnum, before + after))
    return word_count(wanted) >= (2 if is_whole else _ENOUGH_WORDS)


def add(store: Store, memory_id: str, quote: Quote) -> None:
    row = (memory_id, quote.ref, quote.session, quote.time, quote.text)
    store.db.execute("INSERT OR REPLACE INTO quotes VALUES (?, ?, ?, ?, ?)", row)
    store.note_change("quotes", memory_id)


def of(store: Store, memory_id: str) -> list[Quote]:
    """Oldest first."""
    sql = "SELECT text, ref, session, time FROM quotes WHERE memory = ? AND text != '' ORDER BY time"
    return [Quote(*row) for row in store.rows(sql, (memory_id,))]


def behind(store: Store, memory: Memory) -> list[Quote]:
    """Those that may be shown as its evidence. The user's words do not back what somebody's commit has made of it."""
    return [] if memory.from_repository else of(store, memory.id)


def without_words(store: Store) -> list[str]:
    """The references of those that were saved from a sandbox."""
    return [ref for (ref,) in store.rows("SELECT DISTINCT ref FROM quotes WHERE text = ''")]


def give_words(store: Store, ref: str, text: str) -> None:
    store.db.execute("UPDATE quotes SET text = ? WHERE ref = ? AND text = ''", (text, ref))


def cited_refs(store: Store) -> set[str]:
    """The references of the turns that some memory rests on, whatever has become of it."""
    origins = store.rows("""SELECT origin FROM memories WHERE instr(origin, '"refs":')""")
    return {ref for (origin,) in origins for ref in loads(origin).get("refs", ())}


def was_shown(store: Store, digest: str, key: int) -> bool:
    """Whether a catch-up page has had a message with this digest, or `reflect` the one with this key."""
    sql = "SELECT 1 FROM caught_up WHERE digest = ? UNION ALL SELECT 1 FROM reflected WHERE key = ?"
    return bool(store.value(sql, (digest, key)))


def mark_shown(store: Store, digests: Iterable[str]) -> None:
    for digest in digests:
        store.db.execute("INSERT OR IGNORE INTO caught_up VALUES (?)", (digest,))
        store.note_change("caught_up", digest)


def any_from(store: Store, sessions: list[str]) -> bool:
    return any(store.value("SELECT 1 FROM quotes WHERE session = ?", (name,)) for name in sessions)


def all_shown(store: Store) -> list[str]:
    return [digest for (digest,) in store.rows("SELECT digest FROM caught_up")]
