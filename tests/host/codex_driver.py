"""Driving the real Codex CLI against the mock API. It inherits nothing from the caller's environment."""

import itertools
import json
import queue
import subprocess
import threading

from tests.host.codex_api import MockAPI
from tests.host.driver import strings_in
from tests.support import ROOT

# The program itself, which its npm package starts through node.
CLIENT = next(ROOT.glob(".client/node_modules/@openai/codex-*/vendor/*/bin/codex"), None)

CONFIG = """\
model_provider = "mock"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = {{ exporter = "none", metrics_exporter = "none" }}

[features]
apps = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
api_key_model_discovery = false
unbounded_connection_retries = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
request_max_retries = 0
stream_max_retries = 0
"""


class Codex:
    """It shares a scratch home and a project with Claude Code, as on a machine that has both."""

    def __init__(self, claude):
        self.api = MockAPI()
        self.project = claude.project
        self.config = claude.home / ".codex"
        self.config.mkdir()
        (self.config / "config.toml").write_text(CONFIG.format(url=self.api.url))
        wanted = ("HIPPO", "PATH", "HOME", "TMP")
        shared = {name: value for name, value in claude.env.items() if name.startswith(wanted)}
        self.env = shared | {"CODEX_HOME": str(self.config), "MOCK_API_KEY": "made-up-key-for-the-mock"}

    def run(self, *command):
        return subprocess.run(
            list(map(str, command)),
            cwd=self.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def cli(self, *args):
        done = self.run(CLIENT, *args)
        assert done.returncode == 0, done.stdout + done.stderr

    def hippo(self, *args):
        """The output of the installed plugin's own command."""
        done = self.run(max(self.config.glob("plugins/cache/hippo/hippo/*/bin/hippo")), *args)
        return done.stdout + done.stderr

    def seen(self, kind="main"):
        """All the text of the conversation in the newest request that reached the model."""
        items = [item for item in self.api.bodies(kind)[-1]["input"] if item.get("type") != "additional_tools"]
        return "\n".join(strings_in(items))

    def hooks(self):
        with Server(self) as server:
            return server.call("hooks/list", cwds=[str(self.project)])["data"][0]["hooks"]

    def trust_hooks(self):
        """What a user does in /hooks. Until then no hook runs."""
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in self.hooks()}
        with Server(self) as server:
            server.call(
                "config/batchWrite", edits=[{"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}]
            )

    def session(self, resume=None, **options):
        """`options` are those of thread/start, such as model or sandbox."""
        return Session(self, resume, options)


class Server:
    """One `codex app-server` process: JSON-RPC, a message a line."""

    def __init__(self, host):
        self.host, self.events, self._lines, self._ids = host, [], queue.Queue(), itertools.count()
        self.process = subprocess.Popen(
            [CLIENT, "app-server"],
            cwd=host.project,
            env=host.env,
            text=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        threading.Thread(target=self._pump, daemon=True).start()
        self.call("initialize", clientInfo={"name": "driver", "version": "1"})
        self._write({"method": "initialized"})

    def _pump(self):
        for line in self.process.stdout:
            try:
                event = json.loads(line)
            except ValueError:
                event = {"method": "stderr", "text": line}
            self.events.append(event)
            self._lines.put(event)
        self._lines.put(None)

    def _write(self, message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def _until(self, wanted, timeout=60):
        while (event := self._lines.get(timeout=timeout)) is not None:
            if wanted(event):
                return event
        raise RuntimeError(f"the client exited early: {self.events[-3:]}")

    def call(self, method, **params):
        request = next(self._ids)
        self._write({"id": request, "method": method, "params": params})
        reply = self._until(lambda event: event.get("id") == request and "method" not in event)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        self.process.stdin.close()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
            raise


class Session(Server):
    """One thread that takes many turns."""

    def __init__(self, host, resume, options):
        super().__init__(host)
        options = {"cwd": str(host.project), "approvalPolicy": "never", "sandbox": "danger-full-access", **options}
        opened = (
            self.call("thread/resume", threadId=resume, **options) if resume else self.call("thread/start", **options)
        )
        self.id = opened["thread"]["id"]

    def _turn(self, method, **params):
        self.call(method, threadId=self.id, **params)
        return self._until(lambda event: event.get("method") == "turn/completed")["params"]["turn"]

    def send(self, prompt, *steps):
        """Script the model's replies, submit a prompt, and return the finished turn."""
        self.host.api.script(*steps)
        return self._turn("turn/start", input=[{"type": "text", "text": prompt}])

    def hook_runs(self):
        return [event["params"]["run"] for event in self.events if event.get("method") == "hook/completed"]

    def compact(self):
        return self._turn("thread/compact/start")

    def __exit__(self, failure, *_):
        super().__exit__()
        if not failure:
            failed = [run["entries"] for run in self.hook_runs() if run["status"] == "failed"]
            assert not failed, failed
