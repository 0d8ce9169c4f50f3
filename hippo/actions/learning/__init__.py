"""Learning from sessions, commits and notes."""
