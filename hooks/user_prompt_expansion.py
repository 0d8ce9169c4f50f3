"""Claude Code's UserPromptExpansion hook."""

import sys

sys.path.append(__file__[: -len("/hooks/user_prompt_expansion.py")] or ".")

from hippo.hooks import run

run("UserPromptExpansion")
