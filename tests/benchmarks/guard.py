"""Real sessions, replayed in order with the guard on. What would it have refused, and was it right?

    python -m tests.benchmarks.guard DATA_FOLDER [--show]

The transcripts are as they were, so every refused command is then run unchanged: one that failed is a failure that the
guard would have prevented, and any other is a good command refused. To save time, the hook itself is fired only for
commands that some lesson objects to.
"""

import sys
from collections import Counter

from hippo.fixes import guard
from hippo.project import locate
from hippo.shell.outcome import outcome_of
from hippo.shell.output import EXIT_NONZERO, EXIT_ZERO, FAILED
from hippo.store.workspace import Workspace
from tests.benchmarks.boxes import scratch_box, session_in
from tests.benchmarks.corpus import projects, table
from tests.benchmarks.records import SHELLS, tool_calls


def replay(box, paths, show):
    count = Counter()
    ws = Workspace(locate(str(box.project)))
    for session, records in map(session_in, paths):
        launch = next((record["cwd"] for record in records if record.get("cwd")), "")
        box.fire("SessionStart", session, source="startup")
        lessons, written, cwd = guard.guarding_lessons(ws), 0, launch
        for index, tool, given, failed, output in tool_calls(records):
            here, cwd = cwd.replace(launch, str(box.project)), records[index].get("cwd", cwd)
            if tool not in SHELLS or "command" not in given or (failed and not output.startswith("Exit code")):
                continue
            command = given["command"]
            fails = outcome_of(command, output, EXIT_NONZERO if failed else EXIT_ZERO).status == FAILED
            count.update(failures=fails, good=not fails)
            local = command.replace(launch, str(box.project)) if launch else command
            objection = guard.objection_to(ws, lessons, local, here, tool == "PowerShell")
            if not (objection or failed):
                continue
            box.append(session, records[written:index])
            written = index
            if objection and (reason := box.refusal(local, session, tool_name=tool, cwd=here)):
                count.update(prevented=fails, refused=not fails)
                if show:
                    print(f"{'PREVENTED' if fails else 'REFUSED'} $ {command[:150]}\n{output[:150]!r}\n{reason}\n")
            if failed:
                box.fail(command, output, session, tool_name=tool)
            lessons = guard.guarding_lessons(ws)
        box.append(session, records[written:])
        box.fire("SessionEnd", session, reason="other")
        box.run("sleep")
    ws.close()
    return count


def main(folder, *flags):
    rows = []
    for name, paths in projects(folder).items():
        with scratch_box() as box:
            box.run("config", "archive", "off")
            box.run("config", "guard", "on")
            count = replay(box, paths, "--show" in flags)
        rows.append([name, *(count[column] for column in ("failures", "prevented", "good", "refused"))])
    rows.append(["all", *map(sum, list(zip(*rows))[1:])])
    table(["Project", "Failures", "Prevented", "Good commands", "Refused"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
