"""hippo: memory for Claude Code. Its Python modules are internal; use the command line, the hooks or MCP."""

__version__ = "0.3.0"
