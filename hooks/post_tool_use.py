"""Claude Code's PostToolUse hook."""

import sys

sys.path.append(__file__[: -len("/hooks/post_tool_use.py")] or ".")

from hippo import quick_import

quick_import.install()

from hippo.hooks.process import run  # noqa: E402

run("PostToolUse")
