"""The agents that hippo serves: how each runs hooks, and a reader for its transcripts. All yield the same turns."""
