"""The interactive client, as a person's session, in a tmux server of its own.

An interactive start may look for the real API, so it runs only where there is no network but the loopback.
"""

import json
import re
import shlex
import subprocess
import time
from pathlib import Path

from tests.host.driver import CLIENT

WITHOUT_NETWORK = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


class Terminal:
    def __init__(self, host, *args):
        assert len(Path("/proc/net/route").read_text().splitlines()) <= 1, "run this by way of WITHOUT_NETWORK"
        self.host = host
        state = host.config / ".claude.json"
        known = json.loads(state.read_text()) if state.exists() else {}
        approved = {"approved": [host.env["ANTHROPIC_API_KEY"][-20:]], "rejected": []}
        known.update(hasCompletedOnboarding=True, theme="dark", customApiKeyResponses=approved)
        known.setdefault("projects", {}).setdefault(str(host.project), {})["hasTrustDialogAccepted"] = True
        state.write_text(json.dumps(known))
        command = "exec " + shlex.join([str(CLIENT), *args])
        self.tmux("-f", "/dev/null", "new-session", "-d", "-x", "250", "-y", "70", "-c", host.project, command)

    def tmux(self, *args):
        env = dict(self.host.env, TERM="xterm-256color", LANG="C.UTF-8", SHELL="/bin/sh")
        command = ["tmux", "-u", "-S", "tmux.socket", *args]  # a relative path, as a socket's must be short
        return subprocess.run(command, env=env, cwd=self.host.home, capture_output=True, text=True).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait(self, pattern, seconds=60):
        deadline = time.time() + seconds
        while not re.search(pattern, self.screen()):
            assert time.time() < deadline, self.screen()
            time.sleep(0.1)
        time.sleep(0.7)

    def send(self, prompt, *steps, until):
        self.host.api.script(*steps)
        self.tmux("send-keys", "-l", prompt)
        time.sleep(0.4)
        self.tmux("send-keys", "Enter")
        self.wait(until)

    def __enter__(self):
        self.wait("❯")
        return self

    def __exit__(self, *_):
        for key in ("Escape", "C-c", "C-c"):
            self.tmux("send-keys", key)
            time.sleep(0.3)
        deadline = time.time() + 10
        while self.screen() and time.time() < deadline:
            time.sleep(0.1)
        self.tmux("kill-server")  # the one on this host's own socket
