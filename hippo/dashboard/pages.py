"""Each page: its parameters are read, a view is asked, and what it gives is shaped for the template."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing

from hippo.dashboard import charts, maps
from hippo.dashboard.address import Address, Elsewhere, Malformed, Missing
from hippo.dashboard.views import ageing, context, evidence, failures, history, journal, memories, moments, rules
from hippo.dashboard.views import map as view_map
from hippo.dashboard.views.viewer import Place, Viewer, WithGlobal
from hippo.dashboard.wording import long_day, short_day
from hippo.history.ranking import POLICIES
from hippo.journal.offer import OPEN_LABELS
from hippo.memories import KINDS, SOURCES, STATUSES
from hippo.memories.lifecycle import PROTECTED_IMPORTANCE
from hippo.rules.review import review
from hippo.text import count
from hippo.text.terms import terms
from hippo.tools.announced import announced_characters

Values = dict[str, object]  # a template's variables
_DEEPEST = 8
_REVIEWED = 50
_COLOURS = 7
_SCHEMA = "MCP schema and instructions"


def _rules(ws: Viewer, address: Address) -> Values:
    view = rules.in_force(ws.place, address.text("id"), address.page())
    if address.text("id") and not view.rules:
        raise Missing("That rule is not in force here.", "It may have been reworded or retired.")
    return view._asdict() | {"unread_mirrors": ws.has_unread_mirrors, "checks_on": ws.settings["checks"]}


def _memories(ws: Viewer, address: Address) -> Values:
    musing = address.choice("mode", ("search", "muse")) == "muse" and bool(address.query())
    statuses = (memories.ANY, *STATUSES) if musing else (*STATUSES, memories.ANY)
    wanted = memories.Wanted(
        query=address.query(),
        musing=musing,
        status=address.choice("status", statuses),
        kind=address.choice("kind", ("", *KINDS)),
        tag=address.text("tag"),
        source=address.choice("source", ("", *SOURCES)),
        since=address.day("since"),
        until=address.day("until"),
        spot=address.text("spot"),
        curve=address.text("curve"),
        order=address.choice("order", memories.ORDERS),
        page=address.page(),
    )
    choices = {"wanted": wanted, "orders": memories.ORDERS, "all_statuses": STATUSES, "all_kinds": KINDS}
    return memories.browse(ws, wanted)._asdict() | choices | {"unread_mirrors": ws.has_unread_mirrors}


def _memory(ws: Viewer, address: Address) -> Values:
    if not (view := evidence.one(ws, address.text("id"), address.page())):
        raise Missing("There is no such memory here.", "It may have been purged, or belong to another project.")
    return view._asdict() | {"chart": charts.curves([(view.card, 1)], view.card.half_life)}


def _source(ws: Viewer, address: Address) -> Values:
    if not (view := evidence.source(ws, address.text("id"))):
        raise Missing("There is no such source.", "The memory came from no commit or file, or has been purged.")
    return {"source": view}


def _journal(ws: Viewer, address: Address) -> Values:
    only_open = bool(address.choice("only", ("", "open")))
    view = journal.by_day(
        ws, address.text("branch"), only_open, address.day("since"), address.day("until"), address.page()
    )
    return view._asdict() | {"only_open": only_open, "open_labels": OPEN_LABELS}


def _review(ws: Viewer, _: Address) -> Values:
    with closing(WithGlobal(ws.place)) as both:
        found = review(both, _REVIEWED)
    return {"waiting": found.items, "remaining": found.remaining}


def _map(ws: Viewer, address: Address) -> Values:
    path = address.text("topic").split()
    if len(path) > _DEEPEST:
        raise Malformed("topic", address.text("topic"), f"Topics go at most {_DEEPEST} deep.")
    view = view_map.associations(ws, path, address.text("around"), divide=len(path) < _DEEPEST)
    if view.live and not view.shown:
        raise Missing("That part of the map is gone.", "Topics shift as memories come and go: open the map again.")
    values = view._asdict() | {"path": path, "map": None}
    if view.topics:
        values["map"] = maps.of_topics(view.topics, view.ties)
    elif view.memories:
        values["map"] = maps.of_memories(view.memories, view.links)
    return values


def _timeline(ws: Viewer, address: Address) -> Values:
    view = ageing.timeline(ws)
    made = []
    for first, last, kinds in view.growth:
        days = f"{short_day(last)} {last.year}"
        if first != last:
            days = f"{short_day(first)} to {days}"
        label = f"{last:%b %Y}" if (last - first).days > 7 else short_day(last)
        link = address.to("/", since=first, until=last, status=memories.ANY)
        tip = f"{days}: {count(sum(kinds.values()), 'memory', 'memories')}"
        made.append(charts.Bar(label, tip, link, [(kind, kinds[kind]) for kind in KINDS]))
    return view._asdict() | {"made": charts.bars(made), "chart": charts.curves(view.curves, view.half_life)}


def _standing(ws: Viewer, address: Address) -> Values:
    view = memories.standing(ws)
    zones = {
        "fades_late": charts.path([(0, 0), *view.fades_late, (0, 1)]),
        "fades_early": charts.path([(0, 0), *view.fades_early, (0, 1)]),
    }
    return view._asdict() | {"bubbles": charts.bubbles(view.spots), "zones": zones, "protected": PROTECTED_IMPORTANCE}


def _history(ws: Viewer, address: Address) -> Values:
    policy = address.choice("order", ("relevance", *(name for name in POLICIES if name != "relevance")))
    if named := history.session_named_in(ws, address.query()):
        place, session, rest = named
        raise Elsewhere(address.to("/history", project=place.key, session=session, q=rest))
    everywhere = bool(address.text("everywhere"))
    view = history.search(ws, address.query(), address.text("session"), policy, everywhere, address.page())
    return view._asdict() | {"policy": policy, "most": history.MOST_HITS}


def _show_in(place: Place | None, ws: Viewer, address: Address) -> None:
    if place and place.key != ws.place.key:
        raise Elsewhere(address.but(project=place.key))


def _conversation(ws: Viewer, address: Address) -> Values:
    ref = address.text("turn")
    time = address.moment("at")
    if ref:
        _show_in(history.project_of_turn(ws, ref), ws, address)
    elif address.text("session") and (found := history.find_session(ws, address.text("session"))):
        place, session = found
        _show_in(place, ws, address)
        turn = moments.turn_at(ws, session, time) if time else None
        ref = next((hit["ref"] for hit in ([turn] if turn else history.opening(ws, session, 1))), "")
    if not (view := history.conversation(ws, ref)):
        raise Missing(
            "There is no such turn.", "A session is indexed when it ends or is compacted, unless it has been forgotten."
        )
    return view._asdict() | {"matched": set(terms(address.query()))}


def _failures(ws: Viewer, address: Address) -> Values:
    only = address.choice("only", ("", "repeating", "fixed"))
    return failures.failure_log(ws, only, address.page())._asdict() | {"only": only}


def _context(ws: Viewer, address: Address) -> Values:
    view = context.injections(ws, announced_characters(), address.text("session"), address.page())
    schema = view.bill["mcp_schema"]
    injected = view.bill["injected"]
    colours = {_SCHEMA: "c0"} | {why: f"c{min(at, _COLOURS)}" for at, why in enumerate(injected, 1)}
    made = []
    for session, causes in view.billed:
        parts = [("c0", schema), *((colours[why], causes[why]) for why in injected)]
        day = long_day(session.touched)
        tip = f"{day}, {count(session.prompts, 'prompt')}: {schema + sum(causes.values()):,} characters"
        made.append(charts.Bar(day.rpartition(" ")[0], tip, address.to("/context", session=session.id), parts))
    return view._asdict() | {
        "costs": {_SCHEMA: schema, **injected},
        "colours": colours,
        "chart": charts.bars(made) if made else None,
    }


# address: (template, what fills it)
PAGES: dict[str, tuple[str, Callable[[Viewer, Address], Values]]] = {
    "/rules": ("rules", _rules),
    "/": ("memories", _memories),
    "/memory": ("memory", _memory),
    "/source": ("source", _source),
    "/journal": ("journal", _journal),
    "/review": ("review", _review),
    "/map": ("map", _map),
    "/timeline": ("timeline", _timeline),
    "/standing": ("standing", _standing),
    "/history": ("history", _history),
    "/conversation": ("conversation", _conversation),
    "/failures": ("failures", _failures),
    "/context": ("context", _context),
}
