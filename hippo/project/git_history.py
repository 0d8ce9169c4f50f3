"""Reading the project's git log and blame. /recall and the MCP tools use it, so it is standard library only."""

from __future__ import annotations

import os

from hippo.project.commit_messages import LoggedCommit
from hippo.project.git import NoAnswer, ask
from hippo.secrets import mask, masked_start
from hippo.text import clean

_LONGEST_MESSAGE = 20_000
_PLAIN = ("--no-show-signature", "--encoding=UTF-8", "--no-color", "--no-textconv", "--no-ext-diff", "--no-notes")
_FORMAT = "--format=%x00%x00%H%n%at %ct%n%aN%n%s%n{body}%x00"  # a message can hold anything but a null
_IGNORED_REVISIONS = ".git-blame-ignore-revs"
LONGEST_UNCOMMITTED = 14 * 86_400  # seconds from an edit to its commit
_MOST_HASHES = 500  # on one command line


class Change:
    """A commit, and the path that a file had in it."""

    def __init__(self, commit: LoggedCommit, path: str) -> None:
        self.commit = commit
        self.path = path


class Blamed:
    """Where a line comes from. `hash` is empty if it is not committed yet."""

    def __init__(self, hash: str, path: str, line: int) -> None:
        self.hash = hash
        self.path = path
        self.line = line


def log(checkout: str, *selection: str, with_bodies: bool = True) -> list[tuple[LoggedCommit, str]]:
    """The one reader of commits: each, with what git printed after its message. Raises NoAnswer."""
    found = []
    layout = _FORMAT.format(body="%b" if with_bodies else "")
    output = ask(checkout, "--literal-pathspecs", "log", *_PLAIN, layout, *selection)
    for entry in ("\0" + output).split("\0\0")[1:]:
        message, _, rest = entry.lstrip("\0").partition("\0")
        fields = message.split("\n", 3)
        if len(fields) < 4:
            continue
        name, times, author, text = fields
        written, _, committed = times.partition(" ")
        if written.isdigit() and committed.isdigit():
            # Masked as one text, since <private> may span the subject and the body.
            subject, _, body = masked_start(clean(text), _LONGEST_MESSAGE).partition("\n")
            commit = LoggedCommit(name, int(written), mask(clean(author)), subject, body.strip(), int(committed))
            found.append((commit, rest))
    return found


def head(checkout: str) -> str:
    """Empty before the first commit, and outside git."""
    return ask(checkout, "rev-parse", "--quiet", "--verify", "HEAD^{commit}").strip()


def is_shallow(checkout: str) -> bool:
    return ask(checkout, "rev-parse", "--is-shallow-repository").strip() == "true"


def is_committed(checkout: str, path: str) -> bool:
    return bool(ask(checkout, "--literal-pathspecs", "ls-tree", "HEAD", "--", path))


def tracked_files(checkout: str) -> list[str]:
    return ask(checkout, "ls-files", "-z").split("\0")


def reachable(checkout: str, heads: list[str], most: int) -> list[str]:
    """The hashes of the newest commits behind these, merges aside."""
    return ask(checkout, "rev-list", "--no-merges", f"--max-count={most}", *heads, "--").split()


def commits_named(checkout: str, hashes: list[str]) -> list[LoggedCommit]:
    found = []
    for at in range(0, len(hashes), _MOST_HASHES):
        found += [commit for commit, _ in log(checkout, "--no-walk=unsorted", *hashes[at : at + _MOST_HASHES], "--")]
    return found


def _unquoted(path: str) -> str:
    """Git quotes a path that holds a quotation mark, a backslash or a control character, as C would."""
    if not path.startswith('"'):
        return path
    return path[1:-1].encode().decode("unicode_escape").encode("latin-1").decode("utf-8", "replace")


def file_changes(checkout: str, path: str, most: int, start: str = "HEAD", until: float = 0.0) -> list[Change]:
    """The last commits that changed a file or a folder, newest first. A file is followed across renames."""
    options = ["--no-merges", f"--max-count={most}"]
    if until:
        options.append(f"--min-age={int(until)}")
    if os.path.isdir(os.path.join(checkout, path)):
        return [Change(commit, path) for commit, _ in log(checkout, *options, start, "--", path)]
    try:
        found = log(checkout, *options, "--follow", "--name-only", start, "--", path)
    except NoAnswer:  # a partial clone lacks the old contents, by which a rename is known
        found = log(checkout, *options, "--no-renames", "--name-only", start, "--", path)
    return [Change(commit, _unquoted(names.strip("\n").partition("\n")[0]) or path) for commit, names in found]


def blame(checkout: str, path: str, first: int, last: int) -> list[Blamed]:
    """One for each commit that these lines of the working file come from. Reformatting and moving do not count."""
    options = ["--line-porcelain", "--no-textconv", "-w", "-M", "-C", f"-L{first},{last}"]
    if os.path.isfile(os.path.join(checkout, _IGNORED_REVISIONS)):
        options += ["--ignore-revs-file", _IGNORED_REVISIONS]
    found: dict[str, Blamed] = {}
    header: list[str] = []
    for line in ask(checkout, "blame", *options, "--", path).split("\n"):
        if line.startswith("\t"):  # the line itself, which ends its record
            header = []
        elif not header:
            header = line.split()
        elif line.startswith("filename "):
            name = header[0] if header[0].strip("0") else ""
            found.setdefault(name, Blamed(name, _unquoted(line[len("filename ") :]), int(header[1])))
    return list(found.values())


def line_changes(checkout: str, blamed: Blamed, most: int) -> list[Change]:
    """The commit that a line comes from, then those that changed it before."""
    found = log(checkout, f"--max-count={most}", f"-L{blamed.line},{blamed.line}:{blamed.path}", blamed.hash, "--")
    changes = []
    for commit, patch in found:
        named = next((line[len("+++ ") :] for line in patch.split("\n") if line.startswith("+++ ")), "")
        changes.append(Change(commit, named.removeprefix("b/") or blamed.path))
    return changes


def changed_before(checkout: str, change: Change) -> float:
    """When the file was last committed before this change, in the fortnight that matters; 0 if it was not."""
    since = f"--max-age={int(change.commit.time) - LONGEST_UNCOMMITTED}"
    found = log(checkout, "--no-merges", "--max-count=2", since, change.commit.hash, "--", change.path)
    return found[1][0].time if len(found) > 1 else 0.0
