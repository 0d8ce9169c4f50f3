"""Memories: the record, the one write path, the one read path, verdicts, links and mirrors."""
