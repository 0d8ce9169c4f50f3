"""The tables of hippo.db, as a list of migrations. A released migration never changes: add another."""

from hippo.store.fixes_schema import GUARD
from hippo.store.journal_schema import JOURNAL
from hippo.store.memory_schema import MEMORIES_FORMAT_2
from hippo.store.teaching_schema import TEACHING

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

_FORMAT_2 = (
    *MEMORIES_FORMAT_2,
    "CREATE TABLE contexts(session, agent, data, PRIMARY KEY(session, agent)) WITHOUT ROWID",
    "INSERT INTO contexts SELECT id, '', context FROM sessions",
    "UPDATE sessions SET context = NULL",  # SQLite drops a column only from 3.35 on
    "ALTER TABLE ledgers ADD COLUMN reread DEFAULT 1",
    *JOURNAL,
    *GUARD,
    *TEACHING,
)

MIGRATIONS = (_FORMAT_1, _FORMAT_2)
