"""Why the `semantic` extra has two models: each of them at both jobs.

    python -m tests.benchmarks.models DATA_FOLDER

History is LoCoMo, in hippo's ranking. Memories are the ablation's synonym queries, among 500, by the cosine alone.
"""

import os
import random
import sys
import time
from statistics import mean
from unittest import mock

from hippo.history import meaning
from hippo.semantic import choice as models
from hippo.semantic import sentence_files, sentence_model
from hippo.semantic import static_model as embedding
from tests.benchmarks.ablation import RANKED_AT, questions
from tests.benchmarks.corpus import filler, labelled, scratch_project, table
from tests.benchmarks.retrieval import apart, locomo, run


def synonyms(model, folder):
    """The mean reciprocal rank."""
    cases = questions()
    others = filler(folder, random.Random(1))
    vectors = model.embed([*(text for text, _ in cases), *labelled(folder)[0].values(), *others][:RANKED_AT])
    cosines = (model.cosines(model.embed([asked["synonym"]]), vectors) for _, asked in cases)
    return mean(1 / sum(cosine >= each[at] for cosine in each) for at, each in enumerate(cosines))


def row(name, model, folder):
    texts = [text for sessions, _ in locomo(folder) for *_, turns in sessions for _, text in turns][:1000]
    model.embed(texts[:1])
    started = time.perf_counter()
    model.embed(texts)
    speed = len(texts) / (time.perf_counter() - started)
    with mock.patch.object(models, "for_history", lambda: model):
        scores = run(locomo(folder), apart)
    recalls = (f"{100 * mean(scores[measure]):.1f}" for measure in ("session R@10", "turn R@10"))
    return name, *recalls, f"{synonyms(model, folder):.2f}", f"{speed:,.0f}"


def main(folder):
    os.environ["HIPPO_SEMANTIC"] = "1"
    rows = [row("WordLlama", embedding, folder)]
    # A sentence model is given the question whole, as it was trained to be.
    with (
        scratch_project(),
        mock.patch.object(meaning, "_telling_words", lambda _index, question, _dates: [question]),
        mock.patch.object(sentence_model, "embed_weighted", sentence_model.embed, create=True),
    ):
        sentence_files.require()
        rows.append(row("MiniLM", sentence_model, folder))
    table(("Model", "Session R@10", "Turn R@10", "Synonyms, MRR", "Turns embedded a second"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
