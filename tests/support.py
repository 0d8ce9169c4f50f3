"""Driving hippo from outside, and writing transcripts as Claude Code does."""

import contextlib
import io
import json
import os
import re
import sqlite3
import subprocess
import time
import uuid
from datetime import datetime, timezone
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from hippo.agents.claude import claude_slug
from hippo.cli.boundary import run_command
from hippo.project import sessions_folder

ROOT = Path(__file__).resolve().parent.parent
HOOKS = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]


class Box:
    def __init__(self, project, home, git=True):
        self.project, self.home = Path(project), Path(home)
        self.project.mkdir(parents=True, exist_ok=True)
        self.store = self.project / ".hippo"
        self.transcripts = self.home / ".claude/projects" / claude_slug(str(self.project))
        if git:
            self.git("init", "-q", "-b", "main")

    @property
    def private(self):
        """The folder of the sessions' database and the index."""
        return Path(sessions_folder(str(self.store)))

    def stored(self):
        """The bytes of the store's folder and of the private one."""
        files = [*self.store.rglob("*"), *self.private.rglob("*")]
        return b"".join(path.read_bytes() for path in files if path.is_file())

    def git(self, *args):
        return subprocess.run(
            ["git", *map(str, args)], cwd=self.project, check=True, capture_output=True, text=True
        ).stdout

    def commit(self, message="change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def run(self, *args, check=True):
        """A command, in this process, which is much quicker than `spawn`."""
        out, err, before = io.StringIO(), io.StringIO(), os.getcwd()
        os.chdir(self.project)
        try:
            with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                status = run_command(list(map(str, args)))
        finally:
            os.chdir(before)
        assert not check or status == 0, err.getvalue() or out.getvalue()
        return SimpleNamespace(returncode=status, stdout=out.getvalue(), stderr=err.getvalue())

    def json(self, *args, check=True):
        return json.loads(self.run(*args, "--json", check=check).stdout)

    def spawn(self, *args, stdin="", **env):
        """A command through bin/hippo, as its own process."""
        command, env = ["sh", ROOT / "bin/hippo", *map(str, args)], os.environ | env
        return subprocess.run(
            command, cwd=self.project, env=env, input=stdin, capture_output=True, text=True, timeout=300
        )

    def remember(self, text, *flags):
        return self.json("remember", text, *flags)["id"]

    def add(self, text, source="import", **fields):
        """Import a memory as an export has it, which gives it any source, date or status. Returns its id."""
        record = {"id": f"m{uuid.uuid4().hex[:8]}", "text": text, "source": source, "created": time.time(), "taught": 1}
        [memory] = self.import_records(record | fields)["memories"]
        return memory["id"]

    def import_records(self, *records):
        """The report of importing these as JSON Lines."""
        path = self.home / "records.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return self.json("import", path)

    def show(self, memory):
        return self.json("show", memory)

    def events(self, kind, *flags):
        """The log's events of one kind, newest first."""
        return self.json("log", "--kind", kind, *flags)["events"][::-1]

    def sql(self, statement, *values):
        """For a state that no command makes or shows. It sees the tables of hippo.db and of sessions.db."""
        with contextlib.closing(sqlite3.connect(self.store / "hippo.db", isolation_level=None)) as db:
            db.execute("ATTACH ? AS private", (str(self.private / "sessions.db"),))
            return db.execute(statement, values).fetchall()

    def set_meta(self, key, value):
        self.sql("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    def set_working_days(self, days):
        """Memories age by the days on which the project had a prompt."""
        self.set_meta("day", days)

    def mcp(self, method, session="", **params):
        """The result of one request to `hippo mcp`, run in this process. For a server that stays, see mcp/client.py."""
        request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        stdin, stdout = io.TextIOWrapper(io.BytesIO(request.encode())), io.TextIOWrapper(io.BytesIO())
        env = {"CLAUDE_PROJECT_DIR": str(self.project), "CLAUDE_CODE_SESSION_ID": session}
        with mock.patch.dict(os.environ, env), mock.patch("sys.stdin", stdin), contextlib.redirect_stdout(stdout):
            assert run_command(["mcp"]) == 0
        assert self.errors() == ""
        return json.loads(stdout.buffer.getvalue())["result"]

    def tool(self, name, /, fails=False, session="", **arguments):
        """The text that an MCP tool answers with."""
        result = self.mcp("tools/call", session, name=name, arguments=arguments)
        assert result["isError"] == fails, result
        return result["content"][0]["text"]

    def refs(self, words):
        """The references of the user's turns that hold these words, oldest first."""
        hits = self.json("recall", words, "--history")["history"]
        return [hit["ref"] for hit in sorted(hits, key=lambda hit: hit["time"]) if hit["role"] == "user"]

    def texts(self, *flags):
        return [memory["text"] for memory in self.json("list", "--limit", 100_000, *flags)["memories"]]

    def transcript(self, session="s1"):
        return self.transcripts / f"{session}.jsonl"

    def append(self, session, *records):
        """Add records, or lists of them, to a session's transcript."""
        path = self.transcript(session)
        path.parent.mkdir(parents=True, exist_ok=True)
        flat = [r for item in records for r in (item if isinstance(item, list) else [item])]
        with path.open("a") as file:
            for record in flat:
                file.write(json.dumps({"sessionId": session, "cwd": str(self.project), **record}) + "\n")
        return path

    def hook(self, event, stdin, **env):
        """The command of hooks.json, but with its stderr kept, so that a traceback would show."""
        env = os.environ | {"CLAUDE_PLUGIN_ROOT": str(ROOT), "CLAUDE_PROJECT_DIR": str(self.project)} | env
        named = re.search(rb'"tool_name": "(\w+)"', stdin)
        groups = [
            group for group in HOOKS[event] if named and re.fullmatch(group.get("matcher", ""), named[1].decode())
        ]
        command = ["/bin/sh", "-c", (groups or HOOKS[event])[0]["hooks"][0]["command"].replace(" 2>/dev/null", "")]
        return subprocess.run(command, input=stdin, env=env, cwd=self.project, capture_output=True, timeout=60)

    def payload(self, event, session="s1", **fields):
        common = {"session_id": session, "transcript_path": str(self.transcript(session)), "cwd": str(self.project)}
        return json.dumps({**common, "hook_event_name": event, **fields}).encode()

    def reply(self, event, session="s1", **fields):
        """What a hook prints: `model` reaches the model and `user` the user."""
        done = self.hook(event, self.payload(event, session, **fields))
        assert (done.returncode, done.stderr) == (0, b"")
        assert self.errors() == ""
        out = done.stdout.decode()
        said = json.loads(out) if out.startswith("{") else {"hookSpecificOutput": {"additionalContext": out}}
        context = said.get("hookSpecificOutput", {}).get("additionalContext", "")
        return SimpleNamespace(model=context, user=said.get("systemMessage", ""))

    def fire(self, event, session="s1", **fields):
        return self.reply(event, session, **fields).model

    def prompt(self, text, session="s1"):
        return self.fire("UserPromptSubmit", session, prompt=text)

    def offered(self, prompt):
        """The ids of the memories that match this prompt in a new session, best first."""
        session = uuid.uuid4().hex
        told = self.prompt(prompt, session).partition("possibly relevant to this request:")[2]
        return re.findall(r"^- \[(m[0-9a-f]{8})\b", told, re.MULTILINE)

    def fail(self, command, error, session="s1", **fields):
        fields = {"tool_name": "Bash", "tool_use_id": f"toolu_{uuid.uuid4().hex}", "is_interrupt": False, **fields}
        return self.fire("PostToolUseFailure", session, tool_input={"command": command}, error=error, **fields)

    def refusal(self, command, session="s1", **fields):
        """Why the guard refuses this command; empty if it lets it run. It may say nothing else."""
        fields = {"tool_name": "Bash", "tool_use_id": f"toolu_{uuid.uuid4().hex}", **fields}
        done = self.hook("PreToolUse", self.payload("PreToolUse", session, tool_input={"command": command}, **fields))
        assert (done.returncode, done.stderr, self.errors()) == (0, b"", "")
        if not done.stdout:
            return ""
        said = json.loads(done.stdout)["hookSpecificOutput"]
        reason = said.pop("permissionDecisionReason")
        assert said == {"hookEventName": "PreToolUse", "permissionDecision": "deny"}
        return reason

    def decision(self, tool, given, session="s1", **fields):
        """What PreToolUse makes of a call: `verdict` and its `reason`, and what the `user` is shown."""
        fields = {"tool_name": tool, "tool_input": given, "tool_use_id": f"toolu_{uuid.uuid4().hex}", **fields}
        done = self.hook("PreToolUse", self.payload("PreToolUse", session, **fields))
        assert (done.returncode, done.stderr, self.errors()) == (0, b"", "")
        said = json.loads(done.stdout or "{}")
        own = said.get("hookSpecificOutput", {})
        return SimpleNamespace(
            verdict=own.get("permissionDecision", ""),
            reason=own.get("permissionDecisionReason", ""),
            user=said.get("systemMessage", ""),
        )

    def slash(self, name, arguments="", session="s1"):
        return self.fire("UserPromptExpansion", session, command_name=f"hippo:{name}", command_args=arguments)

    def compact(self, session="s1", summary="A summary.", trigger="auto"):
        """A compaction, in the host's order. Returns the restored block."""
        self.fire("PreCompact", session, trigger=trigger, custom_instructions=None)
        block = self.fire("SessionStart", session, source="compact")
        self.fire("PostCompact", session, trigger=trigger, compact_summary=summary)
        return block

    def errors(self):
        log = self.home / ".hippo/runtime/errors.log"
        return log.read_text() if log.exists() else ""


def timestamp(moment):
    """Seconds since 1970, as a transcript has them."""
    return datetime.fromtimestamp(moment, timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def record(kind, content, time="2026-03-02T10:00:00.000Z", **fields):
    message = {"role": kind, "content": content}
    return {
        "type": kind,
        "uuid": str(uuid.uuid4()),
        "timestamp": time,
        "gitBranch": "main",
        "message": message,
        **fields,
    }


def user(text, **fields):
    return record("user", text, **fields)


def assistant(text, **fields):
    return record("assistant", [{"type": "text", "text": text}], **fields)


def call(tool, given, output="", failed=False, **fields):
    """A tool call and its result: two records."""
    name = f"toolu_{uuid.uuid4().hex}"
    return [
        record("assistant", [{"type": "tool_use", "id": name, "name": tool, "input": given}], **fields),
        record("user", [{"type": "tool_result", "tool_use_id": name, "content": output, "is_error": failed}], **fields),
    ]


def bash(command, output="", failed=False, **fields):
    return call("Bash", {"command": command}, f"Exit code 1\n{output}" if failed else output, failed, **fields)


def edit(path, **fields):
    return call(
        "Edit", {"file_path": path, "old_string": "a", "new_string": "b"}, "The file has been updated.", **fields
    )


def mended_mistake(**fields):
    """A failure and its fix, from which hippo learns a lesson."""
    return [
        *bash("pytest --parallel", "pytest: error: unrecognized arguments: --parallel", failed=True, **fields),
        *bash("pytest", "9 passed", **fields),
    ]


def compaction(summary="A summary.", **fields):
    boundary = {"type": "system", "subtype": "compact_boundary", "uuid": str(uuid.uuid4()), **fields}
    return [boundary, user(f"This session is being continued from a previous one. {summary}", isCompactSummary=True)]


def fake_token():
    """Built at run time, so that scanners stay quiet."""
    return "ghp" + "_" + "a1B2" * 9
