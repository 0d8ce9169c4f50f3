"""What format 2 adds for reflecting on the user's words."""

TEACHING = (
    "CREATE TABLE reflected(key INTEGER PRIMARY KEY)",  # the history keys of the messages that have been read
    # The pages that were handed out, so that one still means the same messages when history has grown.
    "CREATE TABLE pages(id TEXT UNIQUE, keys, earlier)",
)
