"""The tables of hippo.db, as a list of migrations. A released migration never changes: add another."""

from __future__ import annotations

# hippo-memory migrates any hippo.db that it finds, unless `memories` has another shape and `meta` holds this row.
# It also overwrites user_version, which is why our format is a row of `meta`.
_FORMAT_1 = (
    "CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID",
    "INSERT INTO meta VALUES ('min_compatible_binary', '999.0.0'), ('fresh', 1), ('id', lower(hex(randomblob(8))))",
    """CREATE TABLE memories(n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, kind, text, summary, tags, source,
    importance, reliability, novelty, pinned, shared, untrusted, status, reason, successor, revision, created,
    valid_from, valid_to, day, uses, good, bad, session, key, cue, terms, data, unmirrored)""",
    "CREATE INDEX by_key ON memories(key)",
    "CREATE INDEX by_cue ON memories(cue) WHERE cue > ''",
    "CREATE INDEX pins ON memories(n) WHERE pinned",
    "CREATE INDEX deliberate ON memories(created) WHERE source IN ('user', 'agent')",
    "CREATE INDEX unmirrored ON memories(n) WHERE unmirrored",
    """CREATE VIRTUAL TABLE memory_terms USING fts5(terms, content=memories, content_rowid=n, tokenize=ascii,
    detail=none, columnsize=0)""",
    "CREATE TABLE links(a, b, relation, weight, PRIMARY KEY(a, b, relation)) WITHOUT ROWID",
    "CREATE INDEX backlinks ON links(b)",
    "CREATE TABLE mirrors(path PRIMARY KEY, stamp, problem) WITHOUT ROWID",
    "CREATE TABLE sessions(id PRIMARY KEY, transcript, host, started, touched, ended, prompts, context) WITHOUT ROWID",
    "CREATE TABLE working(session PRIMARY KEY, saved, data)",
    "CREATE TABLE ledgers(session PRIMARY KEY, offset, unmined, data)",
    "CREATE TABLE claims(key PRIMARY KEY, route, time) WITHOUT ROWID",
    """CREATE TABLE failures(fingerprint PRIMARY KEY, tool, command, line, first, last, count, sessions, answered,
    lesson, fix)""",
    "CREATE TABLE events(n INTEGER PRIMARY KEY, time, kind, session, memory, detail)",
)
_LAST_JUDGEMENTS = """SELECT memory, detail, max(n) FROM events WHERE kind = 'judged'
    AND (instr(detail, '"marked ') OR instr(detail, '"restored"')) GROUP BY memory"""
_MEMORIES = (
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
# All of it can be made again, from the ledgers and the archive.
_JOURNAL = (
    # `data` is the entry. The other columns, and the next two tables, only index it.
    """CREATE TABLE journal(n INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL UNIQUE, start, end, branch,
    first_turn, open, data)""",
    "CREATE INDEX journal_by_end ON journal(end)",
    "CREATE INDEX journal_by_branch ON journal(branch, end)",
    "CREATE INDEX journal_open ON journal(end) WHERE open",
    "CREATE TABLE journal_terms(term, entry, weight, PRIMARY KEY(term, entry)) WITHOUT ROWID",
    "CREATE INDEX terms_of_entry ON journal_terms(entry)",
    "CREATE TABLE journal_files(entry, path, PRIMARY KEY(entry, path)) WITHOUT ROWID",
    # For each archived session, a digest of the manifests that its entry is level with.
    "CREATE TABLE journal_sources(session PRIMARY KEY, digest) WITHOUT ROWID",
    # The ledgers and working memories that were saved after their entry was made. A subagent's is `session/agent`.
    "CREATE TABLE journal_stale(name PRIMARY KEY) WITHOUT ROWID",
    "INSERT INTO journal_stale SELECT session FROM ledgers UNION SELECT session FROM working",
    """CREATE TRIGGER ledger_saved AFTER INSERT ON ledgers
    BEGIN INSERT OR REPLACE INTO journal_stale VALUES (new.session); END""",
    """CREATE TRIGGER working_saved AFTER INSERT ON working
    BEGIN INSERT OR REPLACE INTO journal_stale VALUES (new.session); END""",
    "CREATE INDEX verdicts ON memories(n) WHERE status IN ('rejected', 'superseded')",
)
# A digest of each refused command, and none of its words.
_GUARD = (
    "CREATE TABLE refusals(session, command, lesson, worked DEFAULT 0, PRIMARY KEY(session, command)) WITHOUT ROWID",
    "CREATE TRIGGER session_deleted AFTER DELETE ON sessions BEGIN DELETE FROM refusals WHERE session = old.id; END",
)
_TEACHING = (
    "CREATE TABLE reflected(key INTEGER PRIMARY KEY)",  # the history keys of the messages that have been read
    # The pages that were handed out, so that one still means the same messages when history has grown.
    "CREATE TABLE pages(id TEXT UNIQUE, keys, earlier)",
    # Memories that came from `branch` up to the time `until` are merged into the branch `here`.
    "CREATE TABLE merges(here, branch, until, inputs, PRIMARY KEY(branch, here)) WITHOUT ROWID",
    "CREATE INDEX conflicts ON links(a, b) WHERE relation = 'conflicts'",  # a memory has many other links
    "CREATE TABLE branch_tips(branch PRIMARY KEY, tip, deleted) WITHOUT ROWID",
    # Memories that were edited or came back to life, by whatever route, and so may contradict others than before.
    "CREATE TABLE uncompared(memory PRIMARY KEY) WITHOUT ROWID",
    """CREATE TRIGGER compare_again AFTER UPDATE OF text, status ON memories
    WHEN new.status = 'live' AND (old.status != 'live' OR old.text != new.text)
    BEGIN INSERT OR IGNORE INTO uncompared VALUES (new.id); END""",
)
_FORMAT_2 = (
    *_MEMORIES,
    "CREATE TABLE contexts(session, agent, data, PRIMARY KEY(session, agent)) WITHOUT ROWID",
    "INSERT INTO contexts SELECT id, '', context FROM sessions",
    "UPDATE sessions SET context = NULL",  # SQLite drops a column only from 3.35 on
    "ALTER TABLE ledgers ADD COLUMN reread DEFAULT 1",
    *_JOURNAL,
    *_GUARD,
    *_TEACHING,
)
_RULES = (
    "ALTER TABLE memories ADD COLUMN checks DEFAULT ''",
    "ALTER TABLE memories ADD COLUMN until DEFAULT ''",
    "ALTER TABLE memories ADD COLUMN refused DEFAULT 0",
    "CREATE INDEX with_checks ON memories(n) WHERE checks != '' AND status = 'live'",
    "CREATE INDEX ending ON memories(until) WHERE until != '' AND status = 'live'",
    # A teammate on a later release may have written fields that mean something only now.
    """UPDATE mirrors SET stamp = 'unread' WHERE stamp != 'away'
    AND path IN (SELECT 'memories/' || id || '.md' FROM memories WHERE unknown_fields != '')""",
    "CREATE TABLE quotes(memory, ref, session, time, text, PRIMARY KEY(memory, ref)) WITHOUT ROWID",
    "CREATE TABLE caught_up(digest PRIMARY KEY) WITHOUT ROWID",  # of each message that a catch-up page has had
    "ALTER TABLE refusals ADD COLUMN of_rule DEFAULT 0",  # `lesson` is then the id of the rule
    "ALTER TABLE refusals ADD COLUMN time DEFAULT 0",
    # Earlier formats made rules of sentences that matched a pattern, and found conflicts by wording.
    """UPDATE memories SET status = 'dormant', reason = 'unreviewed', review = 'a pattern took it for a rule'
    WHERE source = 'transcript' AND status = 'live' AND NOT (pinned OR shared OR mark = 'good')""",
    """DELETE FROM links WHERE relation = 'conflicts'
    AND EXISTS (SELECT 1 FROM memories WHERE id IN (a, b) AND kind != 'fact')""",
    "DROP TRIGGER compare_again",
    "DROP TABLE uncompared",
)
_FORMAT_3 = (
    *_RULES,
    "UPDATE ledgers SET reread = 1",
    "DELETE FROM journal_sources",
    "DELETE FROM meta WHERE key IN ('journal:archive', 'journal:settled')",
    "CREATE INDEX failures_by_time ON events(time) WHERE kind = 'failed'",
    "CREATE TABLE waiting(name UNIQUE, line)",  # see `write_log`
    "ALTER TABLE memories ADD COLUMN from_repository DEFAULT 0",
    "ALTER TABLE memories ADD COLUMN own_version DEFAULT ''",
    "ALTER TABLE memories ADD COLUMN edited DEFAULT ''",
    # One bad mark used to silence any memory, and what somebody silenced stays so.
    "UPDATE memories SET bad = bad + 1 WHERE bad = good + 1 AND source IN ('user', 'agent', 'import', 'notes')",
    # Earlier formats did not note that a memory was first seen in a mirror, but their log may still tell.
    """UPDATE memories SET from_repository = 1 WHERE shared AND mark != 'good' AND id IN
    (SELECT memory FROM events WHERE kind = 'stored' AND instr(detail, '"found in '))""",
)
MIGRATIONS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)
# A backup and the global store have every table. A project keeps these in a second file: see `sessions_database`.
JOURNAL_TABLES = ("journal", "journal_terms", "journal_files", "journal_sources", "journal_stale")
RECORD_TABLES = (
    "sessions", "contexts", "working", "ledgers", "claims", "failures", "events", "refusals", "reflected", "pages",
    "quotes", "caught_up",
)  # fmt: skip
