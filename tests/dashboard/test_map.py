"""The map: topics that lead down to every memory, and a layout in which nothing overlaps."""

import random
from itertools import combinations

import pytest

from hippo.dashboard.layout import arrange
from hippo.memories import Memory
from hippo.memories.consolidate import consolidate
from hippo.memories.remember import remember_all


@pytest.mark.parametrize("many", [1, 2, 25, 60])
def test_discs_do_not_overlap_and_linked_ones_lie_closer(many):
    chance = random.Random(many)
    radii = [chance.choice([36, 36, 36, 120]) for _ in range(many)]
    springs = [(a, a + 10, 1.0) for a in range(many - 10)]
    points = arrange(radii, springs, 0.62, 0.018)
    gaps = {(a, b): abs(points[a] - points[b]) - radii[a] - radii[b] for a, b in combinations(range(many), 2)}
    assert len(points) == many and min(gaps.values(), default=0) > -1
    if springs:
        assert sum(gaps[a, b] for a, b, _ in springs) / len(springs) < 0.4 * sum(gaps.values()) / len(gaps)


def test_many_memories_become_topics_that_lead_to_each_of_them(site, ws):
    subjects = ("migrations", "invoices", "webhooks")
    texts = [f"Always check {subject} {n}." for n, subject in enumerate(subjects * 30)] + ["Tabs are four wide."]
    list(remember_all(ws, [Memory(text, "import") for text in texts]))
    consolidate(ws, ws.store)
    page, topics = site.words("/map"), site.links("/map", "/map?topic")
    assert all(f"{subject} 30" in page for subject in subjects) and "everything else 1" in page
    reached = [link for topic in topics for link in site.links(topic, "/memory")]
    assert len(reached) == len(set(reached)) == len(texts)


def test_memories_with_no_topic_are_cut_and_the_page_says_so(site, ws):
    list(remember_all(ws, [Memory(f"Ticket {n}.", "import") for n in range(70)]))
    assert "These are the 60 with the most links" in site.words("/map")


def test_the_map_around_a_memory_follows_its_links(site, box):
    first = box.remember("Payment webhooks carry a signature from the billing gateway.")
    second = box.remember("The billing gateway rotates its signature key monthly.")
    box.remember("Tabs are four wide.")
    assert "3 memories, 1 link" in site.words("/map")
    assert sorted(site.links(f"/map?around={first}", "/memory")) == sorted(f"/memory?id={n}" for n in (first, second))
