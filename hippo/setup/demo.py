"""The demo: a new user's first hour, invented, and played through hippo's real entry points in a temporary project."""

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

from hippo.agents.claude import claude_slug
from hippo.base import HippoError, programs
from hippo.text import iso

_MAIN = str(Path(__file__).resolve().parents[1] / "__main__.py")
_BRANCH = "parquet-export"
_NOT_INHERITED = ("HIPPO", "CLAUDE", "CODEX", "GIT_")
_UNKNOWN_FLAG = "Exit code 4\npytest: error: unrecognized arguments: --parallel"


class _Stage:
    """Stands in for Claude Code: it writes the transcript and fires the hooks."""

    def __init__(self, folder: Path) -> None:
        self.project = folder / "shop"
        self.session = str(uuid.uuid4())
        self.scenes: list[dict[str, str]] = []
        self.project.mkdir()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
        self.env |= {"HIPPO_HOME": str(folder / "hippo"), "CLAUDE_CONFIG_DIR": str(folder / "claude")}
        self.env |= {"HIPPO_WORKER": "0", "CODEX_HOME": str(folder / "codex"), "CLAUDE_PROJECT_DIR": str(self.project)}
        # The scratch home has no packages of its own, so commands borrow this process's.
        self.env["PYTHONPATH"] = os.pathsep.join(os.path.abspath(path) for path in sys.path)
        self.env |= {"CLAUDE_PID": str(os.getpid()), "GIT_CONFIG_GLOBAL": os.devnull}
        self.transcripts = folder / "claude" / "projects" / claude_slug(str(self.project))
        self.transcripts.mkdir(parents=True)
        self.days_ago = 0  # a session of the past fires no hooks, as hippo was not installed then
        self.git("init", "-q")
        self.git("checkout", "-q", "-b", _BRANCH)

    @property
    def transcript(self) -> Path:
        return self.transcripts / f"{self.session}.jsonl"

    def _run(self, command: list[str], stdin: str = "") -> str:
        done = subprocess.run(
            command, input=stdin, env=self.env, cwd=self.project, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            raise HippoError(f"A step of the demo failed: {done.stderr.strip()}", "Run `hippo doctor`.")
        return done.stdout.strip()

    def git(self, *args: str) -> str:
        if not programs.find("git"):
            raise HippoError("The demo needs git, which is not installed.", "Install git.")
        return self._run([programs.find("git"), "-c", "user.name=demo", "-c", "user.email=demo@example.invalid", *args])

    def command(self, *args: str) -> str:
        return self._run([sys.executable, "-m", "hippo", *args])

    def reply(self, event: str, **fields: Any) -> dict[str, Any]:
        if self.days_ago:
            return {}
        payload = {"session_id": self.session, "transcript_path": str(self.transcript), **fields}
        out = self._run([sys.executable, "-I", "-S", _MAIN, "--hook", event], json.dumps(payload))
        return dict(json.loads(out)) if out.startswith("{") else {}

    def hook(self, event: str, **fields: Any) -> str:
        """What the agent is told."""
        return str(self.reply(event, **fields).get("hookSpecificOutput", {}).get("additionalContext", ""))

    def new_session(self, days_ago: int = 0) -> None:
        self.session = str(uuid.uuid4())
        self.days_ago = days_ago

    def write(self, role: str, block: dict[str, Any]) -> None:
        moment = iso(time.time() - self.days_ago * 86_400)
        record = {"type": role, "uuid": str(uuid.uuid4()), "sessionId": self.session, "timestamp": moment}
        place = {"cwd": str(self.project), "gitBranch": _BRANCH}
        with self.transcript.open("a", encoding="utf-8") as file:
            file.write(json.dumps({**record, **place, "message": {"role": role, "content": [block]}}) + "\n")

    def commits(self, name: str, text: str, subject: str) -> None:
        (self.project / name).write_text(text, encoding="utf-8")
        self.uses("Write", {"file_path": str(self.project / name)}, "Written.")
        self.git("add", name)
        printed = self.git("commit", "-m", subject, f"--date={iso(time.time() - self.days_ago * 86_400)}")
        self.uses("Bash", {"command": f'git commit -m "{subject}"'}, printed)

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


def _last_month(stage: _Stage) -> None:
    stage.new_session(days_ago=9)
    stage.says("user", "The invoice files are too large for the nightly upload. Make them smaller")
    stage.uses("Bash", {"command": "pytest --parallel tests/export"}, _UNKNOWN_FLAG)
    stage.uses("Bash", {"command": "pytest tests/export"}, "12 passed")
    stage.commits("settings.py", 'COMPRESSION = "zstd"\n', "Compress invoice files")
    stage.says("assistant", "Done. In settings.py I chose zstd over snappy because the files are 40% smaller.")


def _teach(stage: _Stage) -> None:
    stage.new_session()
    stage.hook("SessionStart", source="startup")
    stage.command("sleep")
    stage.says("user", "Add the pyarrow package")
    stage.uses("Bash", {"command": "pip install pyarrow"}, "Successfully installed pyarrow")
    correction = "why pip? we moved to uv for everything"
    told = stage.says("user", correction)
    stage.says("assistant", "Sorry. I will use uv.")
    stage.scene(f'The agent runs pip, and you correct it: "{correction}". It saves nothing.', told)
    stage.hook("SessionEnd", reason="other")
    stage.command("sleep")

    stage.new_session()
    stage.hook("SessionStart", source="startup")
    stage.scene("With your first request of the next session, it is shown your words:", stage.says("user", "hello"))
    rule = "Install packages with uv, never pip"
    given = {"text": rule, "quote": "we moved to uv for everything", "on_command": ["pip install"]}
    asked = stage.reply("PreToolUse", tool_name="mcp__plugin_hippo_memory__remember", tool_input=given)
    stage.scene("It saves the lesson. You are not asked, and you see one line:", asked.get("systemMessage", ""))
    saved = stage.command("remember", rule, "--quote", str(given["quote"]), "--on-command", "pip install")
    stage.scene("The check is tried on the project's past, and the agent reads:", saved)
    stage.hook("SessionEnd", reason="other")


def _work(stage: _Stage) -> None:
    stage.new_session()
    stage.scene("Every session now starts with it:", stage.hook("SessionStart", source="startup"))
    request = "Move the order exporter from CSV to Parquet, and keep the column order"
    stage.says("user", request)
    held = stage.reply("PreToolUse", tool_name="Bash", tool_input={"command": "cd etl && pip install duckdb"})
    reason = held.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")
    stage.scene(f'You ask: "{request}". The agent slips, and tries `cd etl && pip install duckdb`:', reason)
    again = stage.uses("Bash", {"command": "pytest --parallel tests/orders"}, _UNKNOWN_FLAG)
    stage.scene("Then it repeats a mistake of last month:", again)
    stage.uses("Bash", {"command": "pytest tests/orders"}, "8 passed")
    stage.commits("export.py", 'FORMAT = "parquet"\n', "Write Parquet")
    stage.says("assistant", "The Parquet writer is in. Next I'll backfill the March orders.")
    stage.scene('You say: "looks good"', stage.says("user", "looks good"))
    stage.hook("PreCompact", trigger="auto")
    stage.scene("The context fills up and is compacted:", stage.hook("SessionStart", source="compact"))
    stage.hook("SessionEnd", reason="clear")


def _come_back(stage: _Stage) -> None:
    stage.new_session()
    stage.hook("SessionStart", source="clear")
    stage.scene('You type /clear, and then "continue":', stage.says("user", "continue"))
    why = stage.hook("UserPromptExpansion", command_name="hippo:why", command_args="settings.py:1")
    stage.scene("You wonder about a line, and type /hippo:why settings.py:1", why)


def play() -> list[dict[str, str]]:
    """What happens at each step, and what hippo says then."""
    with tempfile.TemporaryDirectory(prefix="hippo-demo-") as folder:
        stage = _Stage(Path(folder).resolve())
        for part in (_last_month, _teach, _work, _come_back):
            part(stage)
        return stage.scenes
