"""Claude Code's SessionEnd hook."""

import sys

sys.path.append(__file__[: -len("/hooks/session_end.py")] or ".")

from hippo.hooks import run

run("SessionEnd")
