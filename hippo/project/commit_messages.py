"""A commit as git's log has it, and what its message tells of the commits and the pull request that it came from."""

from __future__ import annotations

from hippo.text import iso
from hippo.text.markdown import FENCES

SHORT_HASH = 7
_HEX = frozenset("0123456789abcdef")


class LoggedCommit:
    """Its text is masked. `time` is when it was written, which a rebase does not change."""

    def __init__(self, hash: str, time: float, author: str, subject: str, body: str, committed: float = 0) -> None:
        self.hash = hash
        self.time = time
        self.author = author
        self.subject = subject
        self.body = body
        self.committed = committed  # 0 if it comes from the index

    @property
    def short_hash(self) -> str:
        return self.hash[:SHORT_HASH]

    def public(self) -> dict[str, object]:
        return {
            "hash": self.hash,
            "time": iso(self.time),
            "author": self.author,
            "subject": self.subject,
            "body": self.body,
        }

    def pull_request(self) -> str:
        """The number that a forge puts after a squash's subject: "Write Parquet (#96)"."""
        number = self.subject.rpartition(" (#")[2].removesuffix(")")
        return number if number.isdigit() and self.subject.endswith(f" (#{number})") else ""

    def former_subjects(self) -> list[str]:
        """Its own, and those that it lists as GitHub or `git merge --squash` do."""
        found = [self.subject, self.subject.removesuffix(f" (#{self.pull_request()})")]
        found += [line.removeprefix("* ").strip() for line in self.body.split("\n") if line.startswith(("* ", "    "))]
        return [subject for subject in dict.fromkeys(found) if subject]

    def former_hashes(self) -> list[str]:
        """The commits that it says it was squashed or cherry-picked from."""
        found = []
        for line in self.body.split("\n"):
            name = line.removeprefix("(cherry picked from ").removeprefix("commit ").removesuffix(")")
            if len(name) >= 40 and name != line and _HEX.issuperset(name):
                found.append(name[:SHORT_HASH])
        return found


def _is_trailer(line: str) -> bool:
    """ "Signed-off-by: …", a tool's signature, or a header that `git merge --squash` copies."""
    name, colon, _ = line.partition(": ")
    if colon and (name in ("Author", "Date") or ("-" in name and name.replace("-", "").isalpha())):
        return True
    return "Generated with [" in line or (line.startswith("commit ") and _HEX.issuperset(line[len("commit ") :]))


def searchable_text(commit: LoggedCommit) -> str:
    return f"{commit.subject}\n{explanation_in(commit.body)}"


def explanation_in(body: str) -> str:
    """The body without trailers, a paragraph or a list item on each line."""
    paragraphs = [""]
    for line in body.split("\n"):
        if not line.strip() or _is_trailer(line):
            paragraphs.append("")
        elif line.lstrip().startswith(("- ", "* ", "#", *FENCES)):
            paragraphs.append(line.strip())
        else:
            paragraphs[-1] += " " + line.strip()
    return "\n".join(paragraphs).strip()
