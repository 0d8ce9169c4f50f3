"""The guard's table. It holds a digest of each refused command, and none of its words."""

GUARD = (
    "CREATE TABLE refusals(session, command, lesson, worked DEFAULT 0, PRIMARY KEY(session, command)) WITHOUT ROWID",
    "CREATE TRIGGER session_deleted AFTER DELETE ON sessions BEGIN DELETE FROM refusals WHERE session = old.id; END",
)
