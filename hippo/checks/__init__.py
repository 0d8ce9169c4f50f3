"""A rule's check: its parts, and whether a tool call breaks it."""
