"""The archive of transcripts and its search index."""
