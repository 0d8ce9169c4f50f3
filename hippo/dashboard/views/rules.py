"""The view of the rules in force: the user's words behind each, and the calls that its check has refused."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from hippo.base import HippoError
from hippo.dashboard.views import moments
from hippo.dashboard.views.memories import PAGE, Paging, paged
from hippo.dashboard.views.viewer import Place, Viewer, WithGlobal, from_each_project
from hippo.fixes import refusals
from hippo.memories import Memory, memory_table, quotes
from hippo.memories.citations import hit_of_quote
from hippo.memories.correct import replaced_by
from hippo.memories.injection import live_rules
from hippo.rules.quotations import quotations, said_before
from hippo.store import Store, events

if TYPE_CHECKING:
    from hippo.history.hits import TurnHit

_LATEST_REFUSALS = 5
_INSISTED = "the agent insisted"  # how the hook opens its note of a second attempt


class Refusal(NamedTuple):
    place: Place
    session: str
    time: float
    sequel: str  # what came of it, if the agent made the call again


class Rule(NamedTuple):
    memory: Memory
    quotes: list[TurnHit]  # oldest first
    said_before: TurnHit | None
    refusals: list[tuple[Refusal, TurnHit | None]]  # those shown, newest first, each with its turn
    on_record: int  # all that could be shown


class Rules(NamedTuple):
    rules: list[Rule]
    paging: Paging  # of the rules, or of the refusals of the one that was asked for
    totals: dict[str, int]


def _wordings(store: Store, rule: Memory) -> list[Memory]:
    """The rule, and those that it has replaced."""
    found = [rule]
    for later in found:
        found += [earlier for earlier in replaced_by(store, later) if all(earlier.id != m.id for m in found)]
    return found


def _refusals_in(viewer: Viewer, ids: set[str], rule: Memory) -> list[Refusal]:
    if rule.scope == "global":  # it may have begun as this project's
        ids = ids | {m.id for twin in memory_table.with_text(viewer.store, rule) for m in _wordings(viewer.store, twin)}
    found = []
    for name in ids:
        made = refusals.for_rule(viewer.store, name)
        judged = events.latest(viewer.store, -1, "judged", memory=name) if made else []
        sequels = {}
        for event in judged:
            earlier = [
                (session, time) for session, time in made if session == event["session"] and time <= event["time"]
            ]
            if earlier and event.get("why", "").startswith(_INSISTED):
                sequels[earlier[0]] = event["why"]
        found += [Refusal(viewer.place, session, time, sequels.get((session, time), "")) for session, time in made]
    return found


def _refusals(ws: Viewer, rule: Memory) -> list[Refusal]:
    """Newest first. A rewording keeps the count and a new meaning does not, so the count says how far back they go."""
    if not rule.refused:
        return []
    ids = {memory.id for memory in _wordings(ws.store_of(rule.scope), rule)}
    found = from_each_project(ws, lambda viewer: _refusals_in(viewer, ids, rule))
    return sorted(found, key=lambda refusal: -refusal.time)[: rule.refused]


def _with_turn(refusal: Refusal) -> tuple[Refusal, TurnHit | None]:
    with closing(Viewer(refusal.place)) as viewer:
        return refusal, moments.refused_call(viewer, refusal.session, refusal.time)


def _rule(ws: Viewer, memory: Memory, shown: list[Refusal], on_record: int) -> Rule:
    try:
        said = quotations(ws, memory)
        before = None if said else said_before(ws, memory)
    except HippoError:  # the History page says what is wrong with the index
        said = [hit_of_quote(quote) for quote in quotes.behind(ws.store_of(memory.scope), memory)]
        before = None
    return Rule(memory, said, before, [_with_turn(refusal) for refusal in shown], on_record)


def in_force(place: Place, only: str, page: int) -> Rules:
    """Each rule with its latest refusals, or `only` the one with this id and a page of all of them."""
    with closing(WithGlobal(place)) as ws:
        every = live_rules(ws)
        totals = {
            "rules": len(every),
            "checked": sum(bool(rule.checks) for rule in every),
            "refused": sum(rule.refused for rule in every),
            "repeated": sum(max(0, rule.taught - 1) for rule in every),
        }
        listed, paging = paged([rule for rule in every if only in ("", rule.id)], page)
        rules = []
        for memory in listed:
            found = _refusals(ws, memory)
            shown = found[:_LATEST_REFUSALS]
            if only:
                on_page, paging = paged(found, page, PAGE)
                shown = list(on_page)
            rules.append(_rule(ws, memory, shown, len(found)))
        return Rules(rules, paging, totals)
