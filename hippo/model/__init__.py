"""Records and rules. No I/O; time is an argument."""
