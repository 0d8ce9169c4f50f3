"""Claude Code's SessionStart hook."""

import sys

sys.path.append(__file__[: -len("/hooks/session_start.py")] or ".")

from hippo.hooks import run

run("SessionStart")
