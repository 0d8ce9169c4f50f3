"""Every hook of Codex CLI."""

import sys

sys.path.append(__file__[: -len("/hooks/codex.py")] or ".")

from hippo.hooks import run

run("", agent="codex")
