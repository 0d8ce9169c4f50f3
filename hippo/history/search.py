"""Searching the history and opening a turn. /recall and the MCP tools use it, so it is standard library only."""

from __future__ import annotations

import os

from hippo.agents.turn import COMMAND
from hippo.base import HippoError
from hippo.history import exchanges, ranking
from hippo.history.excerpts import asks_why
from hippo.history.hits import hit_of, label
from hippo.history.lookup import ask, folders
from hippo.history.matching import Matches, period_alone
from hippo.history.rows import KEY_DIGITS, REF_DIGITS, ROLES, TRANSCRIPT_SHIFT, role_of
from hippo.project.checkouts import Checkouts
from hippo.shell.output import FAILED
from hippo.text import clip
from hippo.text.context import inert
from hippo.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.history.history_db import History
    from hippo.history.hits import TurnHit
    from hippo.history.rows import Row
    from hippo.store.workspace import Workspace


_END_OF_TIME = 1e12
_MOST_HITS = 10_000
_SCANNED = 20_000  # turns, for a query that has no terms
_MOST_ANSWERED = 10  # hits that are given the agent's answer
_REACH = 4  # turns shown on each side
_SHOWN = 1_200  # characters of each of them


def _touches(index: History, root: str, file: str) -> list[Row]:
    """The turns that read or changed a file. A path that names no file from here is matched by its end."""
    checkouts = Checkouts(root)
    whole = checkouts.relative(file, os.getcwd())
    if os.path.isabs(whole):  # the working folder or the path is outside the project
        whole = checkouts.relative(file)
    rows = index.touches(whole.rpartition("/")[2].lower())
    exact = [row for row in rows if row.path.lower() == whole.lower()]
    if exact or (not os.path.isabs(whole) and os.path.isfile(os.path.join(root, whole))):
        return exact
    parts = file.replace("\\", "/").lower().split("/")
    given = "/" + "/".join(part for part in parts if part not in ("", ".", ".."))
    paths = {row.n: "/" + row.path.lower().lstrip("/") for row in rows}
    longer = [row for row in rows if paths[row.n].endswith(given)]
    if longer:
        return longer
    # It may be a whole path on another machine, of which the index has only the end.
    shorter = [row for row in rows if given.endswith(paths[row.n])]
    longest = max((len(paths[row.n]) for row in shorter), default=0)
    return [row for row in shorter if len(paths[row.n]) == longest]


class _Question:
    def __init__(self, ws: Workspace, query: str, limit: int, since: float, as_of: float, policy: str) -> None:
        self.ws = ws
        self.query = query.strip()
        self.limit = min(limit, _MOST_HITS)
        self.policy = policy
        self.since = since
        self.until = as_of or _END_OF_TIME
        self.now = as_of or ws.now
        self.session = ""
        self.file = ""
        self.root = ws.project.root  # of the project that is being asked

    def _in_time(self, row: Row) -> bool:
        return self.since <= row.time <= self.until

    def put(self, index: History) -> list[TurnHit]:
        narrowed = self.since or self.until < index.meta.get("last", 0) + 1 or not self.query
        within = index.between(self.since, self.until) if narrowed else None
        touches = _touches(index, self.root, self.file) if self.file else []
        if self.session:
            within = _among(within, {n for found in _sessions(index, self.session).values() for n in found})
        if self.file:
            within = _among(within, {row.n >> TRANSCRIPT_SHIFT for row in touches})
        if within == []:
            return []
        if (period := period_alone(self.query, self.now)) and (asked := self._asked_in(index, period, within)):
            return asked
        if self.query and terms(self.query):
            return self._ranked(index, within)
        if self.query:
            rows = list(index.by_numbers(index.containing(self.query, _SCANNED)).values())
        elif self.file:
            rows = touches
        else:
            rows = [row for n in within or () for row in index.latest(n, self.since, self.until, self.limit)]
        inside = set(within or ())
        rows = [row for row in rows if self._in_time(row) and (not inside or row.n >> TRANSCRIPT_SHIFT in inside)]
        return [hit_of(row) for row in sorted(rows, key=self._by_policy)[: self.limit]]

    def _asked_in(self, index: History, period: tuple[float, float], within: list[int] | None) -> list[TurnHit]:
        """What the user said in a period: how each session of it began, then how each went on."""
        since = max(self.since, period[0])
        until = min(self.until, period[1])
        transcripts = index.between(since, until)
        if within is not None:
            transcripts = _among(transcripts, set(within))
        rows: list[Row] = []
        places: dict[int, int] = {}
        for transcript in transcripts[: self.limit + 200]:
            for place, row in enumerate(index.users_turns(transcript, since, until, self.limit)):
                rows.append(row)
                places[row.n] = place
        rows.sort(key=lambda row: (places[row.n], -row.time, row.n))
        return [hit_of(row) for row in sorted(rows[: self.limit], key=self._by_policy)]

    def _by_policy(self, row: Row) -> tuple[bool, float, int]:
        return self.policy == "user-newest" and ROLES[role_of(row.n)] != "user", -row.time, -row.n

    def _ranked(self, index: History, within: list[int] | None) -> list[TurnHit]:
        left_out = index.hidden()
        if self.since or self.until < _END_OF_TIME:
            left_out |= index.outside(self.since, self.until)
        matches = Matches(index, self.query, self.now, self.limit, within, left_out, self.ws.settings["semantic"])
        chosen: dict[int, Row] = {}
        if self.policy != "relevance":
            covering = ranking.best_covering(matches.words, self.policy == "user-newest")[: self.limit + 2_000]
            timely = filter(self._in_time, index.by_numbers(covering).values())
            chosen = {row.n: row for row in sorted(timely, key=self._by_policy)[: self.limit]}
        order = list(matches.scores)
        step = 2 * self.limit + 10
        texts = set()
        repeats: dict[int, Row] = {}  # the same words again come last, as do most glances
        glances = 0
        most_glances = self.limit if ranking.asks_what_to_run(self.query) else 1
        for at in range(0, len(order), step):
            if len(chosen) >= self.limit:
                break
            rows = index.by_numbers(order[at : at + step])
            for n in order[at : at + step]:
                if n not in rows or not self._in_time(rows[n]):
                    continue
                is_glance = _is_a_glance(rows[n])
                glances += is_glance
                if rows[n].text in texts or (is_glance and glances > most_glances):
                    repeats[n] = rows[n]
                else:
                    chosen[n] = rows[n]
                texts.add(rows[n].text)
        forms = matches.forms()
        hits: list[TurnHit] = []
        for n, row in list((chosen | repeats).items())[: self.limit]:
            hit = hit_of(row, matches.scores.get(n, 0.0), matches.is_weak(n), forms)
            if not hits or (len(hits) < _MOST_ANSWERED and not hit["weak"]):
                reply = exchanges.answer_to(index, row, forms, asks_why(self.query))
                if reply and self._in_time(reply):
                    hit["answer"] = hit_of(reply, matched=forms)
            hits.append(hit)
        return hits


def _is_a_glance(row: Row) -> bool:
    """A file's name or a search: it has the words of a question, and never its answer."""
    if row.path:
        return True
    if row.kind != COMMAND or row.status == FAILED:
        return False
    from hippo.shell.parsing import working_steps
    from hippo.shell.programs import does_work

    return not any(map(does_work, working_steps(row.text[2:].partition("\n→ ")[0])))


def _among(within: list[int] | None, allowed: set[int]) -> list[int]:
    return sorted(allowed) if within is None else [n for n in within if n in allowed]


def _sessions(index: History, start: str) -> dict[str, list[int]]:
    found = index.sessions_from(clip(start.encode("utf-8", "replace").decode(), 200))
    return {start: found[start]} if start in found else found


def search(
    ws: Workspace,
    query: str,
    limit: int = 10,
    since: float = 0.0,
    as_of: float = 0.0,
    session: str = "",
    file: str = "",
    all_projects: bool = False,
    only_linked: bool = False,
    policy: str = "relevance",
    wait: bool = True,
) -> list[TurnHit]:
    """The turns that answer a query, best first. With no query, those of a session or a file, newest first.

    `session` may be the start of an id. `file` keeps to the transcripts that read or changed that file.
    A caller that cannot `wait` for a lost index to be rebuilt gets `BeingIndexed`.
    """
    if policy not in ranking.POLICIES:
        raise HippoError(f"There is no policy {clip(policy, 40)!r}.", f"Choose from {', '.join(ranking.POLICIES)}.")
    if limit <= 0 or not (query.strip() or session or file):
        return []
    query, session, file = (text.encode("utf-8", "replace").decode() for text in (query, session, file))
    question = _Question(ws, query, limit, since, as_of, policy)
    question.session = session
    question.file = file
    hits: list[TurnHit] = []
    for root, folder in folders(ws, all_projects, only_linked).items():
        question.root = root
        found: list[TurnHit] = ask(ws, folder, question.put, [], wait)
        if root != ws.project.root:
            for hit in found:
                hit["project"] = root
        hits += found
    if all_projects and (policy != "relevance" or not query.strip()):
        hits.sort(key=lambda hit: hit["time"], reverse=True)
        hits.sort(key=lambda hit: (hit["weak"], policy == "user-newest" and hit["role"] != "user"))
    elif all_projects:  # each index scores on its own scale
        hits.sort(key=lambda hit: (hit["weak"], -hit["score"]))
    return hits[:limit]


def _opened(index: History, session: str, digits: str) -> tuple[TurnHit, list[str]] | None:
    low = int(digits.ljust(KEY_DIGITS, "0"), 16)
    high = int(digits.ljust(KEY_DIGITS, "f"), 16)
    exact = [row for row in index.by_key(low, high) if row.session.startswith(session)]
    found = exact or [row for row in index.nearest_to_key(low, high) if row.session.startswith(session)]
    if not found:
        return None
    asked = found[0]
    lines = [f"Session {asked.session}"]
    if asked.transcript != "main":
        lines[0] += f", subagent {asked.transcript}"
    if not exact:
        lines.append("That record is in the archive, but is no longer read as a turn. This is the nearest one.")
    hit = hit_of(asked)
    hit["turns"] = []
    for row in index.beside(asked, _REACH):
        hit["turns"].append(hit_of(row))
        text = row.text if row is asked or len(row.text) <= _SHOWN else row.text[:_SHOWN] + "…"
        lines.append(f"{'>' if row is asked else '-'} [{label(hit_of(row))}] {inert(text)}")
    return hit, lines


def around(ws: Workspace, ref: str, wait: bool = True, only_linked: bool = False) -> tuple[TurnHit, list[str]]:
    """The turn that a reference names, whole, between the turns before and after it."""
    session, _, digits = ref.strip(" [],").rpartition(":")

    def find(index: History) -> list[tuple[TurnHit, list[str]]]:
        opened = _opened(index, session, digits)
        return [opened] if opened else []

    if REF_DIGITS <= len(digits) <= KEY_DIGITS and not digits.strip("0123456789abcdef"):
        for all_projects in (False, True):
            for folder in folders(ws, all_projects, only_linked).values():
                found: list[tuple[TurnHit, list[str]]] = ask(ws, folder, find, [], wait)
                if found:
                    return found[0]
    raise HippoError(f"There is no turn {clip(ref, 60)!r}.", "`hippo recall --history` shows references.")


def sessions_holding(ws: Workspace, text: str) -> list[str]:
    """The archived sessions in which a turn has the words of this text, in their order."""
    wanted = terms(text)

    def find(index: History) -> list[str]:
        counts = index.counts(list(set(wanted)))
        if len(counts) < len(set(wanted)):
            return []
        rarest = [[term] for term in sorted(counts, key=counts.__getitem__)[:12]]
        numbers = index.matching(rarest, None, _SCANNED) if wanted else index.containing(text, _SCANNED)
        rows = index.by_numbers(numbers, with_hidden=True)  # the archive still has them
        phrase = f" {' '.join(wanted)} " if wanted else ""
        return sorted({row.session for row in rows.values() if phrase in f" {' '.join(terms(row.text))} "})

    return ask(ws, ws.project.folder, find, []) if text.strip() else []
