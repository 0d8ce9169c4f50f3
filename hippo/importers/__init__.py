"""A reader for each outside format. Each turns a file into drafts, and none writes anything."""
