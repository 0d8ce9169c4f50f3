"""Every line that hippo injects into a project's real sessions, with what went on around it, for a reader to label.

    python -m tests.benchmarks.lines DATA_FOLDER PROJECT >to-label.txt

The hooks are fired in the host's order: the start, each prompt, each failed command, each compaction, the end. The
catch-up page is off, as `readers` measures it.
"""

import json
import os
import sys
from itertools import count

from hippo.hooks.runner import respond, workspace_for
from hippo.text import clip
from tests.benchmarks.boxes import scratch_box, session_in
from tests.benchmarks.corpus import projects
from tests.benchmarks.records import SHELLS, blocks, prompts

NUMBERS = count(1)


def fire(box, session, event, **fields):
    payload = json.loads(box.payload(event, session, **fields))
    ws = workspace_for(payload)
    said, _ = respond(ws, event, payload, "plugin", "")
    ws.close()
    reply = json.loads(said) if said.startswith("{") else {}
    for line in reply.get("hookSpecificOutput", {}).get("additionalContext", "").splitlines():
        is_heading = line.endswith((":", "transcript.")) or line.startswith("  ")
        print(f"    {'' if is_heading else f'#{next(NUMBERS)}':6}{line}")


def text_of(content):
    return content if isinstance(content, str) else " ".join(part.get("text", "") for part in content or ())


def replay(box, path):
    session, records = session_in(path)
    launch = next((record["cwd"] for record in records if record.get("cwd")), "/nowhere")
    records = json.loads(json.dumps(records).replace(json.dumps(launch)[1:-1], str(box.project)))
    branch = next((record["gitBranch"] for record in records if record.get("gitBranch")), "main")
    (box.project / ".git/HEAD").write_text(f"ref: refs/heads/{branch}\n")
    print(f"\n=== {path.name[:3]}, session {session[:8]}, on {branch}")
    fire(box, session, "SessionStart", source="startup")
    commands = {}
    last_reply = ""
    for record in records:
        for prompt in prompts([record]):
            print(f"USER: {clip(prompt, 220)}")
            fire(box, session, "UserPromptSubmit", prompt=prompt)
        for block in blocks(record):
            if block["type"] == "text" and record["type"] == "assistant":
                last_reply = block["text"]
            elif block["type"] == "tool_use" and block["name"] in SHELLS:
                commands[block["id"]] = block["input"].get("command", "")
            elif block.get("is_error") and block.get("tool_use_id") in commands:
                command, error = commands[block["tool_use_id"]], text_of(block.get("content"))
                print(f"FAILED: {clip(command, 100)} -> {clip(error, 100)}")
                fire(box, session, "PostToolUseFailure", tool_name="Bash", tool_input={"command": command}, error=error)
        if record.get("isCompactSummary"):
            print(f"COMPACTED. The agent had last said: {clip(last_reply, 300)}")
            fire(box, session, "PreCompact", trigger="manual")
            fire(box, session, "SessionStart", source="compact")
        box.append(session, record)
    print(f"END. The agent had last said: {clip(last_reply, 300)}")
    fire(box, session, "SessionEnd", reason="other")
    box.run("sleep")


def main(folder, project):
    with scratch_box() as box:
        os.environ.update(HIPPO_REMIND="0")
        for path in projects(folder)[project]:
            replay(box, path)
        print("\n=== What the journal lists as open at the end")
        for entry in box.json("journal", "--open")["sessions"]:
            for item in entry["open"]:
                print(f"    #{next(NUMBERS)} session {entry['session'][:8]}, {item['kind']}: {item['text']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
