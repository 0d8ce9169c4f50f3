"""Choose the surface before anything is set up: hooks and the MCP server must not wait for packages."""

import sys

# Hooks that hippo-memory left in a settings file call these. Failing there would block the user's prompt.
LEFTOVER_HOOKS = frozenset(
    ("session-end", "last-sleep", "pre-compact", "compact-resume", "post-compact", "capture-error", "session-rules",
     "daily-runner")
)  # fmt: skip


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
    elif first not in LEFTOVER_HOOKS and not (first == "context" and "--pinned-only" in args):
        from hippo.cli.boundary import run_command

        sys.exit(run_command(args))
