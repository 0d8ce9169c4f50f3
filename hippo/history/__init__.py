"""The index of turns and commit messages, and searching it."""
