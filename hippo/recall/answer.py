"""Answering a question from memories, the journal, commits and turns, for `hippo recall`, /recall and MCP."""

from __future__ import annotations

from hippo.base import HippoError
from hippo.history import commits, lookup, search
from hippo.history.commits import commit_line
from hippo.history.excerpts import asks_why
from hippo.history.hits import line as turn_line
from hippo.journal.questions import OPEN, work_question
from hippo.memories import memory_lines
from hippo.memories.citations import mark_retired
from hippo.memories.recall import check_query, note_recalled, recall
from hippo.text import context
from hippo.text.markdown import is_narration
from hippo.text.periods import moment_named
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.history.hits import TurnHit
    from hippo.journal.questions import WorkQuestion
    from hippo.journal.records import Entry
    from hippo.memories.ranking import Hit
    from hippo.project.commit_messages import LoggedCommit
    from hippo.recall.why import Reasons
    from hippo.store.workspace import Workspace

POLICIES = ("relevance", "user-newest", "latest")
LIMIT = 8
MEMORIES = "Memories:"
_JOURNAL = "From the journal:"
_COMMITS = "From commit messages:"
_TURNS = "From past conversations (`hippo show REF` opens one):"
_WEAK_BESIDE_NOTHING = 3
_MOST_COMMITS = 3
_MOST_SESSIONS = 60
_LATEST_SESSIONS = 10  # for "what have I been doing", which names no period
_END_OF_TIME = 1e12
_REMEDY = "raise the budget"


class Query:
    """What `recall` is asked, on every surface. Dates are as they were typed."""

    def __init__(
        self,
        text: str,
        *,
        limit: int = LIMIT,
        history_only: bool = False,
        since: str | None = None,
        as_of: str | None = None,
        session: str = "",
        file: str = "",
        all_projects: bool = False,
        policy: str = POLICIES[0],
    ) -> None:
        self.text = text
        self.limit = limit
        self.history_only = history_only
        self.since = since
        self.as_of = as_of
        self.session = session
        self.file = file
        self.all_projects = all_projects
        self.only_linked = False  # of all projects, only those that the user has linked
        self.policy = policy


class Answer:
    """`text` is for a model: it fits the budget, and holds just these memories, sessions, commits and turns."""

    def __init__(self) -> None:
        self.memories: list[Hit] = []
        self.withheld: list[Hit] = []
        self.question: WorkQuestion | None = None  # if it is one for the journal
        self.sessions: list[Entry] = []
        self.commits: list[LoggedCommit] = []
        self.turns: list[TurnHit] = []
        self.reasons: Reasons | None = None  # when it was asked about a file alone
        self.sections: dict[str, list[str]] = {}  # the items of `text`, by heading
        self.notes: list[str] = []  # what limits the answer
        self.omitted = 0
        self.text = ""


def answer(ws: Workspace, asked: Query, budget: int = 0, wait: bool = True) -> Answer:
    """A session or a file asks about history alone. `wait` allows a lost index to be rebuilt first."""
    found = Answer()
    query = asked.text
    narrowed = bool(asked.session or asked.file)
    everywhere = not (asked.history_only or narrowed)
    since = moment_named(asked.since, ws.now)
    until = moment_named(asked.as_of, ws.now, end=True)
    if query or not narrowed:
        check_query(query)
    if everywhere:
        hits, found.withheld = recall(ws, query, asked.limit, until)
        found.memories = [hit for hit in hits if hit.memory.created >= since]
        if asked.policy != POLICIES[0]:
            found.memories.sort(key=lambda hit: -hit.memory.created)
        _ask_the_journal(ws, found, query, since, until)
    try:
        found.turns = _turns(ws, asked, since, until, wait)
        if everywhere:
            found.commits = _commits(ws, query, since, until or _END_OF_TIME)
        indexing = lookup.first_indexing(ws)
    except lookup.BeingIndexed as error:
        indexing = str(error)
    if asked.file and not (query.strip() or asked.session or asked.all_projects):
        found.reasons = _reasons(ws, asked.file, asked.limit, since, until, wait)
    if everywhere:  # a weak match is worth reading only when there is nothing better
        found.turns = [turn for turn in found.turns if _has_content(turn, query)]
        strong = [turn for turn in found.turns if not turn["weak"]]
        has_better = strong or found.memories or found.sessions or found.commits
        found.turns = strong if has_better else found.turns[:_WEAK_BESIDE_NOTHING]
    mark_retired(ws, found.turns + [turn["answer"] for turn in found.turns if "answer" in turn])
    found.notes += filter(None, [withheld_note(found), indexing])
    _fit(found, query, budget or 1 << 30, bool(indexing))
    if everywhere:
        note_recalled(ws, found.memories)
    return found


def _turns(ws: Workspace, asked: Query, since: float, until: float, wait: bool) -> list[TurnHit]:
    return search.search(
        ws,
        asked.text,
        asked.limit,
        since=since,
        as_of=until,
        session=asked.session,
        file=asked.file,
        all_projects=asked.all_projects,
        only_linked=asked.only_linked,
        policy=asked.policy,
        wait=wait,
    )


def _has_content(turn: TurnHit, query: str) -> bool:
    """A file that was read or changed tells only one who asks for it, and "let me look" tells nobody."""
    if turn["path"]:
        return turn["path"].rpartition("/")[2].lower() in query.lower()
    return not (turn["role"] == "assistant" and is_narration(turn["text"]))


def _ask_the_journal(ws: Workspace, found: Answer, query: str, since: float, until: float) -> None:
    question = found.question = work_question(query, until or ws.now)
    if not question:
        return
    from hippo.journal.reading import answering

    entries = answering(ws, question, since, until)
    found.sessions = entries[: _MOST_SESSIONS if question.is_bounded or since else _LATEST_SESSIONS]
    if len(found.sessions) < len(entries):
        found.notes.append(f"The journal has {len(entries) - len(found.sessions):,} earlier ones: `hippo journal`.")
    elif not entries and not question.subject and question.kind == OPEN:
        found.notes.append("The journal has nothing open.")


def _commits(ws: Workspace, query: str, since: float, until: float) -> list[LoggedCommit]:
    found = lookup.look_up(ws, lambda index: commits.search(index, query, since, until, _MOST_COMMITS))
    return found or []


def _reasons(ws: Workspace, file: str, limit: int, since: float, until: float, wait: bool) -> Reasons | None:
    """None for a path that `why` cannot place, such as one of another machine: the turns that name it are left."""
    from hippo.recall.why import why

    try:
        reasons = why(ws, file, limit, since, until, wait)
    except HippoError:
        return None
    return None if reasons.is_empty else reasons


def withheld_note(found: Answer) -> str:
    ids = ", ".join(hit.memory.id for hit in found.withheld[:5])
    return f"Withheld because marked bad: {ids}." if ids else ""


def _items(found: Answer, query: str, budget: int) -> dict[str, list[str]]:
    """What there is to say, by heading. Where the journal or `why` answers all of it, turns would only be noise."""
    if found.reasons:
        from hippo.recall import why

        found.notes += [note for note in why.remarks(found.reasons) if note not in found.notes]
        return {why.heading(found.reasons): why.entries(found.reasons)}
    items = {MEMORIES: [memory_lines.line(hit.memory) for hit in found.memories]}
    if found.question and found.sessions:
        from hippo.journal.reading import items as journal_items

        items[_JOURNAL] = journal_items(found.sessions, found.question.kind, budget)
        if not found.question.subject:
            found.commits = []
            return items
    items[_COMMITS] = [commit_line(commit, terms(query)) for commit in found.commits]
    answers = {turn["answer"]["ref"] for turn in found.turns if "answer" in turn}
    items[_TURNS] = [turn_line(turn, asks_why(query)) for turn in found.turns if turn["ref"] not in answers]
    return items


def _fit(found: Answer, query: str, budget: int, is_indexing: bool) -> None:
    items = {heading: lines for heading, lines in _items(found, query, budget).items() if lines}
    room = budget - len("\n".join(found.notes)) - 2
    parts = []
    for at, (heading, lines) in enumerate(items.items()):
        later = sum(len(line) + 1 for other in list(items.values())[at + 1 :] for line in other)
        share = max(2 * room // 3, room - later - 150) if later else room
        text, kept = context.block(heading, lines, share, _REMEDY)
        if not kept:
            text, kept = context.block(heading, lines, room, _REMEDY)
        room -= len(text) + 1
        parts.append(text)
        found.sections[heading] = [lines[n] for n in kept]
        found.omitted += len(lines) - len(kept)
        _keep_only(found, heading, kept)
    parts = [part for part in parts if part]
    if not parts and items:
        parts = [f"{context.SIGN} What matches does not fit the budget."]
    elif not parts and is_indexing:
        found.text = f"{context.SIGN} " + "\n".join(found.notes)
        return
    elif not parts:
        parts = [f"{context.SIGN} Nothing in memory or history matches that."]
    found.text = "\n".join([*parts, *found.notes])


def _keep_only(found: Answer, heading: str, kept: list[int]) -> None:
    if heading == MEMORIES:
        found.memories = [found.memories[at] for at in kept]
    elif heading == _JOURNAL:
        found.sessions = [found.sessions[at] for at in kept]
    elif heading == _COMMITS:
        found.commits = [found.commits[at] for at in kept]
    elif heading == _TURNS:
        shown = "\n".join(found.sections[heading])
        found.turns = [turn for turn in found.turns if f"[{turn['ref']}," in shown]
