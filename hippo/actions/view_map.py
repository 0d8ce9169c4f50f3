"""The view of associations: single memories and their links where they are few, and topics where they are many."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from hippo.actions.viewer import Viewer
from hippo.rarity import rarity
from hippo.store import memories, survey
from hippo.terms import terms
from hippo.text import bare_words

MOST_SINGLE = 60
REST = "-"  # the topic of the memories that fit no other; no term is spelt so
_MOST_TOPICS, _CANDIDATES = 32, 500
_TELLING = 4.5  # the rarity below which a word is too common to name a topic

Link = tuple[str, str, str, float]


class Topic(NamedTuple):
    term: str
    name: str
    kinds: Counter[str]


def _neighbours(held: dict[str, set[str]], links: list[Link]) -> dict[str, list[str]]:
    """Strongest link first."""
    near: dict[str, list[str]] = {name: [] for name in held}
    for a, b, _, _ in sorted(links, key=lambda link: -link[3]):
        near[a].append(b)
        near[b].append(a)
    return near


def _group(held: dict[str, set[str]], links: list[Link], used: Sequence[str]) -> dict[str, str]:
    """The topic of each memory: a telling word that it shares with many, or else the topic of its strongest link."""
    counts = Counter(term for own in held.values() for term in own)
    usable = [t for t, many in counts.items() if 1 < many <= 0.6 * len(held) and len(t) > 2 and t.isalpha()]
    usable.sort(key=lambda term: (-counts[term], term))
    worth = {term: min(rarity(term), 8) - _TELLING for term in usable[: 4 * _CANDIDATES] if term not in used}
    best = sorted((term for term in worth if worth[term] > 0), key=lambda term: -counts[term] * worth[term])
    holders: dict[str, set[str]] = {term: set() for term in best[:_CANDIDATES]}
    for name, own in held.items():
        for term in own:
            if term in holders:
                holders[term].add(name)
    topic: dict[str, str] = {}
    for _ in range(min(_MOST_TOPICS, len(holders), int(1.2 * len(held) ** 0.5) + 1)):
        term = max(holders, key=lambda term: len(holders[term]) * worth[term])
        if len(members := holders.pop(term)) < 2:
            break
        topic.update(dict.fromkeys(members, term))
        for others in holders.values():
            others -= members
    near = _neighbours(held, links)
    for _ in range(3):
        joining = ((name, next((topic[o] for o in near[name] if o in topic), "")) for name in held if name not in topic)
        topic.update([(name, term) for name, term in joining if term])
    return {name: topic.get(name, REST) for name in held}


def _name(ws: Viewer, term: str, held: dict[str, set[str]]) -> str:
    """A term is a stem, so it is shown as the word that its memories most often spell it with."""
    if term == REST:
        return "everything else"
    some = memories.by_ids(ws.store, [name for name, own in held.items() if term in own][-6:])
    words = (word for memory in some for word in bare_words(memory.text[:600]) if word.startswith(term[:2]))
    spelt = Counter(word for word in words if word.isalpha() and terms(word) == [term])
    return spelt.most_common(1)[0][0] if spelt else term


def _among(held: dict[str, set[str]], links: list[Link]) -> list[Link]:
    return [link for link in links if link[0] in held and link[1] in held]


def _nearest(start: str, near: dict[str, list[str]], most: int) -> list[str]:
    reached = [start]
    for name in reached:
        reached += [other for other in dict.fromkeys(near[name]) if other not in reached][: most - len(reached)]
    return reached


def associations(ws: Viewer, path: Sequence[str] = (), around: str = "", divide: bool = True) -> dict[str, Any]:
    """The live memories inside a path of topics, each within the last, or those linked closest to one memory."""
    rows = survey.live_terms(ws.store)
    kinds, held = {name: kind for name, kind, _ in rows}, {name: set(own.split()) for name, _, own in rows}
    links, trail = _among(held, survey.all_links(ws.store)), []
    if around:
        held = {name: held[name] for name in _nearest(around, _neighbours(held, links), 30)} if around in held else {}
    for depth, term in enumerate(path):
        topic = _group(held, links := _among(held, links), path[:depth])
        trail.append(_name(ws, term, held))
        held = {name: own for name, own in held.items() if topic[name] == term}
    links = _among(held, links)
    view = {"live": len(rows), "count": len(held), "link_count": len(links), "trail": trail}
    topic = _group(held, links, path) if divide and len(held) > MOST_SINGLE else {}
    members: dict[str, Counter[str]] = {}
    for name, term in topic.items():
        members.setdefault(term, Counter())[kinds[name]] += 1
    if len(members) > 1:
        order = sorted(members, key=lambda term: (term == REST, -sum(members[term].values()), term))
        ties = Counter((min(pair), max(pair)) for a, b, _, _ in links if len(pair := {topic[a], topic[b]}) > 1)
        return view | {"topics": [Topic(term, _name(ws, term, held), members[term]) for term in order], "ties": ties}
    near = _neighbours(held, links)
    held = {name: held[name] for name in sorted(held, key=lambda name: -len(near[name]))[:MOST_SINGLE]}
    return view | {"memories": memories.by_ids(ws.store, held), "links": _among(held, links)}
