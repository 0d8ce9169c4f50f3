"""A reader for each outside format, and taking their drafts into a store."""
