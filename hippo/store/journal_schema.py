"""The journal's tables. Everything in them can be made again, from the ledgers and the archive."""

JOURNAL = (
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
