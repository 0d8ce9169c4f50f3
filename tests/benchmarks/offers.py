"""When the prompt hook speaks, as the store grows.

python -m tests.benchmarks.offers DATA_FOLDER
"""

import random
import sys
from collections import Counter

from hippo.memories.search import offers
from tests.benchmarks.ablation import questions
from tests.benchmarks.corpus import fill, filler, labelled, scratch_project, share, table

LOG = "".join(f"2026-03-02 10:{n:02}:07 INFO worker-{n % 4} heartbeat ok, lag {n * 13} ms\n" for n in range(50))


def measure(texts, related, unrelated):
    """`related` pairs a prompt with the texts that it calls for. One that calls for none of these is left out."""
    count = Counter()
    with scratch_project() as ws:
        fill(ws, texts)

        def finds(prompt, wanted):
            return any(text[:50] in hit.memory.text for hit in offers(ws, prompt) for text in wanted)

        for group, prompt, wanted in related:
            if not set(wanted).isdisjoint(texts):
                count.update({group: 1, f"{group} found": finds(prompt, wanted)})
                count[f"{group} above a log"] += finds(f"{prompt}\n{LOG}", wanted)
                count[f"{group} below a log"] += finds(LOG + prompt, wanted)
        for case in unrelated:
            spoke = bool(offers(ws, case["prompt"]))
            count.update(unrelated=1, false=spoke, acknowledged=spoke and case["kind"] == "ack")
    return count


def main(folder):
    lessons, prompts = labelled(folder)
    own = questions()
    related = [("labelled", p["prompt"], [lessons[name] for name in p["lessons"]]) for p in prompts if p["lessons"]]
    related += [("held out", asked["paraphrase"], [text]) for text, asked in own]
    unrelated = [case for case in prompts if not case["lessons"]]
    texts = [*lessons.values(), *(text for text, _ in own)]
    rng = random.Random(1)
    rng.shuffle(texts)
    others = filler(folder, rng)
    small = (measure(texts[at : at + 20], related, unrelated) for at in range(0, len(texts) - 19, 20))
    counts = {20: sum(small, Counter())}
    counts |= {size: measure([*texts, *others][:size], related, unrelated) for size in (500, 2_000, 10_000)}
    table(
        ["Memories", "Found", "Above a log", "Below a log", "Found, held out", "False", "On acknowledgements"],
        [
            [
                f"{size:,}",
                *(
                    share(count[f"labelled {how}"], count["labelled"])
                    for how in ("found", "above a log", "below a log")
                ),
                share(count["held out found"], count["held out"]),
                share(count["false"], count["unrelated"]),
                count["acknowledged"],
            ]
            for size, count in counts.items()
        ],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
