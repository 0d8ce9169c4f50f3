"""Taking in what is new in the notes that Claude Code itself keeps for the project."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable
from typing import NamedTuple

from hippo import agents
from hippo.agents.claude import claude_slug
from hippo.agents.withheld import Withheld
from hippo.base import HippoError, Refused, limits
from hippo.base.decoding import read_saved
from hippo.base.files import read_object
from hippo.base.lean import digest, dumps, loads
from hippo.importers.import_export import retired_twin, target
from hippo.importers.rewording import reword
from hippo.memories import DORMANT, FADED, LIVE, SUPERSEDED, Memory, memory_table, mirrors
from hippo.memories.prepare import prepare
from hippo.memories.remember import STORED, remember_all
from hippo.memories.status import set_status
from hippo.project.git import git
from hippo.secrets import hide_private
from hippo.store import Store
from hippo.store.workspace import Workspace
from hippo.text.context import SIGN
from hippo.text.terms import terms

_STAMP, _SEEN = "learned:notes-stamp", "learned:notes"
_INDEX_LINE = re.compile(r"\s*[-*] \[[^\]]*\]\(([^()]+\.md)\)")
_OWN_LINE = re.compile(r"\[(?:m[0-9a-f]{8}|mem_[0-9a-f]+), \d{4}-\d\d-\d\d")
_ALIKE = 0.4
Seen = dict[str, dict[str, str]]  # file: {digest of a passage: the id of the memory made of it, or ""}


class _Passage(NamedTuple):
    draft: Memory
    earlier_wordings: Callable[[], list[str]]


def import_notes(ws: Workspace, dry_run: bool = False) -> list[Memory]:
    """The memories that were, or would be, newly stored. A passage is taken once, so a purged one stays away."""
    files = _note_files(ws.project.root)
    stamp = digest(repr([(path, status.st_mtime_ns, status.st_size) for path, status in files.items()]))
    if not files or stamp == ws.store.meta.get(_STAMP) or ws.settings["paused"]:
        return []
    with target(ws.store, dry_run) as store:
        before = _seen_before(store, list(files))
        known = {passage: memory for passages in before.values() for passage, memory in passages.items()}
        folders = {_key_of(path).partition("/")[0] for path in files}
        # A folder that is out of sight, such as another account's, has lost no note.
        now = {name: seen for name, seen in before.items() if "/" in name and name.partition("/")[0] not in folders}
        new: dict[str, list[Memory]] = {}
        for path, status in files.items():
            name = _key_of(path)
            try:
                read = _passages(store, path)
            except (OSError, HippoError):
                now[name] = before.get(name, {})
                continue
            paused = Withheld(ws.project.root, "").hides_time(status.st_mtime)
            unmatched = {passage: memory for passage, memory in before.get(name, {}).items() if passage not in read}
            now[name] = {}
            drafts = {}
            for passage, found in read.items():
                if passage not in known and (taken := _taken_before(ws, store, found, unmatched, paused)):
                    now[name] |= taken
                    continue
                now[name][passage] = known.get(passage, "")
                if passage not in known:
                    drafts[passage] = found.draft
            if not paused:
                stored = _store(ws, store, drafts)
                now[name] |= {passage: memory.id for passage, memory in stored.items()}
                new[name] = list(stored.values())
        kept = {passage for passages in now.values() for passage in passages}
        in_use = {memory for passages in now.values() for memory in passages.values()}
        with store.write():
            for name, passages in before.items():
                gone_ids = [m for passage, m in passages.items() if m and passage not in kept and m not in in_use]
                gone = memory_table.by_ids(store, gone_ids)
                _retire(ws, store, gone, new.get(name, []), only=len(passages) == len(now.get(name, ())) == 1)
            store.set(_SEEN, dumps(now))
            store.set(_STAMP, stamp)
        mirrors.flush(store)
    return [memory for stored_from_file in new.values() for memory in stored_from_file]


def _taken_before(
    ws: Workspace, store: Store, passage: _Passage, unmatched: dict[str, str], paused: bool
) -> dict[str, str]:
    """What to record for a passage that was taken in with fewer headings, or in parts. Empty if it is new."""
    digests = [digest(text, 5) for text in passage.earlier_wordings()] if unmatched else []
    parts = {part: unmatched[part] for part in digests if part in unmatched}
    earlier = memory_table.by_ids(store, parts.values())
    # A part with no memory was purged or withheld, and must not come back inside the whole.
    if not parts or paused or len(earlier) < len(parts):
        return parts
    if not (whole := reword(ws, store, earlier, passage.draft.text)):
        return parts
    for part in parts:
        del unmatched[part]
    return {digest(passage.draft.text, 5): whole.id}


def _chosen_folder(settings: str) -> str:
    """The `autoMemoryDirectory` of a settings file; empty if it names none."""
    try:
        named = read_object(settings).get("autoMemoryDirectory")
    except (HippoError, OSError):
        return ""
    folder = os.path.expanduser(named) if isinstance(named, str) else ""
    return folder if os.path.isabs(folder) else ""


def _note_files(root: str) -> dict[str, os.stat_result]:
    """Under each of the user's accounts. A settings file that git tracks may be a stranger's, and names no folder."""
    slug = claude_slug(root)
    default = slug if len(slug) <= 200 else slug[:200] + "-*"  # a longer one is cut and given a hash
    homes = agents.usual().folders()
    chosen = [_chosen_folder(os.path.join(home, "settings.json")) for home in homes]
    local = _chosen_folder(os.path.join(root, ".claude", "settings.local.json"))
    if local and not git(root, "ls-files", ".claude/settings.local.json"):
        chosen.append(local)
    folders = [os.path.join(glob.escape(home), "projects", default, "memory") for home in homes]
    folders += [glob.escape(folder) for folder in chosen if folder]
    paths = {path for folder in folders for path in glob.glob(os.path.join(folder, "*.md"))}
    return {path: os.stat(path) for path in sorted(paths) if os.path.isfile(path)}


def _key_of(path: str) -> str:
    return f"{digest(os.path.dirname(path), 3)}/{os.path.basename(path)}"


def _seen_before(store: Store, files: list[str]) -> Seen:
    """0.2.0 knew a note by its name alone."""
    keys = {os.path.basename(path): _key_of(path) for path in files}
    return {keys.get(name, name): passages for name, passages in loads(store.meta.get(_SEEN, "{}")).items()}


def _passages(store: Store, path: str) -> dict[str, _Passage]:
    """The passages of one file by their digests, without the index's pointers and what hippo itself said."""

    def is_pointer(line: str) -> bool:
        link = _INDEX_LINE.match(line)
        return bool(link and os.path.exists(os.path.join(os.path.dirname(path), link[1])))

    lines = []
    quoting = False
    for line in hide_private(read_saved(path, 4 * limits.MIRROR_BYTES).replace("\0", "")).split("\n"):
        quoting = SIGN in line or bool(_OWN_LINE.search(line)) or (quoting and line.startswith("  "))
        lines.append("" if quoting or is_pointer(line) else line)
    from hippo.importers import markdown  # slow to import, and most sleeps find no new note

    found = markdown.read(path, "\n".join(lines), "notes")
    for _, draft in found.drafts:
        draft.origin.file = os.path.basename(path)
    return {
        digest(draft.text, 5): _Passage(draft, found.earlier_wordings[place])
        for place, draft in found.drafts
        if not (place in found.unheaded and _is_echo(store, found.unheaded[place]))
    }


def _is_echo(store: Store, text: str) -> bool:
    """Is this one of hippo's memories, live or retired, copied under a heading?"""
    try:
        twins = memory_table.by_key(store, prepare(Memory(text, "notes")).key)
    except Refused:
        return False
    return any(twin.source != "notes" for twin in twins) or bool(retired_twin(store, text))


def _store(ws: Workspace, store: Store, drafts: dict[str, Memory]) -> dict[str, Memory]:
    for draft in drafts.values():
        if _was_only_edited_away(store, draft):  # the note has gone back to its earlier words
            draft.id = memory_table.new_id(store)
            draft.created = ws.now
    written = zip(remember_all(ws, drafts.values(), store), drafts)
    return {passage: result.memory for result, passage in written if result.outcome == STORED}


def _was_only_edited_away(store: Store, draft: Memory) -> bool:
    try:
        twins = memory_table.by_key(store, prepare(draft).key)
    except Refused:
        return False
    successors = memory_table.by_ids(store, (twin.successor for twin in twins if twin.status == SUPERSEDED))
    return bool(twins) and len(successors) == len(twins) and all(m.source == "notes" for m in successors)


def _retire(ws: Workspace, store: Store, gone: list[Memory], new: list[Memory], only: bool) -> None:
    """An edited passage is superseded by its new text. One that was cut, perhaps just for room, only fades."""
    for old in gone:
        if old.retired or old.pinned or old.source != "notes":
            continue
        likeness, successor = max(((_likeness(old, m), m.id) for m in new), default=(0.0, ""))
        if successor and (only or likeness >= _ALIKE):
            why = "superseded: Claude Code's note changed"
            set_status(ws, store, old, SUPERSEDED, successor=successor, why=why, mirror=not old.shared)
        elif old.status == LIVE:
            set_status(ws, store, old, DORMANT, reason=FADED, why="dormant: Claude Code's note changed")


def _likeness(one: Memory, other: Memory) -> float:
    """The share of terms in common, apart from a heading that both have."""
    title, colon, _ = one.text.partition(": ")
    heading = len(title) if colon and other.text.startswith(title + colon) else 0
    mine, theirs = set(terms(one.text[heading:])), set(terms(other.text[heading:]))
    return len(mine & theirs) / max(1, len(mine | theirs))
