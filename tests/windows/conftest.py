"""Windows Python under Wine, with a scratch home, and with no sh and no git on PATH."""

import json
import os
import shutil
import subprocess

import pytest

from tests.host.release import copy_of_plugin
from tests.support import ROOT

INSTALLED = ROOT / ".windows"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    def __init__(self, folder):
        self.home = folder / "Users" / "Zoë K"
        self.project = self.home / "my shop"
        self.project.mkdir(parents=True)
        self.plugin = copy_of_plugin(self.home / ".claude/plugins/cache/hippo/hippo/1.0.0")
        python = INSTALLED / "python"
        self.python = windows_path(python / "python.exe")
        self.env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(INSTALLED / "home"),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(INSTALLED / "prefix"),
            "WINEDEBUG": "-all",
            "WINEPATH": f"{windows_path(python)};{windows_path(python / 'Library/bin')}",
            "HIPPO_PYTHON": self.python,
            "HIPPO_WORKER": "0",
            "HIPPO_HOME": windows_path(self.home / ".hippo"),
            "CLAUDE_CONFIG_DIR": windows_path(self.home / ".claude"),
            "CODEX_HOME": windows_path(self.home / ".codex"),
        }

    def run(self, *command, stdin=b"", **env):
        """The exit status, and the output of both streams."""
        options = {"cwd": self.project, "env": self.env | env, "input": stdin, "timeout": 180}
        done = subprocess.run(["wine", *map(str, command)], capture_output=True, **options)
        return done.returncode, (done.stdout + done.stderr).decode().replace("\r\n", "\n")

    def hippo(self, *args, stdin=b"", **env):
        status, output = self.run(
            self.python, "-I", "-S", windows_path(self.plugin / "hippo/__main__.py"), *args, stdin=stdin, **env
        )
        assert status == 0, output
        return output

    def launcher(self, *args, **options):
        return self.run("cmd", "/d", "/c", "call", windows_path(self.plugin / "bin/hippo.cmd"), *args, **options)

    def transcript(self):
        return self.home / ".claude/projects/shop/s1.jsonl"

    def fire(self, event, env=None, **fields):
        """Run the hook that `hippo init` wired, as Claude Code does."""
        settings = json.loads((self.home / ".claude/settings.json").read_text())
        [hook] = settings["hooks"][event][0]["hooks"]
        payload = {
            "session_id": "s1",
            "transcript_path": windows_path(self.transcript()),
            "cwd": windows_path(self.project),
        }
        stdin = json.dumps(payload | fields, ensure_ascii=False).encode()
        status, output = self.run(hook["command"], *hook["args"], stdin=stdin, **env or {})
        assert status == 0, output
        return (
            json.loads(output).get("hookSpecificOutput", {}).get("additionalContext", "")
            if output[:1] == "{"
            else output
        )


@pytest.fixture
def windows(tmp_path):
    if not (shutil.which("wine") and (INSTALLED / "installed").exists()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Windows Python; see tests/windows/install")
    made = Windows(tmp_path)
    # The first program starts Wine's services, which would hold its pipes open. This one is first, and stays.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["wine", "cmd"], env=made.env, stdin=subprocess.PIPE, **quiet):
        subprocess.run(["wine", "cmd", "/c", "exit"], env=made.env, stdin=subprocess.DEVNULL, **quiet)
        yield made
    log = made.home / ".hippo/runtime/errors.log"
    assert not log.exists(), log.read_text()
