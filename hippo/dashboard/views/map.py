"""The view of associations: single memories and their links where they are few, and topics where they are many."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from hippo.dashboard.views import survey
from hippo.dashboard.views.viewer import Viewer
from hippo.memories import Memory, memory_table
from hippo.text.terms import rarity, terms

MOST_SINGLE = 60
REST = "-"  # the topic of the memories that fit no other; no term is spelt so
_WORD = re.compile(r"[^\W\d_]+")
_MOST_TOPICS = 32
_CANDIDATES = 500
# Rarity alone cannot tell "commit" from "instead". These words name no subject, however many memories share them.
_VAGUE = frozenset(
    terms(
        "about above actually add after again already also always another approach avoid because before being "
        "better between both call can cannot case change check clean code come complete correct could create current "
        "different directly does done during each ensure even every everything exactly existing fail file find first "
        "fix follow found full get give good great handle here however implement implementation include instead into "
        "issue just keep know last later let like line look make many may mean might more most much multiple must need "
        "never new next none not now once one only other over own pass per perfect prefer read ready really remove "
        "require return right run same see set should show since some specific start still such sure take than then "
        "there thing three through two under understand unless until update use verify via want way well when where "
        "whether while will without work would write yet"
    )
)

Link = tuple[str, str, str]


class Topic(NamedTuple):
    term: str
    name: str
    kinds: Counter[str]


class Associations(NamedTuple):
    """It has either topics and the ties between them, or single memories and their links."""

    live: int
    shown: int  # memories in this part of the map
    link_count: int
    trail: list[str]  # the names of the topics that lead here
    topics: list[Topic]
    ties: Counter[tuple[str, str]]
    memories: list[Memory]
    links: list[Link]


def _neighbours(held: dict[str, set[str]], links: list[Link]) -> dict[str, list[str]]:
    near: dict[str, list[str]] = {name: [] for name in held}
    for a, b, _ in links:
        near[a].append(b)
        near[b].append(a)
    return near


def _names_a_subject(term: str) -> bool:
    """Scripts without spaces are indexed in pairs of characters, so there two are enough."""
    return term.isalpha() and len(term) > (2 if term.isascii() else 1) and term not in _VAGUE


def _group(held: dict[str, set[str]], links: list[Link], used: Sequence[str]) -> dict[str, str]:
    """The topic of each memory: a telling word that it shares with many, or else the topic of a linked one."""
    counts = Counter(chain.from_iterable(held.values()))
    shared = (term for term, many in counts.items() if 1 < many <= 0.6 * len(held) and term not in used)
    best = sorted(filter(_names_a_subject, shared), key=lambda term: (-counts[term], term))[:_CANDIDATES]
    worth = {term: 1 + min(rarity(term), 6) for term in best}
    holders: dict[str, set[str]] = {term: set() for term in best}
    wanted = set(best)
    for name, own in held.items():
        for term in wanted & own:
            holders[term].add(name)
    topic: dict[str, str] = {}
    for _ in range(min(_MOST_TOPICS, len(holders), int(1.2 * len(held) ** 0.5) + 1)):
        term = max(holders, key=lambda term: len(holders[term]) * worth[term])
        if len(members := set(holders[term])) < 2:
            break
        topic.update(dict.fromkeys(members, term))
        for name in members:
            for other in wanted & held[name]:
                holders[other].discard(name)
    for a, b, _ in links:
        if (a in topic) != (b in topic):
            topic[a] = topic[b] = topic.get(a) or topic[b]
    return {name: topic.get(name, REST) for name in held}


def _name(ws: Viewer, term: str, held: dict[str, set[str]]) -> str:
    """A term is a stem, so it is shown as the word that its memories most often spell it with."""
    if term == REST:
        return "everything else"
    some = memory_table.by_ids(ws.store, islice((name for name, own in held.items() if term in own), 6))
    words = (word.lower() for memory in some for word in _WORD.findall(memory.text[:600]))
    spelt = Counter(word for word in words if word.startswith(term[:2]) and term in terms(word)[-1:])
    return spelt.most_common(1)[0][0] if spelt else term


def _among(held: dict[str, set[str]], links: list[Link]) -> list[Link]:
    return [link for link in links if link[0] in held and link[1] in held]


def _nearest(start: str, near: dict[str, list[str]], most: int) -> list[str]:
    reached = [start]
    for name in reached:
        reached += [other for other in dict.fromkeys(near[name]) if other not in reached][: most - len(reached)]
    return reached


def associations(ws: Viewer, path: Sequence[str] = (), around: str = "", divide: bool = True) -> Associations:
    """The live memories inside a path of topics, each within the last, or those linked closest to one memory."""
    rows = survey.live_terms(ws.store)
    kinds = {name: kind for name, kind, _ in rows}
    held = {name: set(own.split()) for name, _, own in rows}
    links = _among(held, survey.all_links(ws.store))
    trail = []
    if around:
        held = {name: held[name] for name in _nearest(around, _neighbours(held, links), 30)} if around in held else {}
        links = _among(held, links)
    for depth, term in enumerate(path):
        topic = _group(held, links, path[:depth])
        trail.append(_name(ws, term, held))
        held = {name: own for name, own in held.items() if topic[name] == term}
        links = _among(held, links)
    view = Associations(len(rows), len(held), len(links), trail, topics=[], ties=Counter(), memories=[], links=[])
    topic = _group(held, links, path) if divide and len(held) > MOST_SINGLE else {}
    members: dict[str, Counter[str]] = {}
    for name, term in topic.items():
        members.setdefault(term, Counter())[kinds[name]] += 1
    if len(members) > 1:
        order = sorted(members, key=lambda term: (term == REST, -sum(members[term].values()), term))
        ends = ((topic[a], topic[b]) for a, b, _ in links)
        ties = Counter((a, b) if a < b else (b, a) for a, b in ends if a != b)
        return view._replace(topics=[Topic(term, _name(ws, term, held), members[term]) for term in order], ties=ties)
    near = _neighbours(held, links)
    held = {name: held[name] for name in sorted(held, key=lambda name: -len(near[name]))[:MOST_SINGLE]}
    return view._replace(memories=memory_table.by_ids(ws.store, held), links=_among(held, links))
