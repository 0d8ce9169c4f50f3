"""Choose the surface before anything is set up: hooks and the MCP server must not wait for packages."""

import gc
import os
import sys


def main() -> None:
    args = sys.argv[1:]
    first = args[0] if args else ""
    if first == "--hook" and len(args) == 2:
        from hippo.hooks.process import run

        run(args[1], route="settings")
    elif first == "--agent" and len(args) == 2:
        from hippo.hooks.process import run

        run("", agent=args[1])
    elif first == "--worker" and len(args) == 2:
        from hippo.worker import work

        work(args[1])
    elif args == ["mcp"] or (len(args) == 3 and args[:2] == ["mcp", "--project"] and os.path.isdir(args[2])):
        from hippo.mcp.server import serve

        serve(os.path.abspath(args[2]) if args[1:] else "")
    else:
        gc.disable()  # importing makes many objects and no garbage; it is turned back on when a command starts
        from hippo.runtime import quick_import

        quick_import.install()
        from hippo.cli.boundary import run_command

        sys.exit(run_command(args))
