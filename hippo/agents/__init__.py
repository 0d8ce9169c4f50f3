"""The agents that hippo serves: how each runs hooks, and a reader for its transcripts. All yield the same turns.

Each agent has a module here with a `HOST`; docs/agents.md says how to add one.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hippo.agents.reader import CallReader, ReaderState
    from hippo.agents.records import Record
    from hippo.project import Project
    from hippo.text.finding import Finding

# The first is the usual one, and is taken to be the agent wherever nothing shows another.
NAMES = ("claude", "codex", "pi")
FOLDERS = "agents.json"


class Branching:
    """Where a transcript branched from. `transcript` is empty if that one is gone."""

    def __init__(self, session: str, transcript: str, time: str, repeats_records: bool) -> None:
        self.session = session
        self.transcript = transcript
        self.time = time
        self.repeats_records = repeats_records


class Host:
    """What hippo has to know of an agent. One without hooks needs only `wrote`, `header` and `reader`."""

    name = ""
    title = ""
    instructs_summary = False  # what PreCompact prints reaches the summariser
    finds_subagents_quickly = True  # so they can be looked for even when their parent has not changed
    finds_sessions_anywhere = False  # in any of its folders, and not only under the launch folder's name
    session_variable = ""  # holds the session's id in the agent's shell

    # Transcripts

    def wrote(self, record: Record) -> bool:
        """Whether this record can only be this agent's."""
        raise NotImplementedError

    def header(self, record: Record) -> tuple[str, str]:
        """The session's id and its launch folder, as far as this record gives them."""
        raise NotImplementedError

    def reader(self, state: ReaderState | None) -> CallReader:
        raise NotImplementedError

    def is_new_conversation(self, record: Record) -> bool:
        """False for a summary, or any other record that may retell what was said before."""
        return False

    def owns_file(self, transcript: str) -> bool:
        """Whether the file's name shows it to be this agent's."""
        return False

    def folder(self) -> str:
        """Where it keeps its files, by this process's environment; empty if hippo does not look there by itself."""
        return ""

    def folders(self) -> list[str]:
        """That one, and each other that it has used on this machine, as under another account."""
        return list(dict.fromkeys(filter(None, [self.folder(), *used_folders().get(self.name, [])])))

    def launched_in(self, transcript: str) -> str:
        """Where the session was started, if the agent has a quicker way to tell than reading its records."""
        return ""

    def copies_of(self, session: str) -> list[str]:
        """Its own files of a session's main transcript."""
        return []

    def files_to_resume(self, session: str, transcript: str, content: bytes, folder: str) -> dict[str, bytes]:
        """Where an archived transcript has to lie to be resumed in `folder`. Empty if the agent cannot resume it."""
        return {}

    def resume_command(self, session: str) -> str:
        return ""

    def all_transcripts(self) -> list[str]:
        """The main transcript of each session on this machine."""
        return []

    def transcripts_of(self, project: Project) -> list[str]:
        """Those of the project, its subfolders and its worktrees."""
        return []

    def identify(self, transcript: str) -> tuple[str, str] | None:
        """The session and the subagent, which may be empty. None leaves it to the file's name."""
        return None

    def subagent_transcripts(self, transcript: str) -> list[str]:
        return []

    def earlier_files(self, transcript: str) -> list[str]:
        """The files in which the same session was written before it went on in this one, first to last."""
        return []

    def branching(self, transcript: str) -> Branching | None:
        """For an agent whose forks and subagents do not keep the ids of the records that they copy."""
        return None

    def first_written_in(self, record: Record) -> str:
        """The session that a fork copied this record from, if the record says so, and else the one that holds it."""
        return self.header(record)[0]

    # Hooks

    def event(self, name: str, payload: Record) -> tuple[str, Record]:
        """The event and its payload in the terms of hippo.hooks. An empty name means that there is nothing to do."""
        return name, payload

    def own_name(self, event: str) -> str:
        """What the agent calls one of those events, which a reply has to repeat."""
        return event

    def launch_folder(self) -> str:
        """Where the session was started, if the environment says so."""
        return ""

    def process_id(self) -> str:
        """The agent's process, if it runs one session at a time."""
        return ""

    def is_attended(self, payload: Record) -> bool:
        """Whether a person drives the session. Where nothing says otherwise, one does."""
        return True

    def can_ask(self, payload: Record) -> bool:
        """Whether a hook can put a tool call to the user."""
        return False

    def instructions(self, project: Project, payload: Record, file: str = "") -> dict[str, str]:
        """The text of each instruction file that the agent of this hook has loaded, also on reading `file`."""
        return {}

    def worded(self, text: str) -> str:
        """A notice for the user, with the commands that this agent has."""
        return text

    # The MCP server and the doctor

    def caller(self, meta: Record) -> tuple[str, str]:
        """The session and its folder, if a tool call's `_meta` tells them."""
        return "", ""

    def is_installed(self) -> bool:
        return False

    def findings(self, project: Project, last_hook: float) -> list[Finding]:
        """`last_hook` is when one of its hooks last ran in the project."""
        return []


def used_folders() -> dict[str, list[str]]:
    """By agent. Sleep keeps the list."""
    from hippo.base import HippoError
    from hippo.base.files import read_object
    from hippo.project import global_folder

    try:
        listed = read_object(os.path.join(global_folder(), FOLDERS))
    except (HippoError, OSError):
        return {}
    return {name: list(map(str, folders)) for name, folders in listed.items() if isinstance(folders, list)}


def named(name: str) -> Host:
    """Imported only now, so that a hook loads no other agent's module."""
    host: Host = __import__(f"hippo.agents.{name}", fromlist=["HOST"]).HOST
    return host


def usual() -> Host:
    return named(NAMES[0])


def every() -> Iterator[Host]:
    return map(named, NAMES)


def of_transcript(path: str) -> Host:
    return next((host for host in every() if host.owns_file(path)), usual())


def of_record(record: Record) -> Host | None:
    return next((host for host in every() if host.wrote(record)), None)


def session_in_shell() -> str:
    """The session whose agent runs this command; empty in a plain terminal."""
    sessions = (os.environ.get(host.session_variable) for host in every() if host.session_variable)
    return next(filter(None, sessions), "")
