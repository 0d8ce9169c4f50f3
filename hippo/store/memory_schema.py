"""What format 2 adds to the memories."""

_LAST_JUDGEMENTS = """SELECT memory, detail, max(n) FROM events WHERE kind = 'judged'
    AND (instr(detail, '"marked ') OR instr(detail, '"restored"')) GROUP BY memory"""

MEMORIES_FORMAT_2 = (
    "ALTER TABLE memories ADD COLUMN mark DEFAULT ''",
    "ALTER TABLE memories ADD COLUMN rule DEFAULT 0",
    "ALTER TABLE memories ADD COLUMN taught DEFAULT 1",
    "ALTER TABLE memories ADD COLUMN review DEFAULT ''",
    "ALTER TABLE memories ADD COLUMN origin DEFAULT ''",
    "ALTER TABLE memories ADD COLUMN anchors DEFAULT ''",
    "ALTER TABLE memories ADD COLUMN unknown_fields DEFAULT ''",
    "CREATE INDEX rules ON memories(taught) WHERE rule",
    # These two only index the columns `anchors` and `origin`.
    "CREATE TABLE memory_paths(path, memory, PRIMARY KEY(path, memory)) WITHOUT ROWID",
    "CREATE INDEX paths_of_memory ON memory_paths(memory)",
    "CREATE TABLE memory_turns(turn, memory, PRIMARY KEY(turn, memory)) WITHOUT ROWID",
    "CREATE INDEX turns_of_memory ON memory_turns(memory)",
    "UPDATE memories SET rule = 1 WHERE source = 'transcript'",
    # Format 1 kept a mark only in the log, which is pruned. Where no failed fix explains a bad count, a person gave it.
    """UPDATE memories SET mark = 'bad' WHERE bad > good
    AND id NOT IN (SELECT memory FROM events WHERE kind = 'judged' AND instr(detail, '"its fix failed"'))""",
    f"""UPDATE memories SET mark = 'bad'
    WHERE id IN (SELECT memory FROM ({_LAST_JUDGEMENTS}) WHERE instr(detail, '"marked bad"'))""",
    f"""UPDATE memories SET mark = 'good'
    WHERE id IN (SELECT memory FROM ({_LAST_JUDGEMENTS}) WHERE instr(detail, '"marked good"'))""",
)
