"""Claude Code's SubagentStart hook."""

import sys

sys.path.append(__file__[: -len("/hooks/subagent_start.py")] or ".")

from hippo.hooks import run

run("SubagentStart")
