"""Fail unless this Python can run hippo. If it can, record its path in the given folder, for bin/hippo.cmd."""

import os
import sqlite3
import sys

assert sys.version_info >= (3, 9)
sqlite3.connect(":memory:").execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
if sys.executable.isascii():  # cmd would read anything else in the console's code page
    os.makedirs(sys.argv[1], exist_ok=True)
    with open(os.path.join(sys.argv[1], "python"), "w") as file:
        file.write(sys.executable)
