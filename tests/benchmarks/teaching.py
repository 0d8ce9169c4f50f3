"""Fit the weights of the reminder's cues, and measure the reminder on each project with that project left out.

python -m tests.benchmarks.teaching DATA_FOLDER
"""

import json
import sys
from pathlib import Path

import numpy
from hippo.model.language.teaching import LIKELY, NOTHING, features_of, is_off_topic, prose_sentences
from hippo.model.language.teaching_cues import WEIGHTS

from hippo.model.sessions.turn import PROMPT, USERS_WORDS
from hippo.words.text import one_line
from tests.benchmarks.corpus import projects, share, table, turns_of

COUNTS_AS = {"sure": 4, "maybe": 2, "": 1, "invented": 3}
PENALTY = 3


def messages_of(paths):
    turns = (turn for path in paths for turn in turns_of(path) if turn.kind in USERS_WORDS and not turn.sidechain)
    return list({(turn.id, turn.text): turn for turn in turns}.values())


def examples_in(messages, labels):
    """(features, whether it teaches, weight) by sentence. The other sentences of a teaching message are left out."""
    found = {}
    for message in messages:
        quotes = {one_line(label["quote"]): label["grade"] for label in labels}
        quotes = {quote: grade for quote, grade in quotes.items() if quote in one_line(message.text)}
        for sentence in map(one_line, prose_sentences(message.text)):
            grades = [
                g for quote, g in quotes.items() if quote in sentence or (len(sentence) > 15 and sentence in quote)
            ]
            if grades or not quotes:
                weight = COUNTS_AS[max(grades, default="")]
                found[sentence] = (features_of(sentence, len(message.text)), bool(grades), weight)
    return list(found.values())


def invented():
    lines = Path(__file__).with_name("teaching_examples.txt").read_text(encoding="utf-8").splitlines()
    return [(features_of(line[2:], 0), line[0] == "+", COUNTS_AS["invented"]) for line in lines if line[0] != "#"]


def fit(examples):
    """Logistic regression with a squared penalty, by Newton's method. The last column is the constant."""
    names = sorted({name for features, _, _ in examples for name in features})
    x = numpy.array([[name in features for name in names] + [True] for features, _, _ in examples], float)
    teaches = numpy.array([example[1] for example in examples], float)
    counts = numpy.array([example[2] for example in examples], float)
    penalty = numpy.diag([PENALTY] * len(names) + [0])
    weights = numpy.zeros(len(names) + 1)
    for _ in range(20):
        chance = 1 / (1 + numpy.exp(-x @ weights))
        gradient = x.T @ (counts * (chance - teaches)) + penalty @ weights
        weights -= numpy.linalg.solve((x.T * counts * chance * (1 - chance)) @ x + penalty, gradient)
    return {name: round(10 * weight) for name, weight in zip(names, weights)}


def measured(weights, messages, labels):
    def score(text):
        sentences = (features_of(sentence, len(text)) for sentence in prose_sentences(text))
        return max((sum(weights.get(name, 0) for name in features) for features in sentences), default=NOTHING)

    prompts = [message.text for message in messages if message.kind == PROMPT]
    reminded = [one_line(text) for text in prompts if score(text) >= LIKELY and not is_off_topic(text)]
    sure = [one_line(label["quote"]) for label in labels if label["grade"] == "sure"]
    reached = sum(any(quote in text for text in reminded) for quote in sure)
    return [share(len(reminded), len(prompts)), f"{reached} of {len(sure)}"]


def main(folder):
    messages = {name: messages_of(paths) for name, paths in projects(folder).items()}
    every = json.loads(Path(folder, "teachings.json").read_text(encoding="utf-8"))
    labels = {name: [label for label in every if label["project"] == name] for name in messages}
    examples = {name: examples_in(messages[name], labels[name]) for name in messages if labels[name]}

    def fit_without(left_out):
        return fit(invented() + [example for name in examples if name != left_out for example in examples[name]])

    rows = [
        [name, *measured(WEIGHTS, said, labels[name]), *measured(fit_without(name), said, labels[name])]
        for name, said in messages.items()
    ]
    table(["Project", "Prompts reminded", "Teachings reached", "Reminded, left out", "Reached, left out"], rows)
    print(f"WEIGHTS = {json.dumps(fit_without(''))}")


if __name__ == "__main__":
    main(*sys.argv[1:])
