"""Reading around a turn: the request that led to it, and the reply that answered it. Standard library only."""

from __future__ import annotations

from hippo.agents import turn
from hippo.history.excerpts import relevance
from hippo.history.rows import USER, role_of
from hippo.text.requests import is_request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hippo.history.history_db import History
    from hippo.history.rows import Row

_MOST_REPLIES = 30  # of one exchange, from its end
_MOST_PROMPTS = 20  # that are looked through for a request
_CLOSING_WEIGHT = 2.0  # the last reply sums up, so it wins unless another has a word or two more of the question


def request_before(index: History, n: int) -> Row | None:
    """The last thing that the user asked for before this turn. "Yes, go on" asks for nothing of its own."""
    said = index.users_turns_before(n, _MOST_PROMPTS)
    for row in said:
        if row.kind == turn.PLAN:
            return row
        if row.kind != turn.ANSWER and is_request(row.text):
            return row
    return None


def replies_after(index: History, first: int, last: int = 0) -> list[Row]:
    """What the agent said after the turn `first`, until the user next spoke after the turn `last`."""
    return index.replies_between(first, index.next_users_turn(last or first), _MOST_REPLIES)


def best_reply(replies: list[Row], wanted: Sequence[str], for_reason: bool) -> Row | None:
    def worth(row: Row) -> tuple[float, int]:
        closing = _CLOSING_WEIGHT if row.start == replies[-1].start else 0.0
        return relevance(row.text, wanted, for_reason) + closing, row.n

    return max(replies, key=worth, default=None)


def answer_to(index: History, row: Row, wanted: Sequence[str], for_reason: bool) -> Row | None:
    """The agent's answer to what the user said in this turn."""
    if role_of(row.n) != USER:
        return None
    return best_reply(replies_after(index, row.n), wanted, for_reason)
