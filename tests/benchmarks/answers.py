"""How many of an owner's questions one recall answers.

python -m tests.benchmarks.answers DATA_FOLDER [--show]
"""

import sys
from collections import Counter
from pathlib import Path

from hippo.project import locate
from hippo.recall.answer import Query, answer
from hippo.store.workspace import Workspace
from tests.benchmarks.boxes import scratch_box
from tests.benchmarks.corpus import share, table


def questions():
    lines = Path(__file__).with_name("owner_questions.txt").read_text().splitlines()
    return [line.split(" | ") for line in lines if not line.startswith("#")]


def holds(text, wanted):
    return all(any(choice.lower() in text.lower() for choice in part.split(" / ")) for part in wanted.split(" & "))


def main(folder, show=""):
    asked = Counter()
    answered = Counter()
    for project in dict.fromkeys(row[0] for row in questions()):
        with scratch_box() as box:
            box.run("capture", *sorted(Path(folder, "history", project).resolve().glob("*.gz")))
            ws = Workspace(locate(str(box.project)))
            for _, kind, question, wanted in (row for row in questions() if row[0] == project):
                text = answer(ws, Query(question), budget=ws.settings["recall_budget"]).text
                asked.update([kind, "all"])
                if holds(text, wanted):
                    answered.update([kind, "all"])
                if show:
                    print(f"\n{'right' if holds(text, wanted) else 'WRONG'}: {question} [{wanted}]\n{text}")
            ws.close()
    kinds = sorted(asked, key=lambda kind: kind == "all")
    rows = [[kind, asked[kind], answered[kind], share(answered[kind], asked[kind])] for kind in kinds]
    table(["Kind", "Questions", "Answered", "Share"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
