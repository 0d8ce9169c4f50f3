"""Sessions: their rows, and what hippo has put into each agent's context window."""

from __future__ import annotations

from hippo.base.lean import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from hippo.store import Store

    class SessionRow(TypedDict):
        id: str
        transcript: str
        host: str
        started: float
        touched: float
        ended: float
        prompts: int

    class Visit(TypedDict):
        """What one hook learned of its session. An empty transcript or host leaves the known one."""

        session: str
        transcript: str
        host: str
        time: float
        ended: bool
        prompted: bool
        prompts: int  # at least so many came before

    class ContextNotes(TypedDict, total=False):
        """What the hooks remember of one agent's context window, besides the memories in it."""

        standing: str  # a digest of the standing block as last sent
        skips: int  # the prompts that have gone without it since
        too_long: str  # the match that was last said not to fit
        trigger: str  # what started the compaction that is under way
        opening: str  # what started a new session; empty once its first request has come
        forked: bool  # it started as a fork
        rules: str  # a digest of the rules and pins that were in force at the last look
        in_force: list[str]  # their ids
        checkout: str  # the worktree that the session is in, if it has left the main checkout
        catch_up: bool  # it has yet to be given the catch-up page
        warned: bool  # the user has been told that the packages are missing

    class ContextChange(TypedDict):
        """What one hook did to a context. It is applied to what is stored then, so parallel hooks lose nothing."""

        cleared: bool
        shown: list[str]
        notes: ContextNotes


_MOST_SHOWN = 400
_COLUMNS = ("id", "transcript", "host", "started", "touched", "ended", "prompts")
_INTO = f"INTO sessions({', '.join(_COLUMNS)}) VALUES ({', '.join(':' + name for name in _COLUMNS)})"


class Window:
    """`shown` has a mark for each memory in the window. What is changed here is gathered in `change`."""

    def __init__(self, stored: str | None = None) -> None:
        fields = loads(stored or "{}")
        self.begun = "shown" in fields
        self.shown: list[str] = fields.pop("shown", [])
        self.notes: ContextNotes = fields
        self.change: ContextChange = {"cleared": False, "shown": [], "notes": {}}

    def stored(self) -> str:
        return dumps({**self.notes, "shown": self.shown})

    @property
    def changed(self) -> bool:
        return bool(self.change["cleared"] or self.change["shown"] or self.change["notes"])

    def apply(self, change: ContextChange) -> None:
        """Take in what another process did."""
        earlier = [] if change["cleared"] else self.shown
        self.shown = list(dict.fromkeys([*earlier, *change["shown"]]))[-_MOST_SHOWN:]
        self.notes.update(change["notes"])
        self.begun = True

    def clear(self) -> None:
        """The window is new, or a compaction has emptied it."""
        self.shown = []
        self.change["cleared"] = True
        self.change["shown"] = []
        self.note({"skips": 0, "standing": "", "rules": ""})

    def add(self, marks: list[str]) -> None:
        self.shown += marks
        self.change["shown"] += marks

    def note(self, notes: ContextNotes) -> None:
        self.notes.update(notes)
        self.change["notes"].update(notes)


class Session:
    def __init__(
        self, name: str, transcript: str, host: str, started: float, touched: float, ended: float, prompts: int
    ) -> None:
        self.id = name
        self.transcript = transcript
        self.host = host  # the process id of the agent that runs it
        self.started = started
        self.touched = touched
        self.ended = ended  # 0 while it runs
        self.prompts = prompts

    def row(self) -> SessionRow:
        return {
            "id": self.id,
            "transcript": self.transcript,
            "host": self.host,
            "started": self.started,
            "touched": self.touched,
            "ended": self.ended,
            "prompts": self.prompts,
        }


def new(session_id: str, now: float) -> Session:
    return Session(session_id, transcript="", host="", started=now, touched=now, ended=0.0, prompts=0)


def _select(store: Store, clause: str, *given: object) -> list[Session]:
    return [Session(*row) for row in store.rows(f"SELECT {', '.join(_COLUMNS)} FROM sessions {clause}", given)]


def get(store: Store, session_id: str) -> Session | None:
    return next(iter(_select(store, "WHERE id = ?", session_id)), None)


def was_hooked(store: Store, session_id: str) -> bool:
    """Whether hooks have run in it. Otherwise hippo knows it only from its transcript."""
    sql = "SELECT 1 FROM contexts WHERE session = ?1 UNION ALL SELECT 1 FROM sessions WHERE id = ?1 AND NOT ended"
    return bool(store.value(sql, (session_id,)))


def whole_id(store: Store, given: str) -> str:
    """The id of the one session that begins as a printed id does. Any other name stands for itself."""
    known = "SELECT id FROM sessions UNION SELECT session FROM journal"
    sql = f"SELECT id FROM ({known}) WHERE instr(id, ?) = 1 LIMIT 2"
    fitting = store.rows(sql, (given,)) if len(given) in (8, 13) else []
    return str(fitting[0][0]) if len(fitting) == 1 else given


def latest(store: Store, limit: int) -> list[Session]:
    return _select(store, "ORDER BY touched DESC LIMIT ?", limit)


def of_host(store: Store, host: str) -> Session | None:
    """The session that this process of the agent is running now."""
    return next(iter(_select(store, "WHERE host = ? AND NOT ended ORDER BY touched DESC LIMIT 1", host)), None)


def save(store: Store, row: SessionRow) -> None:
    store.db.execute(f"INSERT OR REPLACE {_INTO}", row)


def add(store: Store, row: SessionRow) -> None:
    """Save a session unless a hook has got there first."""
    store.db.execute(f"INSERT OR IGNORE {_INTO}", row)


def note_visit(store: Store, visit: Visit) -> None:
    """Call it in a transaction, so that parallel hooks each add to what the other did."""
    session = get(store, visit["session"]) or new(visit["session"], visit["time"])
    session.transcript = visit["transcript"] or session.transcript
    session.host = visit["host"] or session.host
    session.touched = visit["time"]
    session.ended = visit["time"] if visit["ended"] else 0.0
    session.prompts = max(session.prompts, visit["prompts"])
    if visit["prompted"]:
        session.prompts += 1
    save(store, session.row())
    store.note_change("sessions", session.id)


def transcripts(store: Store) -> dict[str, str]:
    return dict(store.rows("SELECT id, transcript FROM sessions WHERE transcript != '' ORDER BY touched"))


def window(store: Store, session_id: str, agent: str = "") -> Window:
    """An empty agent is the session's own."""
    return Window(store.value("SELECT data FROM contexts WHERE session = ? AND agent = ?", (session_id, agent)))


def change_window(store: Store, session_id: str, agent: str, change: ContextChange) -> None:
    """Call it in a transaction."""
    stored = window(store, session_id, agent)
    stored.apply(change)
    store.db.execute("INSERT OR REPLACE INTO contexts VALUES (?, ?, ?)", (session_id, agent, stored.stored()))
    store.note_change("contexts", session_id, agent)


def claim(store: Store, key: str, route: str, now: float) -> bool:
    """With the plugin and the settings both wired, each event comes twice. True for the route that got it first."""
    with store.write():
        held = store.value("SELECT route FROM claims WHERE key = ? AND abs(time - ?) < 20", (key, now))
        if held in (None, route):
            store.db.execute("INSERT OR REPLACE INTO claims VALUES (?, ?, ?)", (key, route, now))
    return held in (None, route)
