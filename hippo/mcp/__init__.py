"""The MCP surface: a stdio server on the standard library."""
