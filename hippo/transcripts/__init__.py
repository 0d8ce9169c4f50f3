"""A reader for each agent's transcript format, all yielding the same turns."""
