"""Settings: a default, then config.json, then this project's section of it, then HIPPO_<NAME>.

A project's settings live in the user's config.json, never in the repository, so a clone cannot change them.
"""

from __future__ import annotations

import os

from hippo.base import HippoError
from hippo.base.files import read_bytes, read_object
from hippo.project import PAUSE_FILES, former_roots, global_folder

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
    "rule_budget": (7500, "Characters of rules at session start and after a compaction"),
    "remind": (True, "Show the agent what you typed in earlier sessions, so that it can save the lessons"),
    "checks": (True, "Refuse, once, a tool call that breaks a rule with a check"),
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
    "archive_days": (0, "Days for which the archive keeps a session; 0 is for good"),
    "backfill": (True, "On first use, take in the transcripts that the agents already have for the project"),
    "watch_roots": ("", "Folders for `hippo watch`, separated as in PATH"),
    "semantic": (False, "Also search by meaning, with local models"),
    "paused": (False, "Read, save and inject nothing; `hippo pause` sets it"),
    "worker": (True, "Let hooks start the background worker; when off, its work waits for `hippo sleep`"),
}
# The value by which each of these makes hippo record less.
PRIVATE = {"archive": False, "backfill": False, "learn": False, "persist": False, "paused": True}
UNREADABLE = "a file cannot be read"  # the origin of a value that was chosen for safety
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


def private_values(config: dict[str, Any], root: str) -> dict[str, Any]:
    """What a project's section has of the settings that make hippo record less. A bad value counts."""
    kept = {}
    for name, given in _section(_section(config, "projects"), root).items():
        if name in PRIVATE and _SWITCH.get(str(given).strip().lower(), PRIVATE[name]) == PRIVATE[name]:
            kept[name] = PRIVATE[name]
    return kept


def _read_config(root: str) -> dict[str, Any]:
    try:
        path = config_path()
        config = read_object(path)
        if not config and os.path.exists(path) and b"{" not in read_bytes(path):
            raise HippoError(f"{path} is empty, and may have lost settings.", "Set them again, or delete it.")
    except OSError as error:
        raise HippoError(f"{config_path()} cannot be read: {error.strerror}.", "Check its owner.") from None
    sections = config.get("projects", {})
    if not (isinstance(sections, dict) and isinstance(sections.get(root, {}), dict)):
        raise HippoError(f'In {config_path()}, "projects" must hold an object for each project.', "Mend it.")
    return config


def _broken_config_says(name: str, value: bool) -> bool:
    """Whether the text of a config.json that cannot be parsed has this setting, with anything but the other value."""
    try:
        text = read_bytes(config_path()).translate(None, b"\0\"' \t\r\n").lower()
    except (OSError, HippoError):
        return False
    return f"{name}:".encode() in text.replace(f"{name}:{not value}".lower().encode(), b"")


class Settings:
    """A bad value must not stop a hook. It is listed in `problems`, and if in doubt hippo records less."""

    def __init__(self, root: str = "") -> None:
        self.problems: list[HippoError] = []
        self.origins: dict[str, str] = {}
        self._values = {name: default for name, (default, _) in KNOWN.items()}
        try:
            config = _read_config(root)
        except HippoError as error:
            config = {}
            self._do_without_config(error)
        self.of_project = _section(_section(config, "projects"), root)
        self._take(config, "config.json")
        if config.get("projects"):
            for former in former_roots(root):
                self._take(private_values(config, former), "project")
        self._take(self.of_project, "project")
        folder = global_folder()
        if any(os.path.lexists(os.path.join(folder, name)) for name in PAUSE_FILES):
            self._take_pauses(root)
        for prefix, names in (("HIPPOCAMPUS_", _INHERITED), ("HIPPO_", KNOWN)):
            given = {key[len(prefix) :].lower(): os.environ[key] for key in os.environ if key.startswith(prefix)}
            self._take({name: value for name, value in given.items() if name in names and value}, "environment")

    def _take(self, given: dict[str, Any], origin: str) -> None:
        for name in given.keys() & KNOWN.keys():
            try:
                self._values[name] = parse(name, given[name])
                self.origins[name] = origin
            except HippoError as error:
                message = f"{error.message[:-1]} ({origin})."
                if name in PRIVATE:
                    self._take({name: PRIVATE[name]}, origin)
                    message += f" It counts as {str(PRIVATE[name]).lower()}."
                self.problems.append(HippoError(message, error.remedy))

    def _do_without_config(self, error: HippoError) -> None:
        """What can be caught up later is turned off. What would lose words for good is, only if the file names it."""
        self._take({"archive": False, "backfill": False, "learn": False}, UNREADABLE)
        for name in ("persist", "paused"):
            if _broken_config_says(name, PRIVATE[name]):
                self._take({name: PRIVATE[name]}, UNREADABLE)
        self.problems.append(HippoError(f"{error.message} Meanwhile nothing is archived or learned.", error.remedy))

    def _take_pauses(self, root: str) -> None:
        """A pause that was begun holds until `hippo resume`, whatever has become of config.json."""
        from hippo.project import pauses

        state, problem = pauses.load()
        if state is None and problem:
            self._take({"archive": False, "backfill": False, "learn": False}, UNREADABLE)
            self.problems.append(HippoError(f"{problem.message} Meanwhile no transcript is read.", problem.remedy))
            return
        if problem:
            self.problems.append(problem)
        begun = state["open"] if state else {}
        scopes = pauses.scopes_of(root).intersection(begun) if begun else set()
        if scopes:
            self._take({"paused": True}, "config.json" if scopes == {pauses.EVERYWHERE} else "project")
        elif begun and self.origins.get("paused") == UNREADABLE:
            self._take({"paused": False}, UNREADABLE)  # the file named another project's pause

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    @property
    def in_doubt(self) -> bool:
        """Whether a file that says what may be recorded cannot be read. Transcripts then wait until it is mended."""
        return UNREADABLE in self.origins.values()
