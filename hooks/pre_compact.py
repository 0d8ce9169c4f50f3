"""Claude Code's PreCompact hook."""

import sys

sys.path.append(__file__[: -len("/hooks/pre_compact.py")] or ".")

from hippo.hooks import run

run("PreCompact")
