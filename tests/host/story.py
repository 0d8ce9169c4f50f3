"""A correction, a save and a refusal, in three interactive sessions in which nothing is allowed.

test_teaching.py runs it where there is no network. It prints each screen.
"""

import sys

from tests.host.driver import Host
from tests.host.mock_api import say, tool
from tests.host.terminal import Terminal
from tests.support import ROOT

MCP = "mcp__plugin_hippo_memory__"
RULE = "Use pnpm, never npm"
QUOTE = "we moved to pnpm in March"


def play(host):
    host.claude("plugin", "marketplace", "add", ROOT)
    host.claude("plugin", "install", "hippo@hippo")
    with Terminal(host, "--permission-mode", "manual") as terminal:
        terminal.send(f"why npm? {QUOTE}", say("Sorry about that."), until="Sorry about that")
    host.run(ROOT / "bin/hippo", "sleep")

    with Terminal(host, "--permission-mode", "manual") as terminal:
        save = tool(f"{MCP}remember", text=RULE, quote=QUOTE, on_command=["npm install"])
        read = tool(f"{MCP}recall", query="health endpoint")
        terminal.send("Add a health endpoint", save, read, say("Added it."), until="Added it")
        print(screen := terminal.screen())
        assert f"- why npm? {QUOTE}" in host.seen() and "Remembered as" in host.seen()
        assert f"To undo: /hippo:forget {RULE}" in screen

    with Terminal(host, "--permission-mode", "manual") as terminal:
        slip = tool("Bash", command="npm install --offline ./nothing")
        terminal.send("Set up the web client", slip, say("I will use pnpm."), until="I will use pnpm")
        assert "Not run, because it breaks the rule" in host.seen() and f'"{QUOTE}"' in host.seen()
        terminal.send("Try once more", slip, slip, until="the agent insists")
        print(terminal.screen())
        terminal.tmux("send-keys", "Escape")
        terminal.wait("Interrupted")
        terminal.send("/hippo:forget use pnpm", say("It is gone."), until="It is gone")
        assert "is dormant" in host.seen()
    assert host.errors() == ""


if __name__ == "__main__":
    play(Host(sys.argv[1], HIPPO_PYTHON=sys.executable, HIPPO_WORKER="0"))
