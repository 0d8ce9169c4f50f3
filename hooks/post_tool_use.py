"""Claude Code's PostToolUse hook."""

import sys

sys.path.append(__file__[: -len("/hooks/post_tool_use.py")] or ".")

from hippo.hooks import run

run("PostToolUse")
