"""What the index keeps of a turn, and how turns are ranked."""
