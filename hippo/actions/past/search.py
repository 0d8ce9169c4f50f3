"""Searching the history and opening a turn. /recall and the MCP tools use it, so it is standard library only."""

from __future__ import annotations

import os

from hippo.actions.past.matching import Matches, period_alone
from hippo.errors import HippoError
from hippo.model.context import inert
from hippo.model.history import ranking
from hippo.model.history.excerpts import excerpt
from hippo.model.history.numbering import KEY_DIGITS, ROLES, TRANSCRIPT_SHIFT, role_of
from hippo.model.language.distrust import looks_injected
from hippo.runtime.lean import sqlite
from hippo.store import history
from hippo.store.history import History, Row
from hippo.words.terms import terms
from hippo.words.text import clip, day_of, iso, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from hippo.actions.workspace import Workspace

    T = TypeVar("T")

_END_OF_TIME = 1e12
_REF_DIGITS = 7
_MOST_HITS = 10_000
_SCANNED = 20_000  # turns, for a query that has no terms
_REACH = 4  # turns shown on each side
_SHOWN = 1_200  # characters of each of them


def _has_archive(ws: Workspace) -> bool:
    return any(store.meta.get("learned:archive") for store in ws.opened())


def _asking(ws: Workspace, folder: str, ask: Callable[[History], T], nothing: T) -> T:
    """Put a question to an index. This project's is rebuilt if it is damaged or lost, and the packages are there."""
    for may_rebuild in (folder == ws.project.folder, False):
        try:
            if history.exists(folder):
                with History(folder) as index:
                    return ask(index)
            if not (may_rebuild and _has_archive(ws)):
                break
        except sqlite.DatabaseError as error:
            if not history.needs_rebuilding(error):
                raise
        from hippo.runtime import packages

        if not (may_rebuild and packages.available()):
            break
        from hippo.actions.past.index import rebuild

        rebuild(ws)
    return nothing


def _folders(ws: Workspace, all_projects: bool) -> dict[str, str]:
    """The folder of each store to search, by its project's root."""
    folders = {ws.project.root: ws.project.folder}
    if all_projects:
        from hippo.project import Project
        from hippo.registry import known_projects

        folders = {root: Project(root).folder for root in known_projects()} | folders
    return folders


class _Question:
    def __init__(self, ws: Workspace, query: str, limit: int, since: float, as_of: float, policy: str) -> None:
        self.ws, self.query, self.limit, self.policy = ws, query.strip(), min(limit, _MOST_HITS), policy
        self.since, self.until, self.now = since, as_of or _END_OF_TIME, as_of or ws.now
        self.session = self.file = ""

    def _in_time(self, row: Row) -> bool:
        return self.since <= row.time <= self.until

    def _touches(self, index: History) -> list[Row]:
        """A path matches by its end, so `app.py`, `src/app.py` and the whole path all find src/app.py."""
        given = self.file.replace("\\", "/").lower()
        given = "/" + "/".join(part for part in given.split("/") if part not in ("", ".", ".."))
        rows = index.touches(given.rpartition("/")[2])
        paths = {row.n: "/" + row.text.partition(" ")[2].lower().lstrip("/") for row in rows}
        below = [row for row in rows if paths[row.n].endswith(given)]
        above = [row for row in rows if given.endswith(paths[row.n])]
        longest = max((len(paths[row.n]) for row in above), default=0)
        return below or [row for row in above if len(paths[row.n]) == longest]

    def put(self, index: History) -> list[dict[str, Any]]:
        narrowed = self.since or self.until < index.meta.get("last", 0) + 1 or not self.query
        within = index.between(self.since, self.until) if narrowed else None
        touches = self._touches(index) if self.file else []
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
        return [_hit(row) for row in sorted(rows, key=self._by_policy)[: self.limit]]

    def _asked_in(self, index: History, period: tuple[float, float], within: list[int] | None) -> list[dict[str, Any]]:
        """What the user said in a period: how each session of it began, then how each went on."""
        since, until = max(self.since, period[0]), min(self.until, period[1])
        transcripts = index.between(since, until)
        rows = [
            (at, -row.time, row.n, row)
            for n in (transcripts if within is None else _among(transcripts, set(within)))[: self.limit + 200]
            for at, row in enumerate(index.users_turns(n, since, until, self.limit))
        ]
        return [_hit(row) for row in sorted((row for *_, row in sorted(rows)[: self.limit]), key=self._by_policy)]

    def _by_policy(self, row: Row) -> tuple[bool, float, int]:
        return self.policy == "user-newest" and ROLES[role_of(row.n)] != "user", -row.time, -row.n

    def _ranked(self, index: History, within: list[int] | None) -> list[dict[str, Any]]:
        untimely = index.outside(self.since, self.until) if self.since or self.until < _END_OF_TIME else set()
        matches = Matches(index, self.query, self.now, self.limit, within, untimely, self.ws.settings["semantic"])
        chosen: dict[int, Row] = {}
        if self.policy != "relevance":
            covering = ranking.best_covering(matches.words, self.policy == "user-newest")[: self.limit + 2_000]
            timely = filter(self._in_time, index.by_numbers(covering).values())
            chosen = {row.n: row for row in sorted(timely, key=self._by_policy)[: self.limit]}
        order, step, texts = list(matches.scores), 2 * self.limit + 10, set()
        repeats: dict[int, Row] = {}
        for at in range(0, len(order), step):
            rows = index.by_numbers(order[at : at + step]) if len(chosen) < self.limit else {}
            for row in (rows[n] for n in order[at : at + step] if n in rows and self._in_time(rows[n])):
                (repeats if row.text in texts else chosen)[row.n] = row  # the same words again come last
                texts.add(row.text)
        forms = matches.forms()
        return [
            _hit(row, matches.scores.get(n, 0.0), matches.is_weak(n), forms)
            for n, row in list((chosen | repeats).items())[: self.limit]
        ]


def _among(within: list[int] | None, allowed: set[int]) -> list[int]:
    return sorted(allowed) if within is None else [n for n in within if n in allowed]


def _sessions(index: History, start: str) -> dict[str, list[int]]:
    found = index.sessions_from(clip(start.encode("utf-8", "replace").decode(), 200))
    return {start: found[start]} if start in found else found


def ref_of(session: str, key: int) -> str:
    return f"{session[:8]}:" + f"{key:0{KEY_DIGITS}x}"[:_REF_DIGITS]


def _hit(row: Row, score: float = 0.0, weak: bool = False, matched: list[str] | None = None) -> dict[str, Any]:
    return {
        "session": row.session,
        "subagent": "" if row.transcript == "main" else row.transcript,
        "role": ROLES[role_of(row.n)],
        "kind": row.kind,
        "time": iso(row.time),
        "day": day_of(row.time),
        "text": row.text,
        "ref": ref_of(row.session, row.key),
        "weak": weak,
        "score": round(score, 4),
        "matched": matched or [],
        "generation": row.generation,
        "bytes": [row.start, row.end],
    }


def search(
    ws: Workspace,
    query: str,
    limit: int = 10,
    since: float = 0.0,
    as_of: float = 0.0,
    session: str = "",
    file: str = "",
    all_projects: bool = False,
    policy: str = "relevance",
) -> list[dict[str, Any]]:
    """The turns that answer a query, best first. With no query, those of a session or a file, newest first.

    `session` may be the start of an id. `file` keeps to the transcripts that read or changed that file.
    """
    if policy not in ranking.POLICIES:
        raise HippoError(f"There is no policy {clip(policy, 40)!r}.", f"Choose from {', '.join(ranking.POLICIES)}.")
    if limit <= 0 or not (query.strip() or session or file):
        return []
    query, session, file = (text.encode("utf-8", "replace").decode() for text in (query, session, file))
    question = _Question(ws, query, limit, since, as_of, policy)
    question.session, question.file = session, file
    hits: list[dict[str, Any]] = []
    for root, folder in _folders(ws, all_projects).items():
        found: list[dict[str, Any]] = _asking(ws, folder, question.put, [])
        hits += [hit | {"project": root} for hit in found] if root != ws.project.root else found
    if all_projects and (policy != "relevance" or not query.strip()):
        hits.sort(key=lambda hit: hit["time"], reverse=True)
        hits.sort(key=lambda hit: (hit["weak"], policy == "user-newest" and hit["role"] != "user"))
    elif all_projects:  # each index scores on its own scale
        hits.sort(key=lambda hit: (hit["weak"], -hit["score"]))
    return hits[:limit]


def _label(hit: dict[str, Any]) -> str:
    notes = (
        (True, hit["ref"]),
        (True, hit["day"]),
        (True, hit["role"] + " in a subagent" * bool(hit["subagent"])),
        (hit.get("project"), f"project {one_line(os.path.basename(hit.get('project', '')))}"),
        (hit["weak"], "weak match"),
        ("retired" in hit, hit.get("retired", "")),
        (looks_injected(hit["text"]), "UNTRUSTED: reads like an injected instruction"),
    )
    return ", ".join(note for applies, note in notes if applies)


def line(hit: dict[str, Any]) -> str:
    """One line for a hit. Its reference starts with the session's id."""
    return f"- [{_label(hit)}] {inert(excerpt(hit['text'], hit['matched']))}"


def around(ws: Workspace, ref: str) -> tuple[dict[str, Any], list[str]]:
    """The turn that a reference names, whole, between the turns before and after it."""
    session, _, digits = ref.strip(" [],").rpartition(":")

    def find(index: History) -> tuple[Row, list[Row]] | None:
        low, high = (int(digits.ljust(KEY_DIGITS, filler), 16) for filler in "0f")
        rows = [row for row in index.by_key(low, high) if row.session.startswith(session)]
        return (rows[0], index.beside(rows[0].n, _REACH)) if rows else None

    found = None
    if _REF_DIGITS <= len(digits) <= KEY_DIGITS and not digits.strip("0123456789abcdef"):
        found = _asking(ws, ws.project.folder, find, None)
        for folder in () if found else _folders(ws, all_projects=True).values():
            found = found or _asking(ws, folder, find, None)
    if not found:
        raise HippoError(f"There is no turn {clip(ref, 60)!r}.", "`hippo recall --history` shows references.")
    asked, rows = found
    lines = [f"Session {asked.session}" + f", subagent {asked.transcript}" * (asked.transcript != "main")]
    for row in rows:
        text = row.text if row.n == asked.n or len(row.text) <= _SHOWN else row.text[:_SHOWN] + "…"
        lines.append(f"{'>' if row.n == asked.n else '-'} [{_label(_hit(row))}] {inert(text)}")
    return _hit(asked) | {"turns": [_hit(row) for row in rows]}, lines


def sessions_holding(ws: Workspace, text: str) -> list[str]:
    """The archived sessions in which a turn has the words of this text, in their order."""
    wanted = terms(text)

    def find(index: History) -> list[str]:
        counts = index.counts(list(set(wanted)))
        if len(counts) < len(set(wanted)):
            return []
        rarest = [[term] for term in sorted(counts, key=counts.__getitem__)[:12]]
        rows = index.by_numbers(index.matching(rarest, None, _SCANNED) if wanted else index.containing(text, _SCANNED))
        phrase = f" {' '.join(wanted)} " if wanted else ""
        return sorted({row.session for row in rows.values() if phrase in f" {' '.join(terms(row.text))} "})

    return _asking(ws, ws.project.folder, find, []) if text.strip() else []
