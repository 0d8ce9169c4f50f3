"""Claude Code's UserPromptExpansion hook."""

import sys

sys.path.append(__file__[: -len("/hooks/user_prompt_expansion.py")] or ".")

from hippo import quick_import

quick_import.install()

from hippo.hooks.process import run  # noqa: E402

run("UserPromptExpansion")
