"""Does a memory that was marked bad stay out of the top five, also when a fifth of the marks are wrong?

python -m tests.benchmarks.marks

Each true memory gets a misleading rival on the same subject. A round asks every question, and marks those
of the pair that it is shown: the true one good, the rival bad. A wrong mark says the opposite.
"""

import random
from collections import Counter

from hippo.memories.correct import outcome
from hippo.memories.recall import recall
from tests.benchmarks.ablation import questions
from tests.benchmarks.corpus import fill, scratch_project, share, table

SEEDS, ROUNDS = 10, 3


def trial(seed, wrong):
    """A count for the state before any mark, and one after each round."""
    rng, cases, counts = random.Random(seed), questions(), []
    with scratch_project() as ws:
        true = fill(ws, [text for text, _ in cases])
        rivals = fill(ws, [f"{asked['keyword']}: the old wiki page has the right way to do it" for _, asked in cases])
        marked_bad = set()
        for _ in range(ROUNDS + 1):
            count, shown = Counter(), []
            for (_, asked), good, bad in zip(cases, true, rivals):
                top = [hit.memory.id for hit in recall(ws, asked["keyword"], 5)[0]]
                count.update(asked=1, true=good in top, rival=bad in top, marked=not marked_bad.isdisjoint(top))
                shown += [(name, name == good) for name in top if name in (good, bad)]
            counts.append(count)
            for name, helped in shown:
                verdict = helped != (rng.random() < wrong)
                outcome(ws, [name], verdict)
                (marked_bad.discard if verdict else marked_bad.add)(name)
    return counts


def main(*_):
    rows = []
    for wrong in (0, 0.2):
        trials = [trial(seed, wrong) for seed in range(SEEDS if wrong else 1)]
        for done in (0, 1, ROUNDS) if wrong == 0 else (1, ROUNDS):
            count = sum((counts[done] for counts in trials), Counter())
            shares = (share(count[name], count["asked"]) for name in ("marked", "rival", "true"))
            rows.append([done, f"{wrong:.0%}", *shares])
    table(["Rounds of marks", "Wrong marks", "Marked bad in the top five", "Misleading one", "True one"], rows)


if __name__ == "__main__":
    main()
