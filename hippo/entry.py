"""Choose the surface before anything is set up: hooks and the MCP server must not wait for packages.

Installed commands and wired hooks name this module, so it stays where it is.
"""

import gc
import os
import sys


def main() -> None:
    args = sys.argv[1:]
    first = args[0] if args else ""
    if first != "mcp":
        gc.disable()  # importing makes many objects and no garbage; a command or the worker turns it back on
    if first == "--hook" and len(args) == 2:
        from hippo.hooks import run

        run(args[1], route="settings")
    elif first == "--agent" and len(args) == 2:
        from hippo.hooks import run

        run("", agent=args[1])
    elif first == "--worker" and len(args) == 2:
        from hippo.upkeep.worker import work

        work(args[1])
    elif args == ["mcp"] or (len(args) == 3 and args[:2] == ["mcp", "--project"] and os.path.isdir(args[2])):
        from hippo.mcp.server import serve

        serve(os.path.abspath(args[2]) if args[1:] else "")
    else:
        from hippo.cli.boundary import run_command

        sys.exit(run_command(args))
