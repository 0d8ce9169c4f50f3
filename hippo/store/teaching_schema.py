"""What format 2 adds for reflecting on the user's words, and for looking up what stands against a memory."""

TEACHING = (
    "CREATE TABLE reflected(key INTEGER PRIMARY KEY)",  # the history keys of the messages that have been read
    # The pages that were handed out, so that one still means the same messages when history has grown.
    "CREATE TABLE pages(id TEXT UNIQUE, keys, earlier)",
    # Memories that came from `branch` up to the time `until` are merged into the branch `here`.
    "CREATE TABLE merges(here, branch, until, inputs, PRIMARY KEY(branch, here)) WITHOUT ROWID",
    "CREATE TABLE branch_tips(branch PRIMARY KEY, tip, deleted) WITHOUT ROWID",
    # Memories that were edited or came back to life, by whatever route, and so may contradict others than before.
    "CREATE TABLE uncompared(memory PRIMARY KEY) WITHOUT ROWID",
    """CREATE TRIGGER compare_again AFTER UPDATE OF text, status ON memories
    WHEN new.status = 'live' AND (old.status != 'live' OR old.text != new.text)
    BEGIN INSERT OR IGNORE INTO uncompared VALUES (new.id); END""",
)
