import sys
from collections import Counter

from tests.benchmarks.boxes import scratch_box
from tests.benchmarks.corpus import table
from tests.benchmarks.mistakes import fresh, held_out, later, tuning, unseen
from tests.benchmarks.mistakes.scoring import play_harm, play_mistake


def played(cases, play, show):
    count = Counter(cases=len(cases), captured=sum(case.captured for case in cases))
    for case in cases:
        with scratch_box() as box:
            box.run("config", "archive", "off")
            result, said = play(box, case)
        count[result] += 1
        if show:
            print(f"{result.upper()} ({'captured' if case.captured else 'written'}) $ {case.failed}\n{said}\n")
    return count


def main(*flags):
    halves = {"tuning": tuning, "later": later, "held out": held_out, "fresh": fresh, "unseen": unseen}
    for kind, play, columns in (
        ("MISTAKES", play_mistake, ("cases", "captured", "lesson", "unconfirmed", "reported", "missed")),
        ("HARMS", play_harm, ("cases", "captured", "offered", "reported", "silent")),
    ):
        counts = {name: played(getattr(half, kind), play, "--show" in flags) for name, half in halves.items()}
        rows = [[name, *(count[column] for column in columns)] for name, count in counts.items()]
        table([kind.capitalize(), *map(str.capitalize, columns)], rows)


main(*sys.argv[1:])
