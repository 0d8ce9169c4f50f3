"""Reading hippo's own files, which are UTF-8, and writes that are whole or absent."""

from __future__ import annotations

import os

from hippo.base import HippoError
from hippo.base.lean import loads_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
_LARGEST = 64 << 20


def plain_lines(text: str) -> str:
    """Text with LF line ends and no byte-order mark."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: str, limit: int = _LARGEST) -> bytes:
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        raw = b"" if size > limit else file.read(size or limit + 1)  # a pipe has no size
    if max(size, len(raw)) > limit:
        raise HippoError(f"{path} is larger than the limit of {limit:,} bytes.", "Split it or shorten it.")
    return raw


def read_text(path: str, limit: int = _LARGEST) -> str:
    """One of hippo's own files. `decoding.read_saved` reads other people's."""
    try:
        return plain_lines(read_bytes(path, limit).decode())
    except UnicodeDecodeError:
        raise HippoError(f"{path} is not UTF-8.", "Save it as UTF-8, or delete it.") from None


def read_object(path: str) -> dict[str, Any]:
    """The JSON object in a file; empty if there is no such file or nothing in it."""
    try:
        raw = read_bytes(path)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    return parse_object(raw, path, "Mend it or delete it.")


def parse_object(raw: bytes, path: str, remedy: str) -> dict[str, Any]:
    if not raw.removeprefix(b"\xef\xbb\xbf").strip():
        return {}
    try:
        value = loads_bytes(raw)
    except UnicodeDecodeError:
        raise HippoError(f"{path} is not valid JSON (it is not UTF-8).", remedy) from None
    except (ValueError, RecursionError) as error:
        raise HippoError(f"{path} is not valid JSON ({error}).", remedy) from None
    if not isinstance(value, dict):
        raise HippoError(f"{path} does not hold a JSON object.", remedy)
    return value


def write_text(path: str, text: str, mode: int = 0o600) -> None:
    write_bytes(path, text.encode(), mode)


def write_bytes(path: str, content: bytes, mode: int = 0o600, keep_mode: bool = False) -> None:
    """Replace a file in one step. A symbolic link at `path` is replaced, never followed.

    With `keep_mode`, a file that is there keeps its permissions.
    """
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | NO_FOLLOW, mode), "wb") as file:
            file.write(content)
        if keep_mode and os.path.exists(path):
            os.chmod(draft, os.stat(path).st_mode & 0o7777)
        os.replace(draft, path)
    except BaseException:
        remove(draft)
        raise


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


def size_of(path: str) -> int:
    """The file's size, or -1 if there is none."""
    try:
        return os.stat(path).st_size
    except (OSError, ValueError):
        return -1


def own_folder(path: str) -> str:
    """Make a private folder. A cloned repository could plant a link here to steer our writes, so refuse one."""
    if os.path.islink(path):
        raise HippoError(f"{path} is a symbolic link, and hippo does not write through one.", "Remove the link.")
    os.makedirs(path, 0o700, exist_ok=True)
    return path


def file_uri(path: str, options: str) -> str:
    """A database's path as SQLite takes it with options."""
    quoted = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    return f"file:{quoted}?{options}"
