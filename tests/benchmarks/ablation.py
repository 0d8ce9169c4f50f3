"""What each mechanism does for recall, by kind of query, and how often an unrelated question gets an answer.

python -m tests.benchmarks.ablation DATA_FOLDER

The row on meaning needs the `semantic` extra, and downloads its sentence model.
"""

import os
import random
import sys
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from unittest import mock

from hippo.memories import hypervectors, ranking, recall, search
from hippo.memories.muse import Association, spread
from hippo.project.settings import Settings
from hippo.semantic import choice as models
from hippo.semantic import sentence_files
from hippo.text import terms
from hippo.upkeep import vectors
from tests.benchmarks.corpus import fill, filler, labelled, scratch_project, share, table

KINDS = ("keyword", "typo", "paraphrase", "synonym")
SIZES = (20, 500, 10_000)
RANKED_AT = 500
plain_search = recall.search


def misspelt(query, rng):
    """One slip, never in the first letter, in each word of five letters or more."""

    def slip(word):
        at, letter = rng.randrange(1, len(word) - 1), rng.choice("aeinrst")
        head, here, after, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
        return head + rng.choice([after + here, after, letter + after, here + letter + after]) + tail

    return " ".join(slip(word) if len(word) > 4 else word for word in query.split())


def questions():
    """(memory, {kind: query})"""
    rng, lines = random.Random(1), Path(__file__).with_name("questions.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split(" | ") for line in lines if not line.startswith("#"))
    return [(text, dict(zip(KINDS, (words, misspelt(words, rng), *others)))) for text, words, *others in rows]


@lru_cache(maxsize=20_000)
def trigram_vector(text):
    return hypervectors.bundle(hypervectors.atom(text[at : at + 3].lower()) for at in range(len(text) - 2))


def with_hypervectors(encode):
    def searching(ws, stores, text, *rest):
        hits = plain_search(ws, stores, text, *rest)
        for hit in hits:
            hit.relevance *= 1 + max(0, hypervectors.similarity(encode(text), encode(hit.memory.text)))
        return ranking.best_first(hits)

    return mock.patch.object(recall, "search", searching)


def spreading(ws, stores, text, *rest):
    hits = {hit.memory.id: hit for hit in plain_search(ws, stores, text, *rest)}
    for seed in list(hits.values())[:3]:
        for found in spread(ws.store, [Association(seed.memory, seed.relevance, [])], 1)[1:]:
            unmatched = ranking.Hit(found.memory, ranking.Query([], {}, set()), 0, 30, ws.now)
            hits.setdefault(found.memory.id, unmatched).relevance += found.activation
    return ranking.best_first(list(hits.values()))


def variants():
    yield "default", nullcontext()
    yield "without typo repair", mock.patch.object(recall, "_repairs", lambda *_: {})
    yield "without general rarity", mock.patch.object(search, "rarity", lambda _: 5.5)
    yield "without the store's own counts", mock.patch.object(ranking, "_FEW", 10**9)
    yield "without weight for opening words", mock.patch.object(ranking, "_OPENING", 0)
    yield "without abstaining", mock.patch.object(ranking, "answers", lambda *_: True)
    yield "with spreading along related links", mock.patch.object(recall, "search", spreading)
    yield "with hypervectors of terms", with_hypervectors(lambda text: hypervectors.encode(terms.terms(text)))
    yield "with hypervectors of trigrams", with_hypervectors(trigram_vector)
    if models.are_installed():
        yield "with meaning (`semantic`)", mock.patch.dict(os.environ, HIPPO_SEMANTIC="1")


def reciprocal_rank(ws, query, wanted):
    hits = recall.recall(ws, query)[0]
    return next((1 / rank for rank, hit in enumerate(hits, 1) if hit.memory.id in wanted), 0)


def main(folder):
    cases = questions()
    others = filler(folder, random.Random(1))
    lessons, prompts = labelled(folder)
    unrelated = [case["prompt"] for case in prompts if case["kind"] == "chat"]
    ranks, false = {}, {}
    for size in SIZES:
        with scratch_project() as ws:
            ids = fill(ws, [*(text for text, _ in cases), *lessons.values(), *others][:size])
            named = dict(zip(lessons, ids[len(cases) :]))
            sets = {kind: [(asked[kind], {name}) for (_, asked), name in zip(cases, ids)] for kind in KINDS}
            sets["lessons"] = [(p["prompt"], {named.get(n) for n in p["lessons"]}) for p in prompts if p["lessons"]]
            for name, patched in variants():
                with patched:
                    ws.settings = Settings(ws.project.root)
                    vectors.catch_up(ws)
                    assert not ws.settings["semantic"] or sentence_files.are_ready()
                    false[name, size] = sum(bool(recall.recall(ws, query)[0]) for query in unrelated)
                    for kind in sets if size >= RANKED_AT else ():
                        found = [reciprocal_rank(ws, query, wanted) for query, wanted in sets[kind]]
                        ranks[name, size, kind] = sum(found) / len(found)
    table(
        ["Recall", *sets, "all, at 10,000", *(f"false at {size:,}" for size in SIZES)],
        [
            [
                name,
                *(f"{ranks[name, RANKED_AT, kind]:.2f}" for kind in sets),
                f"{sum(ranks[name, SIZES[-1], kind] for kind in sets) / len(sets):.2f}",
                *(share(false[name, size], len(unrelated)) for size in SIZES),
            ]
            for name, _ in variants()
        ],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
