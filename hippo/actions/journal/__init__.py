"""Keeping the journal, reading it, and giving a new session the work that it continues."""
