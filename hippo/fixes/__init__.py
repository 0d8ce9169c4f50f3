"""Failed commands, the changes that mended them, and the lessons that come of both."""
