"""Shell commands, how they ended, and the fixes for those that failed."""
