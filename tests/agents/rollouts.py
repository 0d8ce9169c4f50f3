"""Writing rollouts as Codex does."""

import json

THREAD = "01a20000-0001-7000-8000-00000000000a"


def line(kind, **payload):
    return {"timestamp": "2026-03-02T10:00:00.000Z", "type": kind, "payload": payload}


def header(cwd, thread=THREAD, **fields):
    common = {"id": thread, "session_id": thread, "cwd": str(cwd), "source": "cli", "history_mode": "paginated"}
    return [line("session_meta", **common | fields)]


def item(kind, **fields):
    return line("event_msg", type="item_completed", item={"type": kind, **fields})


def message(role, text):
    return line("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])


def prompt(text):
    return [message("user", text), item("UserMessage", content=[{"type": "text", "text": text}])]


def reply(text):
    return [item("AgentMessage", content=[{"type": "Text", "text": text}]), message("assistant", text)]


def ran(command, output="", code=0, call="exec-1", **fields):
    words = ["/bin/bash", "-lc", command]
    return [item("CommandExecution", id=call, command=words, aggregated_output=output, exit_code=code, **fields)]


def compacted(summary):
    return [message("assistant", summary), line("compacted", message=summary)]


def write(box, *groups, name=THREAD, first=0):
    """Append records to a rollout in the scratch home, numbering them from `first` or from where it ends."""
    path = box.home / ".codex/sessions/2026/03/02" / f"rollout-2026-03-02T10-00-00-{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    first += len(path.read_text().splitlines()) if path.exists() else 0
    with path.open("a") as file:
        for ordinal, record in enumerate((record for group in groups for record in group), first):
            file.write(json.dumps({**record, "ordinal": ordinal}) + "\n")
    return path
