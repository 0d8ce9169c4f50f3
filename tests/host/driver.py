"""Driving the real Claude Code client against the mock API. It inherits nothing from the caller's environment."""

import json
import os
import queue
import subprocess
import threading
from pathlib import Path

from tests.host.mock_api import MockAPI
from tests.support import ROOT

CLIENT = Path(os.environ.get("TEST_CLIENT") or ROOT / ".client/node_modules/.bin/claude")
_QUIET = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
)


class Host:
    def __init__(self, root, **env):
        self.api = MockAPI()
        self.home, self.project, scratch = (Path(root).resolve() / name for name in ("my home", "my project", "tmp"))
        self.config = self.home / ".claude"
        for folder in (self.config, self.project, scratch):
            folder.mkdir(parents=True, exist_ok=True)
        self.env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.config),
            "TMPDIR": str(scratch),
            "CLAUDE_CODE_TMPDIR": str(scratch),
            "ANTHROPIC_API_KEY": "made-up-key-for-the-mock",
            "ANTHROPIC_BASE_URL": self.api.url,
            **dict.fromkeys(_QUIET, "1"),
            **env,
        }
        self.run("git", "init", "-q", "-b", "main")

    def run(self, *command, timeout=300):
        """The output of a command that must succeed, run in the project with the client's environment."""
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def claude(self, *args):
        return self.run(CLIENT, *args)

    def session(self, *args):
        return Session(self, args)

    def seen(self):
        """All the text of the conversation in the newest request that reached the model."""
        return "\n".join(strings_in(self.api.bodies()[-1]["messages"]))

    def errors(self):
        log = self.home / ".hippo/runtime/errors.log"
        return log.read_text() if log.exists() else ""


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


class Session:
    """One client process that takes many turns, slash commands too. `events` is what the user gets."""

    def __init__(self, host, args):
        self.host, self.id, self.events, self._lines = host, None, [], queue.Queue()
        streaming = ("--input-format", "stream-json", "--output-format", "stream-json", "--include-hook-events")
        self.process = subprocess.Popen(
            [CLIENT, "-p", "--verbose", *streaming, "--permission-mode", "manual", *map(str, args)],
            cwd=host.project,
            env=host.env,
            text=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        threading.Thread(target=self._pump, daemon=True).start()

    def _pump(self):
        with self.process.stdout as lines:
            for line in lines:
                try:
                    event = json.loads(line)
                except ValueError:
                    event = {"type": "stderr", "text": line}
                self.events.append(event)
                self._lines.put(event)
        self._lines.put(None)

    def send(self, prompt, *steps, timeout=120):
        """Script the model's replies, submit a prompt, and return the turn's result event."""
        self.host.api.script(*steps)
        message = {"type": "user", "message": {"role": "user", "content": prompt}}
        print(json.dumps(message), file=self.process.stdin, flush=True)
        while (event := self._lines.get(timeout=timeout)) is not None:
            if event["type"] == "result":
                self.id = event["session_id"]
                return event
        raise RuntimeError(f"the client exited early: {self.events[-3:]}")

    def hook_responses(self):
        return [event for event in self.events if event.get("subtype") == "hook_response"]

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.process.stdin.close()
        try:
            self.process.wait(60)
        except subprocess.TimeoutExpired:
            self.process.kill()
            raise
        if not failure:
            assert [event for event in self.hook_responses() if event["outcome"] != "success"] == []
