"""Plain-file helpers: reading text as people save it, and writes that are whole or absent."""

from __future__ import annotations

import os

from hippo.errors import HippoError
from hippo.runtime.lean import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
_MARKS = (
    (b"\xff\xfe\0\0", "utf-32"),
    (b"\0\0\xfe\xff", "utf-32"),
    (b"\xff\xfe", "utf-16"),
    (b"\xfe\xff", "utf-16"),
)


def decode(raw: bytes) -> str:
    """Text with LF line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a byte-order mark."""
    encoding = next((name for mark, name in _MARKS if raw.startswith(mark)), "")
    if not encoding and (head := raw[:400]).count(0) > len(head) / 4:
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        text = raw.decode(encoding, "replace") if encoding else raw.decode()
    except UnicodeDecodeError:
        text = raw.decode("cp1252", "replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str, limit: int = 64 << 20) -> str:
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        raw = b"" if size > limit else file.read(size or limit + 1)  # a pipe has no size
    if max(size, len(raw)) > limit:
        raise HippoError(f"{path} is larger than the limit of {limit:,} bytes.", "Split it or shorten it.")
    return decode(raw)


def read_object(path: str) -> dict[str, Any]:
    """The JSON object in a file; empty if there is no such file or nothing in it."""
    try:
        text = read_text(path)
        value = loads(text) if text.strip() else {}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except ValueError as error:
        raise HippoError(f"{path} is not valid JSON ({error}).", "Mend it or delete it.") from None
    if not isinstance(value, dict):
        raise HippoError(f"{path} does not hold a JSON object.", "Mend it or delete it.")
    return value


def write_text(path: str, text: str, mode: int = 0o600) -> None:
    """Replace a file in one step. A symbolic link at `path` is replaced, never followed."""
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | NO_FOLLOW, mode), "wb") as file:
            file.write(text.encode())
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
