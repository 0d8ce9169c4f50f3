"""Claude Code's SubagentStart hook."""

import sys

sys.path.append(__file__[: -len("/hooks/subagent_start.py")] or ".")

from hippo import quick_import

quick_import.install()

from hippo.hooks.process import run  # noqa: E402

run("SubagentStart")
