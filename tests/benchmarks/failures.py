"""Real sessions, replayed in order. When a mistake comes back, does the failure hook hand over the fix?

    python -m tests.benchmarks.failures DATA_FOLDER [--show]

The labels are mechanical. A fix is a similar command that succeeds within three calls, with no edit between, no new
pipe and no bypass. A repeat is a failure whose fix an earlier session also made; it is answered if the reply holds
that change. A reply to a failure that was mended by editing and running the same command again is noise, unless that
command has had a fix before. --show lists the memories that the replay leaves.
"""

import re
import sys
from collections import Counter

from tests.benchmarks.boxes import scratch_box, session_in
from tests.benchmarks.corpus import projects, table
from tests.benchmarks.records import SHELLS, tool_calls

BYPASS = {"--no-verify", "-f", "--force", "|", "||"}


def tokens(command):
    command = re.sub(r"^(\s*cd \S+ *(&&|;))+| 2>&1", "", command)
    return [t for t in command.split() if not t.isdigit()]


def outcome(calls, at):
    """('fix', program, removed, added), ('edit loop',) or None for the failure calls[at]."""
    old, edited, shells = tokens(calls[at][2]["command"]), False, 0
    for _, tool, given, failed, _ in calls[at + 1 :]:
        edited |= tool in ("Edit", "Write", "MultiEdit")
        if tool not in SHELLS or "command" not in given:
            continue
        new, shells = tokens(given["command"]), shells + 1
        removed, added = frozenset(old) - set(new), frozenset(new) - set(old)
        if shells > 3:
            return None
        if edited and new == old:
            return ("edit loop",)
        if not (failed or edited or added & BYPASS) and 0 < len(removed | added) <= min(4, len(set(old) & set(new))):
            return "fix", old[0], removed, added
    return None


def tells(reply, command, removed, added):
    """Does the reply give the change, and not only echo the failing command?"""
    if added:
        return all(token in reply for token in added)
    kept = " ".join([t for t in tokens(command) if t not in removed][:2])
    unechoed = re.sub("|".join(re.escape(f"{t} {kept}") for t in removed), "", reply)
    return kept in unechoed or (
        bool(re.search(r"(?i)\b(drop|without|remove|omit)", reply)) and all(t in reply for t in removed)
    )


def replay(box, paths):
    count, known, fixable = Counter(), set(), set()
    for session, records in map(session_in, paths):
        calls, written, learned = list(tool_calls(records)), 0, set()
        box.fire("SessionStart", session, source="startup")
        for at, (index, tool, given, failed, output) in enumerate(calls):
            if not (tool in SHELLS and failed and output.startswith("Exit code")):
                continue
            box.append(session, records[written:index])  # the result reaches the transcript after the hook
            written, command = index, given["command"]
            reply, label = box.fail(command, output, session, tool_name=tool), outcome(calls, at)
            count.update(failures=1, replies=bool(reply))
            if label in known:
                count.update(repeats=1, answered=tells(reply, command, *label[2:]))
            elif label == ("edit loop",):
                count.update(loops=1, noise=bool(reply) and tuple(tokens(command)[:4]) not in fixable)
            if label and label[0] == "fix":
                learned.add(label)
                fixable.add(tuple(tokens(command)[:4]))
        box.append(session, records[written:])
        box.fire("SessionEnd", session, reason="other")
        box.run("sleep")
        known |= learned
        count["sessions"] += 1
    return count


def main(folder, *flags):
    columns, rows = ("sessions", "failures", "replies", "repeats", "answered", "loops", "noise", "memories"), []
    for name, paths in projects(folder).items():
        with scratch_box() as box:
            box.run("config", "archive", "off")
            count = replay(box, paths)
            count["memories"] = len(texts := box.texts())
        if "--show" in flags:
            print(*texts, sep="\n", end="\n\n")
        rows.append([name, *(count[column] for column in columns)])
    rows.append(["all", *map(sum, list(zip(*rows))[1:])])
    table(["Project", *map(str.capitalize, columns)], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
