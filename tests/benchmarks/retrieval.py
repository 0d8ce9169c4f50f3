"""Recall of history on LoCoMo and LongMemEval-S: captured, indexed and searched as in use, but in this process.

    python -m tests.benchmarks.retrieval DATA_FOLDER [EVERY]

EVERY = n takes each n-th LongMemEval question. HIPPO_SEMANTIC=1 measures with the `semantic` extra.
"""

import gzip
import itertools
import json
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from statistics import mean

from hippo.history.search import search
from hippo.text.dates import parse_moment
from hippo.upkeep.capture import capture
from tests.benchmarks.corpus import scratch_project, table
from tests.support import compaction


@dataclass
class Question:
    text: str
    sessions: set
    turns: set  # the evidence, as (session, place)
    as_of: float = 0.0


def locomo(folder):
    """(sessions, questions) of each conversation. A session is (name, start, [(role, text)])."""
    for sample in json.loads((Path(folder) / "retrieval/locomo10.json").read_text(encoding="utf-8")):
        talk = sample["conversation"]
        sessions = [
            (
                f"s{key[8:]}",
                datetime.strptime(talk[f"{key}_date_time"], "%I:%M %p on %d %B, %Y"),
                [("user", f"{turn['speaker']}: {turn['text']}") for turn in talk[key]],
            )
            for key in talk
            if re.fullmatch(r"session_\d+", key)
        ]
        questions = []
        for case in sample["qa"]:
            evidence = {(f"s{m[1]}", int(m[2]) - 1) for e in case["evidence"] if (m := re.match(r"D(\d+):(\d+)", e))}
            questions.append(Question(case["question"], {name for name, _ in evidence}, evidence))
        yield sessions, questions


def longmemeval(folder, every=1):
    def when(text):
        return datetime.strptime(text[:10] + text[-6:], "%Y/%m/%d %H:%M")

    with gzip.open(Path(folder) / "retrieval/longmemeval-s-half.jsonl.gz") as lines:
        for case in map(json.loads, itertools.islice(lines, 0, None, every)):
            given = list(
                enumerate(zip(case["haystack_session_ids"], case["haystack_dates"], case["haystack_sessions"]))
            )
            sessions = [(f"s{n}", when(day), [(t["role"], t["content"]) for t in said]) for n, (_, day, said) in given]
            gold = {f"s{n}" for n, (name, _, _) in given if name in case["answer_session_ids"]}
            evidence = {(f"s{n}", at) for n, (_, _, said) in given for at, t in enumerate(said) if t.get("has_answer")}
            as_of = parse_moment(f"{when(case['question_date']):%Y-%m-%d}", end_of_day=True)
            yield sessions, [Question(case["question"], gold, evidence, as_of)]


def take_in(ws, transcripts):
    """Capture {name: [(place, time, role, text) or None for a compaction]}. Returns each place by (name, offset)."""
    places, paths = {}, []
    for name, turns in transcripts.items():
        paths.append(Path(ws.project.root).parent / f"{name}.jsonl")
        with paths[-1].open("wb") as file:
            for turn in turns:
                records = compaction()
                if turn:
                    places[name, file.tell()], time, role, text = turn
                    message = {"role": role, "content": [{"type": "text", "text": text}]}
                    records = [{"type": role, "uuid": str(turn[0]), "timestamp": f"{time:%FT%T}Z", "message": message}]
                file.writelines(json.dumps(record).encode() + b"\n" for record in records)
    capture(ws, map(str, paths))
    return places


def apart(sessions):
    return {
        name: [((name, at), start + timedelta(seconds=at), *turn) for at, turn in enumerate(turns)]
        for name, start, turns in sessions
        if turns
    }


def behind_a_compaction(sessions):
    """One long transcript, all of which a compaction has put out of the agent's reach."""
    return {"long": [*(turn for turns in apart(sessions).values() for turn in turns), None]}


def found(ws, places, question, limit=200):
    hits = search(ws, question.text, limit, as_of=question.as_of)
    return [places[hit["session"], hit["bytes"][0]] for hit in hits]


def measures(question, turns):
    """LoCoMo counts the share of the evidence sessions, and 1 where there is none; LongMemEval counts any."""
    sessions, gold = list(dict.fromkeys(name for name, _ in turns)), question.sessions
    scores = {f"any session R@{k}": bool(gold & set(sessions[:k])) for k in (1, 5, 10)}
    scores["session R@10"] = len(gold & set(sessions[:10])) / len(gold) if gold else 1
    if question.turns:
        scores["turn R@10"] = len(question.turns & set(turns[:10])) / len(question.turns)
    return scores


def run(cases, layout):
    scores = defaultdict(list)
    for sessions, questions in cases:
        with scratch_project() as ws:
            places = take_in(ws, layout(sessions))
            for question in questions:
                for name, score in measures(question, found(ws, places, question)).items():
                    scores[name].append(score)
    return scores


def main(folder, every=1):
    every, rows = int(every), []
    for title, cases, layout, names in (
        ("LoCoMo", locomo(folder), apart, ("session R@10", "turn R@10")),
        ("LongMemEval-S", longmemeval(folder, every), apart, ("any session R@5", "any session R@10", "turn R@10")),
        ("LongMemEval-S behind a compaction", longmemeval(folder, every), behind_a_compaction, ("turn R@10",)),
    ):
        scores = run(cases, layout)
        rows += [(title, name, len(scores[name]), f"{100 * mean(scores[name]):.1f}") for name in names]
    table(("Data", "Measure", "Questions", "Score"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
