"""Claude Code's PostToolUseFailure hook."""

import sys

sys.path.append(__file__[: -len("/hooks/post_tool_use_failure.py")] or ".")

from hippo.hooks import run

run("PostToolUseFailure")
