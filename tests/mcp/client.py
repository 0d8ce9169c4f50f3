"""The MCP server as a process, and a plain client for it."""

import json
import subprocess

from tests.support import ROOT

COMMAND = ["sh", str(ROOT / "bin/hippo"), "mcp"]


class Client:
    def __init__(self, *options, cwd=None):
        self.process = subprocess.Popen([*COMMAND, *options], cwd=cwd, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def raw(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def request(self, method, **params):
        return self.raw(json.dumps({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}).encode())

    def call(self, name, /, fails=False, **arguments):
        result = self.request("tools/call", name=name, arguments=arguments)["result"]
        assert result["isError"] == fails, result
        return result["content"][0]["text"]
