"""Claude Code's PostCompact hook."""

import sys

sys.path.append(__file__[: -len("/hooks/post_compact.py")] or ".")

from hippo.hooks import run

run("PostCompact")
