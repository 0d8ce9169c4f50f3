"""Every hook of Codex CLI."""

import sys

sys.path.append(__file__[: -len("/hooks/codex.py")] or ".")

from hippo import quick_import

quick_import.install()

from hippo.hooks.process import run  # noqa: E402

run("", agent="codex")
