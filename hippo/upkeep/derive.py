"""Writing what can be derived from the archive back into it. The same bytes always give the same files."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from hashlib import sha1

from hippo.archive.manifest import MAIN, Manifest, end_of, session_of
from hippo.archive.opening import Meter, Progress, archive_of, locked, snapshot_of
from hippo.archive.reading import Snapshot
from hippo.archive.repository import REPAIR, Damaged
from hippo.base import HippoError
from hippo.history.extraction import Job, Place, extract
from hippo.history.hits import ref_of
from hippo.history.key_ideas import Said, key_ideas, timeline
from hippo.history.passages import Passage
from hippo.history.reversals import Decision, decisions_in, link_reversals
from hippo.history.rows import ROLES, USER
from hippo.journal import notes
from hippo.journal.archived import ledgers_of, manifest_paths
from hippo.journal.entry import entry_of
from hippo.journal.records import Entry
from hippo.store.workspace import Workspace
from hippo.text import clip, iso, one_line
from hippo.text.terms import rarity

_GRAPH = "derived/decisions"


@dataclass
class Derived:
    archive: str
    sessions: int = 0
    changed: int = 0
    pages: list[str] = field(default_factory=list)  # those that were asked for
    journal: list[str] = field(default_factory=list)  # and the pages of their journal entries
    decisions: list[dict[str, str]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def derive(ws: Workspace, session: str = "", graph: bool = False, progress: Progress = None) -> Derived:
    """With `session` alone, only the sessions whose ids start so are derived; the graph always needs them all."""
    archive = archive_of(ws)
    done = Derived(archive.path)
    decisions: list[Decision] = []
    if not archive.head():
        return done
    with locked(archive), snapshot_of(archive) as snapshot, archive.committing("Derive") as commit:

        def write(path: str, text: str) -> None:
            data = text.encode("utf-8", "replace")
            if snapshot.files.get(path) != sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest():
                commit.write(path, data)
                done.changed += 1

        paths = [path for path in snapshot.paths() if path.split("/")[2] == MAIN]
        if not any(session_of(path).startswith(session) for path in paths) and session:
            raise HippoError(f"There is no session {clip(session, 60)!r}.", "`hippo recall --history` shows sessions.")
        manifests = [snapshot.manifest(path) for path in paths if graph or session_of(path).startswith(session)]
        meter = Meter(progress, "Deriving", sum(end_of(g) for manifest in manifests for g in manifest.generations))
        by_session = manifest_paths(snapshot)
        for manifest in manifests:
            name = manifest.session
            try:
                said = list(_said_in(snapshot, manifest, ws.project.root, meter))
                transcripts = [snapshot.manifest(path) for path in by_session[name]]
                entry = entry_of(name, *ledgers_of(snapshot, transcripts, ws.project.root))
            except Damaged as error:
                done.problems.append(str(error))
                continue
            pages = {
                "ideas": _page(
                    f"Key ideas of {name}", [f"{s.role}: {s.text} ({s.ref})" for s in key_ideas(said, rarity)]
                ),
                "timeline": _page(
                    f"Timeline of {name}", [f"{_when(s.time)} {s.text} ({s.ref})" for s in timeline(said)]
                ),
            }
            for page, text in pages.items():
                write(f"derived/{name}/{page}.md", text)
            journal = _page(f"Journal entry of {name}", _entry_items(entry) if entry else [])
            write(f"derived/{name}/journal.md", journal)
            done.sessions += 1
            if session and name.startswith(session):
                done.pages += pages.values()
                done.journal.append(journal)
            if graph:
                decisions += decisions_in(name, said)
        if graph:
            done.decisions, page = _graph(decisions)
            write(f"{_GRAPH}.json", json.dumps(done.decisions, indent=1) + "\n")
            write(f"{_GRAPH}.md", page)
            done.pages.append(page)
    return done


def _standing(snapshot: Snapshot, job: Job, meter: Meter) -> list[Passage]:
    """The passages of one generation that were not rewound."""
    passages: list[Passage] = []
    undone: list[list[int]] = []
    for batch in extract(snapshot, job):
        if batch.problem:
            raise Damaged(batch.problem, REPAIR)
        meter.advance(batch.size)
        passages += batch.passages
        if batch.undone is not None:
            undone = batch.undone
    return [passage for passage in passages if not any(start <= passage.start < end for start, end in undone)]


def _said_in(snapshot: Snapshot, manifest: Manifest, root: str, meter: Meter) -> Iterator[Said]:
    seen = set()
    for generation in range(len(manifest.generations)):
        for passage in _standing(snapshot, Job(manifest, generation, Place(), root, "", snapshot.files), meter):
            rest_of_a_paste = passage.role == USER and passage.piece > 0
            if passage.key in seen or rest_of_a_paste:
                continue
            seen.add(passage.key)
            yield Said(
                kind=passage.kind,
                role=ROLES[passage.role],
                time=iso(passage.time) if passage.time else "",
                ref=ref_of(manifest.session, passage.key) if passage.text else "",
                text=passage.text,
                path=passage.path,
                status=passage.status,
                commits=passage.commits,
            )


def _entry_items(entry: Entry) -> list[str]:
    """As the session left things. What came later is not in its bytes."""
    branch = [f"Branch: {entry['branch']}"] if entry["branch"] else []
    return [f"Goal: {entry['goal']}", *branch, *notes.details(entry)]


def _when(time: str) -> str:
    return f"{time[:10]} {time[11:16]}Z" if time else "undated"


def _page(title: str, items: list[str]) -> str:
    """Markdown in which a transcript's words cannot become a tag, a picture or a line of their own."""
    lines = (one_line(item).removesuffix(" ()").replace("<", "\\<").replace("![", "!\\[") for item in items)
    return f"# {title}\n\n" + ("".join(f"- {line}\n" for line in lines) or "Nothing was found.\n")


def _graph(decisions: list[Decision]) -> tuple[list[dict[str, str]], str]:
    # A fork repeats its original's decisions, under the same key.
    distinct = {(decision.ref.partition(":")[2], decision.text): decision for decision in decisions}
    ordered = sorted(distinct.values(), key=lambda decision: decision.time)
    link_reversals(ordered, rarity)
    items = []
    for decision in ordered:
        item = f"{_when(decision.time)} {decision.role}: {decision.text} ({decision.ref})"
        if decision.reverses:
            item += f"; reverses {decision.reverses}"
        if decision.reversed_by:
            item += f"; REVERSED by {decision.reversed_by}"
        items.append(item)
    return list(map(asdict, ordered)), _page("Decisions", items)
