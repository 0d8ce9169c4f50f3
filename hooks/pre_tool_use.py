"""Claude Code's PreToolUse hook."""

import sys

sys.path.append(__file__[: -len("/hooks/pre_tool_use.py")] or ".")

from hippo.hooks import run

run("PreToolUse")
