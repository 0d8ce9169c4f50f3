"""A page's address: reading its parameters, and making links that keep the chosen project."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from urllib.parse import parse_qsl, urlencode

from hippo.base import HippoError
from hippo.text import clean, clip

LONGEST = 2_000


class Missing(HippoError):
    status = 404


class Malformed(HippoError):
    status = 400

    def __init__(self, name: str, given: str, remedy: str) -> None:
        super().__init__(f"{name} cannot be {clip(given, 40)!r}.", remedy)


class Elsewhere(Exception):
    """What was asked for is shown at another link, as when it belongs to another project."""

    def __init__(self, link: str) -> None:
        self.link = link


class Address:
    def __init__(self, root: str, path: str, query: str) -> None:
        self.root = root  # the secret path under which the site lies
        self.path = path.rstrip("/") or "/"
        self.given = {name: clean(value).strip() for name, value in parse_qsl(query)}

    def text(self, name: str) -> str:
        return self.given.get(name, "")

    def query(self) -> str:
        if len(given := self.text("q")) > LONGEST:
            raise Malformed("A search", given, f"It holds at most {LONGEST:,} characters: give a few telling words.")
        return given

    def choice(self, name: str, choices: Sequence[str]) -> str:
        """The first choice is the default."""
        if (given := self.text(name) or choices[0]) not in choices:
            raise Malformed(name, given, f"Choose from {', '.join(filter(None, choices))}.")
        return given

    def day(self, name: str) -> str:
        try:
            return date.fromisoformat(self.text(name)).isoformat() if self.text(name) else ""
        except ValueError:
            raise Malformed(name, self.text(name), "Give a day, as in 2026-03-01.") from None

    def moment(self, name: str) -> float:
        """In seconds since the epoch; 0 if it is not given."""
        try:
            return float(self.text(name) or 0)
        except ValueError:
            raise Malformed(name, self.text(name), "Give a number of seconds.") from None

    def page(self) -> int:
        given = self.text("page") or "1"
        if not (given.isascii() and given.isdigit() and len(given) < 10 and int(given)):
            raise Malformed("page", given, "Give a whole number from 1.")
        return int(given)

    def to(self, path: str, /, **given: object) -> str:
        """Another page of the same project. Empty parameters are left out."""
        query = urlencode({name: v for name, v in ({"project": self.text("project")} | given).items() if v})
        return self.root + (f"{path}?{query}" if query else path)

    def but(self, /, **changed: object) -> str:
        """This page with some parameters changed, from its first page on."""
        kept = {name: value for name, value in self.given.items() if name != "page"}
        return self.to(self.path, **(kept | changed))
