"""What the agent or the user is told on asking, and what comes with a session's start or a file."""
