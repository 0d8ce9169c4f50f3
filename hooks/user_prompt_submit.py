"""Claude Code's UserPromptSubmit hook."""

import sys

sys.path.append(__file__[: -len("/hooks/user_prompt_submit.py")] or ".")

from hippo.hooks import run

run("UserPromptSubmit")
