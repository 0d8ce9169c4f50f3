"""Mirror files: writing the ones that are behind the database, and noticing the ones that are ahead of it."""

from __future__ import annotations

import os

from hippo.base import HippoError, limits
from hippo.base.files import own_folder, read_bytes, read_text, remove, write_text
from hippo.memories import Memory, is_id, memory_table, mirror_format, stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store import Store

SHARED, LOCAL = "memories", "local"
AWAY = "away"  # the stamp of a mirror that another branch has and this one lacks
_BATCH = 200
FORMATTER_SETTINGS = {".prettierrc": '{ "requirePragma": true }\n', ".markdownlint.json": '{ "default": false }\n'}
# UTF-16 without a byte-order mark is safe to try here: a wrong guess has no front matter, and is refused for that.
_MORE_ENCODINGS = ("utf_16_le", "utf_16_be")


def name_of(memory: Memory) -> str:
    return f"{SHARED if memory.shared else LOCAL}/{memory.id}.md"


def path_of(store: Store, name: str) -> str:
    return os.path.join(store.folder, *name.split("/"))


def stamp_on_disk(store: Store, name: str) -> str:
    try:
        return stamp_of(os.lstat(path_of(store, name)))
    except OSError:
        return ""


def recorded_stamp(store: Store, name: str) -> str:
    return str(store.value("SELECT stamp FROM mirrors WHERE path = ?", (name,)) or "")


def record(store: Store, name: str, stamp: str, problem: str = "") -> None:
    """Note how a mirror looked when it was last read or written. An empty stamp forgets it."""
    if stamp:
        store.db.execute("INSERT OR REPLACE INTO mirrors VALUES (?, ?, ?)", (name, stamp, problem))
    else:
        store.db.execute("DELETE FROM mirrors WHERE path = ?", (name,))


def away(store: Store) -> list[str]:
    return [name for (name,) in store.rows("SELECT path FROM mirrors WHERE stamp = ?", (AWAY,))]


def problems(store: Store) -> list[tuple[str, str]]:
    return store.rows("SELECT path, problem FROM mirrors WHERE problem != '' ORDER BY path")


def flush(store: Store) -> None:
    """Write each outdated mirror. `unmirrored` is committed with the memory, so a kill in between loses nothing."""
    after = 0
    while store.folder and store.value("SELECT 1 FROM memories WHERE unmirrored AND n > ?", (after,)):
        with store.write():
            batch = memory_table.select(store, "WHERE unmirrored AND n > ? ORDER BY n LIMIT ?", (after, _BATCH))
            for folder in {SHARED if memory.shared else LOCAL for memory in batch}:
                own_folder(os.path.join(store.folder, folder))
            keep_formatters_out(store)
            for memory in batch:
                if is_id(memory.id) and _write(store, memory):
                    store.db.execute("UPDATE memories SET unmirrored = 0 WHERE n = ?", (memory.n,))
                after = memory.n


def keep_formatters_out(store: Store) -> None:
    """They walk a project without reading .hippo/.gitignore, but take their settings from the nearest folder."""
    for name, text in FORMATTER_SETTINGS.items():
        if store.scope == "project" and not os.path.lexists(path := os.path.join(store.folder, name)):
            write_text(path, text, 0o644)


def _write(store: Store, memory: Memory) -> bool:
    name = name_of(memory)
    text = mirror_format.render(memory)
    path = path_of(store, name)
    found = stamp_on_disk(store, name)
    if not found and recorded_stamp(store, name):
        return False  # another branch may have it, and git would not switch to that one over a new file
    if not found or _content(path) != text:
        if found and not store.value("SELECT stamp = ? AND problem = '' FROM mirrors WHERE path = ?", (found, name)):
            return False  # somebody's edit is in it: it has to be read, or mended, first
        write_text(path, text, 0o644)
    record(store, name, stamp_on_disk(store, name))
    if memory.shared and recorded_stamp(store, local := f"{LOCAL}/{memory.id}.md"):
        discard(store, local)
    return True


def _content(path: str) -> str:
    try:
        return read_text(path, limits.MIRROR_BYTES)
    except (OSError, HippoError):
        return ""


def discard(store: Store, name: str) -> None:
    if not os.path.islink(os.path.dirname(path_of(store, name))):
        remove(path_of(store, name))
    record(store, name, "")


def read(path: str) -> mirror_format.Mirrored:
    """Raises ValueError with what is wrong with the file, or ImportError if it takes the packages to decode."""
    from hippo.base import decoding

    memory_id = os.path.basename(path)[: -len(".md")]
    if os.path.islink(path) or not os.path.isfile(path):
        raise ValueError("it is not a plain file")
    if not is_id(memory_id):
        raise ValueError("its name is not 3 to 64 lower-case letters, digits, - and _")
    try:
        raw = read_bytes(path, limits.MIRROR_BYTES)
    except HippoError:
        raise ValueError(f"it is larger than {limits.MIRROR_BYTES:,} bytes") from None
    except OSError as error:
        raise ValueError(f"it cannot be read: {error.strerror}") from None
    try:
        text = decoding.decode(raw, path, decoding.ENCODINGS + _MORE_ENCODINGS)
    except HippoError:
        raise ValueError("its encoding cannot be told, and it should be saved as UTF-8") from None
    memory = mirror_format.parse(text, memory_id)
    memory.shared = os.path.basename(os.path.dirname(path)) == SHARED
    return memory


def differences(store: Store, folder: str, most: int = 0) -> tuple[dict[str, str], dict[str, str]]:
    """The mirrors of a folder that are new or changed, with their stamps, and those that are gone, with the old ones.

    A folder of more than `most` mirrors, if that is given, is passed over.
    """
    span = (f"{folder}/", f"{folder}0")  # "0" sorts just after "/"
    if most and store.value("SELECT 1 FROM mirrors WHERE path > ? AND path < ? LIMIT 1 OFFSET ?", (*span, most)):
        return {}, {}
    known = dict(store.rows("SELECT path, stamp FROM mirrors WHERE path > ? AND path < ?", span))
    if os.path.islink(path := os.path.join(store.folder, folder)):
        return {}, {}
    changed = {}
    for file_name, stamp in stamps_in(path).items():
        name = f"{folder}/{file_name}"
        if known.pop(name, "") != stamp:
            changed[name] = stamp
    return changed, known


def stamps_in(path: str) -> dict[str, str]:
    """The stamp of each mirror in a folder, by file name."""
    stamps = {}
    for entry in os.scandir(path) if os.path.isdir(path) and not os.path.islink(path) else ():
        if entry.name.endswith(".md") and entry.name != "README.md" and entry.name.isprintable():
            try:
                stamps[entry.name] = stamp_of(entry.stat(follow_symlinks=False))
            except FileNotFoundError:
                continue
    return stamps
