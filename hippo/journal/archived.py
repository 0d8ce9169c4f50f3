"""Making entries from the archive, for sessions with no ledger that is level with it.

They were pulled from another machine, or their ledger was lost, pruned or written by an earlier release.
"""

from __future__ import annotations

from collections import defaultdict

from hippo.agents.formats import AnyReader, end_of_undone
from hippo.archive.manifest import MAIN, Manifest, end_of, session_of
from hippo.archive.opening import Progress, archive_of, forgotten_in, locked, snapshot_of
from hippo.archive.reading import Snapshot
from hippo.base import HippoError
from hippo.base.lean import digest
from hippo.journal import journal_table
from hippo.journal.entries import keep, made_from
from hippo.project.checkouts import Checkouts
from hippo.sessions import ledger as ledgers
from hippo.sessions import ledger_table
from hippo.sessions.records import Ledger
from hippo.store.workspace import Workspace


def _read(snapshot: Snapshot, manifest: Manifest, root: str, undone: dict[int, list[list[int]]]) -> Ledger:
    """Turns in the `undone` spans of their generation are skipped, and the spans that rewinds name are added to it."""
    ledger = ledgers.empty()
    checkouts = Checkouts(root)
    earlier: set[str] = set()  # a later generation repeats some of an earlier one's turns
    for generation in range(len(manifest.generations)):
        reader = AnyReader()
        skipped = undone.get(generation, [])
        ids = set()
        for turn in reader.walk(snapshot.lines(manifest, generation)):
            if turn.id not in earlier and not end_of_undone(skipped, turn):
                ledgers.take(ledger, turn, checkouts)
                ids.add(turn.id)
        if reader.undone:
            undone[generation] = reader.undone
        ledger["offset"] = reader.offset or ledger["offset"]
        earlier |= ids - {""}
        ledger["reader"] = reader.state() or ledger["reader"]
    return ledger


def ledgers_of(snapshot: Snapshot, manifests: list[Manifest], root: str) -> tuple[Ledger, list[Ledger]]:
    """The ledger of a session, and those of its subagents, from its manifests."""
    main = ledgers.empty()
    subagents = []
    for manifest in manifests:
        undone: dict[int, list[list[int]]] = {}
        ledger = _read(snapshot, manifest, root, undone)
        if undone:
            ledger = _read(snapshot, manifest, root, undone)
        if manifest.transcript == MAIN:
            main = ledger
        else:
            subagents.append(ledger)
    return main, subagents


def manifest_paths(snapshot: Snapshot) -> dict[str, list[str]]:
    """By session."""
    found = defaultdict(list)
    for path in snapshot.paths():
        found[session_of(path)].append(path)
    return found


def _is_enough(ledger: Ledger | None, manifests: list[Manifest]) -> bool:
    """Whether the stored ledger is to be the entry's source. It always is if the user has deleted from it."""
    if not ledger:
        return False
    main = [manifest for manifest in manifests if manifest.transcript == MAIN and manifest.generations]
    archived = end_of(main[0].generations[-1]) if main else 0
    return bool(ledger["floor"]) or (not ledger["reread"] and ledger["offset"] >= archived)


def from_archive(ws: Workspace, progress: Progress = None) -> None:
    """It starts no process unless the archive or an entry has changed. `hippo verify` reports what is damaged."""
    store = ws.store
    archive = archive_of(ws)
    if (
        not archive.head()
        or store.meta.get("journal:archive") == f"{archive.head()} {journal_table.last_number(store)}"
    ):
        return
    with locked(archive), snapshot_of(archive) as snapshot:
        known = journal_table.sources(store)
        forgotten = forgotten_in(archive)
        by_session = manifest_paths(snapshot)
        sources = {name: digest(" ".join(snapshot.files[p] for p in paths)) for name, paths in by_session.items()}
        changed = [name for name, source in sources.items() if known.get(name) != source and name not in forgotten]
        for done, session in enumerate(changed, 1):
            try:
                manifests = [snapshot.manifest(path) for path in by_session[session]]
                read = None
                if not _is_enough(ledger_table.ledger(store, session), manifests):
                    read = ledgers_of(snapshot, manifests, ws.project.root)
            except HippoError:
                continue
            with store.write():
                if read:
                    keep(store, session, made_from(store, session, *read))
                journal_table.note_source(store, session, sources[session])
            if progress and done % 50 == 0:
                progress(f"Writing the journal: {done:,} of {len(changed):,} sessions")
        with store.write():
            store.set("journal:archive", f"{archive.head()} {journal_table.last_number(store)}")
