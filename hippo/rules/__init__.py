"""Rules: noticing them, saving them on the user's words, giving them to sessions and checking calls against them."""
