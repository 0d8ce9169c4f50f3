"""Shell commands: their syntax, what they run, and how they ended. Nothing here runs one."""
