"""The demo: an invented coding session, played through hippo's real entry points in a temporary project."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any

from hippo.errors import HippoError
from hippo.words.text import iso

_MAIN = str(Path(__file__).resolve().parents[2] / "__main__.py")
_UNKNOWN_FLAG = "Exit code 4\npytest: error: unrecognized arguments: --parallel"


class _Stage:
    """Stands in for Claude Code: it writes the transcript and fires the hooks."""

    def __init__(self, folder: Path) -> None:
        self.project = folder / "shop"
        self.session = str(uuid.uuid4())
        self.scenes: list[dict[str, str]] = []
        self.project.mkdir()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("HIPPO", "CLAUDE"))}
        self.env |= {"HIPPO_HOME": str(folder / "hippo"), "CLAUDE_CONFIG_DIR": str(folder / "claude")}
        self.env |= {"HIPPO_WORKER": "0", "CODEX_HOME": str(folder / "codex"), "CLAUDE_PROJECT_DIR": str(self.project)}
        # The scratch home has no packages of its own, so commands borrow this process's.
        self.env["PYTHONPATH"] = os.pathsep.join(os.path.abspath(path) for path in sys.path)
        (self.project / ".git").mkdir()

    @property
    def transcript(self) -> Path:
        return self.project.parent / f"{self.session}.jsonl"

    def _run(self, start: list[str], args: list[str], stdin: str = "") -> str:
        command = [sys.executable, *start, *args]
        done = subprocess.run(
            command, input=stdin, env=self.env, cwd=self.project, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            raise HippoError(f"The demo's `hippo {args[0]}` failed: {done.stderr.strip()}", "Run `hippo doctor`.")
        return done.stdout.strip()

    def command(self, *args: str) -> str:
        return self._run(["-m", "hippo"], list(args))

    def hook(self, event: str, **fields: Any) -> str:
        payload = {"session_id": self.session, "transcript_path": str(self.transcript), **fields}
        out = self._run(["-I", "-S", _MAIN], ["--hook", event], json.dumps(payload))
        return str(json.loads(out).get("hookSpecificOutput", {}).get("additionalContext", "")) if out[:1] == "{" else ""

    def write(self, role: str, block: dict[str, Any]) -> None:
        record = {"type": role, "uuid": str(uuid.uuid4()), "sessionId": self.session, "timestamp": iso(time.time())}
        place = {"cwd": str(self.project), "gitBranch": "parquet-export"}
        with self.transcript.open("a", encoding="utf-8") as file:
            file.write(json.dumps({**record, **place, "message": {"role": role, "content": [block]}}) + "\n")

    def says(self, role: str, text: str) -> str:
        told = self.hook("UserPromptSubmit", prompt=text) if role == "user" else ""
        self.write(role, {"type": "text", "text": text})
        return told

    def uses(self, tool: str, given: dict[str, str], output: str) -> str:
        call = uuid.uuid4().hex
        failed = output.startswith("Exit code")
        self.write("assistant", {"type": "tool_use", "id": call, "name": tool, "input": given})
        fields = {"tool_name": tool, "tool_input": given, "error": output, "tool_use_id": call}
        told = self.hook("PostToolUseFailure", **fields) if failed else ""
        self.write("user", {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed})
        return told

    def scene(self, happens: str, told: str) -> None:
        self.scenes.append({"happens": happens, "told": told})


def _first_session(stage: _Stage) -> None:
    pin = "Never run migrations against production from a laptop"
    stage.scene(f'You pin a rule: hippo remember "{pin}" --pin', stage.command("remember", pin, "--pin"))
    notes = stage.project / "MISTAKES.md"
    notes.write_text(
        "- Refund webhooks from the payment gateway arrive twice, so the handler must be idempotent\n"
        "- The staging database listens on port 5433, not 5432\n",
        encoding="utf-8",
    )
    stage.command("import", notes.name)
    stage.hook("SessionStart", source="startup")
    request = "Move the invoice exporter from CSV to Parquet, and keep the column order"
    stage.scene(f'A session starts, and you ask: "{request}"', stage.says("user", request))
    stage.uses("Edit", {"file_path": str(stage.project / "src" / "export.py")}, "Updated.")
    failed = stage.uses("Bash", {"command": "pytest --parallel tests/export"}, _UNKNOWN_FLAG)
    stage.uses("Bash", {"command": "pytest tests/export"}, "12 passed")
    stage.scene("`pytest --parallel` fails. The agent finds that it works without the flag.", failed)
    stage.says("user", "Do not touch the legacy CSV endpoint; finance still reads it")
    stage.uses("Bash", {"command": 'git commit -am "Write Parquet"'}, "[parquet-export 4be91c7] Write Parquet")
    stage.says("assistant", "The writer is in. Next I'll backfill the March invoices.")
    stage.scene('You say: "yes, go on"', stage.says("user", "yes, go on"))
    stage.hook("PreCompact", trigger="auto")
    stage.scene("The context fills up and is compacted.", stage.hook("SessionStart", source="compact"))
    stage.says("assistant", "The backfill is done. I chose zstd over snappy because the files are 40% smaller.")
    stage.hook("SessionEnd", reason="other")
    stage.scene("The session ends, and hippo sleeps.", stage.command("sleep"))


def _second_session(stage: _Stage) -> None:
    stage.session = str(uuid.uuid4())
    stage.hook("SessionStart", source="startup")
    request = "Why does the refund webhook handler charge back twice?"
    stage.scene(f'In a new session, you ask: "{request}"', stage.says("user", request))
    again = stage.uses("Bash", {"command": "pytest --parallel tests/refunds"}, _UNKNOWN_FLAG)
    stage.scene("The agent makes the same mistake: `pytest --parallel tests/refunds`.", again)
    recalled = stage.hook("UserPromptExpansion", command_name="hippo:recall", command_args="why zstd")
    stage.scene("You type: /recall why zstd", recalled)


def play() -> list[dict[str, str]]:
    """What happens at each step, and what hippo says then."""
    with tempfile.TemporaryDirectory(prefix="hippo-demo-") as folder:
        stage = _Stage(Path(folder).resolve())
        _first_session(stage)
        _second_session(stage)
        return stage.scenes
