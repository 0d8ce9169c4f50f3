"""The journal: a session as a colleague would report it, what it left open, and which requests continue it."""
