"""The tools that an agent can call: their schemas, and what each runs. The MCP server and a hook both use them."""
