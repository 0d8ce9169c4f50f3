"""The precision of `hippo derive --graph` on real sessions.

    python -m tests.benchmarks.decisions DATA_FOLDER

The labels are model-labelled, by reference. A decision is right if it states a choice about the project's design or
conventions that can be understood from its line alone, and is not a repeat.
"""

import sys

from hippo.upkeep.capture import capture
from hippo.upkeep.derive import derive
from tests.benchmarks.corpus import projects, scratch_project, table

RIGHT = """
cab865ac:9bac15e 9ff9c26d:8ff18ce 21a2e002:ff9fc16 1664f311:516729b 0790ea37:5f2cbe1 04cd0da1:88cbfb7 48f428f9:c362eb7
48f428f9:dd43c2c 48f428f9:388f290 3cd520f7:8a9c218 7f78a542:13d274e 4799f814:819a6ec 4799f814:3709204 4799f814:54368e9
e0a6db83:0ae1d02 6878eb98:31bdb52 d1d5001b:0bf6e67 634355e9:9be2538 6c0a282a:fcdf9d5 6c0a282a:4c0eaac 6c0a282a:d9e0dba
6c0a282a:8196c44 6c0a282a:31a45cf 6b6f4218:5ba1183 6b6f4218:a16ea33 6b6f4218:db5250e
""".split()
WRONG = """
9ff9c26d:5ec3408 1664f311:2d27ebf 1e0816ef:f58fbfd 1e0816ef:5a52bba 44d06b83:cfed48c 61d299fc:26e7b06 8521e3ab:9cb1bf6
d1ffb512:d25175a 15735695:1c044b4 9ccc706b:cf89431
""".split()


def row(title, decisions):
    right, wrong = (sum(decision["ref"] in labels for decision in decisions) for labels in (RIGHT, WRONG))
    precision = f"{right / (right + wrong):.2f}" if right + wrong else "-"
    reversals = sum(bool(decision["reverses"]) for decision in decisions)
    return title, len(decisions), right, len(decisions) - right - wrong, precision, reversals


def main(folder):
    found = []
    for paths in projects(folder).values():
        with scratch_project() as ws:
            capture(ws, map(str, paths))
            found += derive(ws, graph=True).decisions
    answers = [decision for decision in found if decision["kind"] == "answer"]
    prose = [decision for decision in found if decision["kind"] != "answer"]
    rows = [row("All", found), row("Answers to the agent's questions", answers), row("Sentences", prose)]
    table(("Decisions", "Found", "Right", "Unlabelled", "Precision", "Reversals"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
