"""What the agent is told, asked or unasked."""
