"""Claude Code's UserPromptSubmit hook."""

import sys

sys.path.append(__file__[: -len("/hooks/user_prompt_submit.py")] or ".")

from hippo import quick_import

quick_import.install()

from hippo.hooks.process import run  # noqa: E402

run("UserPromptSubmit")
