"""Is a lesson saved before the user has to repeat it? A model reads what hippo injects, one real session at a time.

    python -m tests.benchmarks.readers DATA_FOLDER PROJECT TRIAL_FOLDER <saves.jsonl

Each run makes the `remember` calls on stdin (the tool's arguments, one JSON object a line), replays the session against
the checks held so far, and prints the opening of the next session that has a catch-up page. No line saves nothing;
`{"stay": true}` makes the calls without going on. TRIAL_FOLDER/record.jsonl gets each save and refusal, for labelling.
"""

import json
import os
import sys
from pathlib import Path

from hippo.hooks.runner import respond, workspace_for
from tests.benchmarks.boxes import box_in, session_in
from tests.benchmarks.corpus import projects
from tests.benchmarks.records import SHELLS, blocks, prompts
from tests.mcp.client import Client

CHECKED = (*SHELLS, "Edit", "Write", "MultiEdit")


def refusals(box, session, records):
    """Each call that PreToolUse refuses. The agent of a replay cannot mend its ways, so a slip may come many times."""
    launch = next((record["cwd"] for record in records if record.get("cwd")), "/nowhere")
    here = json.dumps(records).replace(json.dumps(launch)[1:-1], str(box.project))
    for record in json.loads(here):
        (box.project / ".git/HEAD").write_text(f"ref: refs/heads/{record.get('gitBranch') or 'main'}\n")
        for use in blocks(record):
            if use["type"] == "tool_use" and use["name"] in CHECKED:
                given = dict(use["input"])
                if "file_path" in given:
                    given["file_path"] = given["file_path"].replace("\\", "/")
                fields = {"tool_name": use["name"], "tool_input": given, "tool_use_id": use["id"]}
                payload = json.loads(box.payload("PreToolUse", session, **fields))
                ws = workspace_for(payload)
                said, _ = respond(ws, "PreToolUse", payload, "plugin", "")
                ws.close()
                if '"deny"' in said:
                    reason = json.loads(said)["hookSpecificOutput"]["permissionDecisionReason"]
                    yield {"call": use["id"], "refused": given.get("command") or given["file_path"], "reason": reason}
        box.append(session, record)


def save(box, calls):
    client = Client(cwd=box.project)
    for arguments in calls:
        answer = client.request("tools/call", name="remember", arguments=arguments)["result"]
        print(answer["content"][0]["text"], end="\n\n")
        yield {"saved": arguments, "failed": answer["isError"], "answer": answer["content"][0]["text"]}
    client.process.stdin.close()
    client.process.wait()


def opening(box, path):
    session, records = session_in(path)
    return (
        box.fire("SessionStart", session, source="startup") + "\n" + box.prompt(next(prompts(records), "Hi"), session)
    )


def step(box, paths, folder, calls):
    place = folder / "place"
    at = int(place.read_text()) if place.exists() else -1
    with (folder / "record.jsonl").open("a") as log:
        while at < len(paths):
            if at >= 0:
                session, records = session_in(paths[at])
                stay = {"stay": True} in calls
                happened = list(save(box, [call for call in calls if "stay" not in call])) if calls else []
                stay = stay or any(event["failed"] for event in happened)
                if not stay:
                    happened += refusals(box, session, records)
                log.writelines(json.dumps({"session": paths[at].name, **event}) + "\n" for event in happened)
                if stay:
                    return "Still in the same session."
                box.fire("SessionEnd", session, reason="other")
                box.run("sleep")
            calls = []
            at += 1
            place.write_text(str(at))
            if at < len(paths) and "What the user typed" in (told := opening(box, paths[at])):
                return f"=== Session {at + 1} of {len(paths)} ===\n{told}"
    return "No session is left."


def main(data, project, folder):
    calls = [json.loads(line) for line in sys.stdin if line.strip()]
    with box_in(Path(folder).resolve()) as box:
        os.environ.update(HIPPO_RESUME="0")
        print(step(box, projects(data)[project], Path(folder), calls))


if __name__ == "__main__":
    main(*sys.argv[1:])
