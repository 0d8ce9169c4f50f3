"""Each session as a colleague would report it, and giving a new session the work that it continues."""
