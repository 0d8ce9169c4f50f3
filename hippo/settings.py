"""Settings: a default, then config.json, then this project's section of it, then HIPPO_<NAME>.

A project's settings live in the user's config.json, never in the repository, so a clone cannot change them.
"""

from __future__ import annotations

import os

from hippo.errors import HippoError
from hippo.files import read_object
from hippo.project import global_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# name: (default, meaning)
KNOWN: dict[str, tuple[Any, str]] = {
    "budget": (1500, "Characters that a prompt may be given, beyond the pins"),
    "pin_budget": (4000, "Characters of pinned memories in the standing block"),
    "recent": (5, "Deliberate writes in the standing block"),
    "matches": (3, "Matching memories that a prompt may be given"),
    "refresh_after": (10, "Prompts that skip the standing block before it is sent again"),
    "restore_budget": (6000, "Characters of the hand-over after a compaction"),
    "start_budget": (900, "Characters of confirmed lessons at session start"),
    "identity_budget": (800, "Characters of working identity at session start"),
    "recall_budget": (6000, "Characters of an answer to /recall or the MCP tool"),
    "rule_budget": (1500, "Characters of rules at session start and after a compaction"),
    "remind": (True, "Remind the agent to save what a prompt seems to teach"),
    "resume": (True, "Give a session's first request the earlier work that it continues"),
    "guard": (False, "Refuse, once, a command that a confirmed lesson says will fail"),
    "minor_compress": (5, "Prompts until a minor milestone shrinks to its summary"),
    "minor_delete": (15, "Prompts until a minor milestone leaves"),
    "major_compress": (10, "Prompts until a major milestone shrinks to its summary"),
    "max_entries": (30, "Milestones a session"),
    "max_sessions": (20, "Sessions that keep their working memory"),
    "persist": (True, "Keep working memory on disk; when off it lasts as long as the MCP server"),
    "half_life": (30, "Days with a prompt in which an unused memory loses half its strength"),
    "max_memories": (0, "Cap on live memories; 0 is none"),
    "learn": (True, "Learn by itself from transcripts, summaries, commits and Claude Code's notes"),
    "backups": (5, "Rolling backups to keep"),
    "archive": (True, "Archive and index transcripts"),
    "backfill": (True, "On first use, take in the transcripts that Claude Code already has for the project"),
    "watch_roots": ("", "Folders for `hippo watch`, separated as in PATH"),
    "semantic": (False, "Also search by meaning, with local models"),
    "paused": (False, "Read, save and inject nothing; `hippo pause` sets it"),
    "worker": (True, "Let hooks start the background worker; when off, its work waits for `hippo sleep`"),
}
# hippocampus-mcp has these too, under HIPPOCAMPUS_.
_INHERITED = ("minor_compress", "minor_delete", "major_compress", "max_entries", "max_sessions", "persist")
_SWITCH = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


def config_path() -> str:
    return os.path.join(global_folder(), "config.json")


def parse(name: str, given: object) -> Any:
    """The value that a setting takes from text or JSON."""
    if name not in KNOWN:
        raise HippoError(f"There is no setting named {name!r}.", "`hippo config` lists them.")
    default, _ = KNOWN[name]
    text = str(given).strip()
    if isinstance(default, bool):
        if text.lower() in _SWITCH:
            return _SWITCH[text.lower()]
        raise HippoError(f"{name} cannot be {text!r}.", "Give true or false.")
    if isinstance(default, int):
        text = text.removesuffix(".0")
        if text.isascii() and text.isdigit() and len(text) < 10:
            return int(text)
        raise HippoError(f"{name} cannot be {text!r}.", "Give a whole number from 0 to 999999999.")
    return text


def _section(parent: dict[str, Any], name: str) -> dict[str, Any]:
    found = parent.get(name)
    return found if isinstance(found, dict) else {}


def _without_config(root: str) -> dict[str, Any]:
    """A pause must not end because the file that records it is broken."""
    from hippo.pauses import open_scopes

    try:
        return {"paused": True} if open_scopes(root) else {}
    except (HippoError, OSError):
        return {}


class Settings:
    """A bad value must not stop a hook: it is passed over, and listed in `problems` for `doctor`."""

    def __init__(self, root: str = "") -> None:
        self.problems: list[HippoError] = []
        self.origins: dict[str, str] = {}
        self._values = {name: default for name, (default, _) in KNOWN.items()}
        try:
            config = read_object(config_path())
        except HippoError as error:
            self.problems.append(error)
        except OSError as error:
            self.problems.append(HippoError(f"{config_path()} cannot be read: {error.strerror}.", "Check its owner."))
        if self.problems:
            config = _without_config(root)
        self.of_project = _section(_section(config, "projects"), root)
        self._take(config, "config.json")
        self._take(self.of_project, "project")
        for prefix, names in (("HIPPOCAMPUS_", _INHERITED), ("HIPPO_", KNOWN)):
            given = {key[len(prefix) :].lower(): os.environ[key] for key in os.environ if key.startswith(prefix)}
            self._take({name: value for name, value in given.items() if name in names and value}, "environment")

    def _take(self, given: dict[str, Any], origin: str) -> None:
        for name in given.keys() & KNOWN.keys():
            try:
                self._values[name] = parse(name, given[name])
                self.origins[name] = origin
            except HippoError as error:
                self.problems.append(HippoError(f"{error.message[:-1]} ({origin}).", error.remedy))

    def __getitem__(self, name: str) -> Any:
        return self._values[name]
