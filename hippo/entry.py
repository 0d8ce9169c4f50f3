"""Choose the surface before anything is set up: hooks and the MCP server must not wait for packages."""

import gc
import sys


def main() -> None:
    args = sys.argv[1:]
    first = args[0] if args else ""
    if first == "--hook" and len(args) == 2:
        from hippo.hooks.process import run

        run(args[1], route="settings")
    elif first == "--worker" and len(args) == 2:
        from hippo.worker import work

        work(args[1])
    elif args == ["mcp"]:
        from hippo.mcp.server import serve

        serve()
    else:
        gc.disable()  # importing makes many objects and no garbage; it is turned back on when a command starts
        from hippo.runtime import quick_import

        quick_import.install()
        from hippo.cli.boundary import run_command

        sys.exit(run_command(args))
