"""Run hippo by path or as `python -m hippo`. A script is compiled at every start, so this one only hands over."""

import sys

if not __package__:
    sys.path.append(__file__[: -len("/hippo/__main__.py")] or ".")

from hippo.entry import main

main()
