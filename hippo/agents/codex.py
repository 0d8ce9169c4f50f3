"""Codex CLI. It calls a session a thread, and a transcript a rollout: sessions/YYYY/MM/DD/rollout-TIME-THREAD.jsonl.

After a rewind the thread goes on in a new file, rollout-TIME-THREAD_ID.jsonl. A subagent has a thread of its own.
"""

from __future__ import annotations

import os
import time

from hippo.agents import Branching, Host
from hippo.agents.records import as_object, as_string, records
from hippo.project import locate, user_home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents.reader import CallReader, ReaderState
    from hippo.agents.records import Record
    from hippo.project import Project
    from hippo.text.finding import Finding

_NAME_BEFORE_THREAD = len("rollout-2026-01-01T00-00-00-")
_MOST_INSTRUCTIONS = 30_000  # characters; Codex stops reading AGENTS.md at 32 KiB
_LONGEST_HEADER = 1 << 20
_TAIL = 4 << 20  # bytes in which to look for a command that has just ended
_WAITS = (0, 0.02, 0.1)  # seconds; the rollout is written beside the hook, and is nearly always first
# Codex has no slash commands. It makes skills of those that take no arguments.
_COMMANDS = {
    "/hippo:reflect": "$hippo:source-command-reflect",
    "/hippo:review": "$hippo:source-command-review",
    "/hippo:forget": "tell the agent to forget",
    "/hippo:rules": "ask the agent for hippo's rules",
}
_headers: dict[str, Record] = {}


def codex_folder() -> str:
    return os.environ.get("CODEX_HOME") or os.path.join(user_home(), ".codex")


def _thread_in_name(path: str) -> str:
    return os.path.basename(path)[_NAME_BEFORE_THREAD:].partition(".")[0].partition("_")[0]


def _rollouts(home: str, thread: str = "") -> list[str]:
    """Those of one thread in the order in which they were written: ids open with a time, and names with a local one.

    Codex moves an archived thread out of sessions/, and may compress an old one.
    """
    import glob

    name = f"rollout-*{glob.escape(thread)}*.jsonl*"
    places = (("sessions", "*", "*", "*"), ("archived_sessions",))
    paths = [path for place in places for path in glob.glob(os.path.join(glob.escape(home), *place, name))]
    found = {
        os.path.basename(path).removesuffix(".zst")[_NAME_BEFORE_THREAD:]: path
        for path in sorted(paths, key=len, reverse=True)  # while both are there, the plain file is the one
        if path.endswith((".jsonl", ".jsonl.zst"))
    }
    return [found[name] for name in sorted(found)]


def _home_of(rollout: str) -> str:
    folder = os.path.dirname(rollout)
    if os.path.basename(folder) == "archived_sessions":
        return os.path.dirname(folder)
    return os.path.normpath(os.path.join(folder, "..", "..", "..", ".."))


def _first_line(rollout: str) -> bytes:
    if rollout.endswith(".zst"):
        from hippo.agents.files import unpacked

        return unpacked(rollout, _LONGEST_HEADER // 4).partition(b"\n")[0]
    with open(rollout, "rb") as file:
        return file.readline(_LONGEST_HEADER)


def _header_of(rollout: str) -> Record:
    if rollout not in _headers:
        try:
            first = records(_first_line(rollout))
        except (OSError, ValueError):
            return {}
        if not first or first[0].get("type") != "session_meta":
            return {}
        _headers[rollout] = as_object(first[0].get("payload"))
        _headers[rollout].pop("base_instructions", None)  # most of its size
    return _headers[rollout]


def _parent_session(header: Record) -> str:
    """Empty unless the header is a subagent's."""
    session = as_string(header.get("session_id"))
    return session if session != header.get("id") else ""


def _last_records_with(rollout: str, text: str) -> list[Record]:
    """The payloads of the records near the end that hold this text, last first."""
    try:
        with open(rollout, "rb") as file:
            file.seek(max(0, os.path.getsize(rollout) - _TAIL))
            tail = file.read()
    except (OSError, ValueError):
        return []
    wanted = text.encode("utf-8", "replace")
    lines = [line for line in tail.split(b"\n") if wanted in line][-5:]
    return [as_object(record.get("payload")) for line in reversed(lines) for record in records(line)]


def _finished_command(rollout: str, call: str) -> Record:
    for seconds in _WAITS if rollout and call else ():
        time.sleep(seconds)
        for payload in _last_records_with(rollout, call):
            item = as_object(payload.get("item"))
            if item.get("id") == call and item.get("type") == "CommandExecution":
                return item
    return {}


def _after_command(payload: Record, rollout: str) -> tuple[str, Record]:
    """Codex has one event for a command that worked, one that failed and a read. Only the rollout tells which."""
    item = _finished_command(rollout, as_string(payload.get("tool_use_id")))
    if item.get("exit_code"):
        output = as_string(payload.get("tool_response")) or as_string(item.get("aggregated_output"))
        if len(output) > 10_000:
            output = f"{output[:5000]}\n{output[-5000:]}"
        return "PostToolUseFailure", {**payload, "error": f"Exit code {item['exit_code']}\n{output}"}
    from hippo.agents.codex_items import files_read

    if paths := files_read(item):
        return "PostToolUse", {**payload, "tool_name": "Read", "tool_input": {"file_paths": paths}}
    return "", payload


class Codex(Host):
    name = "codex"
    title = "Codex"
    finds_subagents_quickly = False
    finds_sessions_anywhere = True
    session_variable = "CODEX_THREAD_ID"

    def wrote(self, record: Record) -> bool:
        return record.get("type") in ("session_meta", "response_item", "event_msg") and "payload" in record

    def header(self, record: Record) -> tuple[str, str]:
        header = as_object(record.get("payload")) if record.get("type") == "session_meta" else {}
        return as_string(header.get("id")), as_string(header.get("cwd"))

    def reader(self, state: ReaderState | None) -> CallReader:
        from hippo.agents.codex_reader import CodexReader

        return CodexReader(state)

    def is_new_conversation(self, record: Record) -> bool:
        payload = as_object(record.get("payload"))
        if record.get("type") == "response_item":
            # A summary is written as a reply. Clients that number their records repeat each true reply as an event.
            return not ("ordinal" in record and payload.get("role") == "assistant")
        return record.get("type") == "session_meta" or payload.get("type") in ("item_completed", "thread_rolled_back")

    def owns_file(self, transcript: str) -> bool:
        return os.path.basename(transcript).startswith("rollout-")

    def folder(self) -> str:
        return os.path.abspath(codex_folder())

    def launched_in(self, transcript: str) -> str:
        return as_string(_header_of(transcript).get("cwd"))

    def copies_of(self, session: str) -> list[str]:
        return [path for home in self.folders() for path in _rollouts(home, session)]

    def files_to_resume(self, session: str, transcript: str, content: bytes, folder: str) -> dict[str, bytes]:
        from hippo.agents.codex_resume import rollout_files

        return rollout_files(self.folder(), content)

    def resume_command(self, session: str) -> str:
        return f"codex resume {session}"

    def all_transcripts(self) -> list[str]:
        latest = {_thread_in_name(path): path for home in self.folders() for path in _rollouts(home)}
        return [path for path in latest.values() if "subagent" not in as_object(_header_of(path).get("source"))]

    def transcripts_of(self, project: Project) -> list[str]:
        by_folder: dict[str, list[str]] = {}
        for path in self.all_transcripts():
            by_folder.setdefault(as_string(_header_of(path).get("cwd")), []).append(path)
        found = []
        for folder, paths in by_folder.items():
            if os.path.isabs(folder) and "\0" not in folder and locate(folder, launched_here=True).root == project.root:
                found += paths
        return found

    def identify(self, transcript: str) -> tuple[str, str] | None:
        header = _header_of(transcript)
        if parent := _parent_session(header):
            return parent, as_string(header.get("id"))
        thread = _thread_in_name(transcript)
        return (thread, "") if f"{thread}_" in os.path.basename(transcript) and len(thread) == 36 else None

    def subagent_transcripts(self, transcript: str) -> list[str]:
        session = _header_of(transcript).get("id")
        if not session:
            return []
        later = [path for path in _rollouts(_home_of(transcript)) if _thread_in_name(path) > str(session)]
        return [path for path in later if _parent_session(_header_of(path)) == session]

    def earlier_files(self, transcript: str) -> list[str]:
        own = os.path.basename(transcript)[_NAME_BEFORE_THREAD:]
        if "_" not in own:
            return []
        files = _rollouts(_home_of(transcript), _thread_in_name(transcript))
        return [path for path in files if os.path.basename(path)[_NAME_BEFORE_THREAD:] < own]

    def branching(self, transcript: str) -> Branching | None:
        header = _header_of([*self.earlier_files(transcript), transcript][0])
        parent = as_string(header.get("forked_from_id")) or _parent_session(header)
        if not parent or parent == header.get("id"):
            return None
        files = _rollouts(_home_of(transcript), parent)
        earlier = [path for path in files if _thread_in_name(path) < _thread_in_name(transcript)]
        return Branching(
            parent, "".join(earlier[-1:]), as_string(header.get("timestamp")), "history_base" not in header
        )

    def event(self, name: str, payload: Record) -> tuple[str, Record]:
        rollout = as_string(payload.get("transcript_path"))
        if payload.get("agent_id"):
            payload = {**payload, "transcript_path": "", "agent_transcript_path": rollout}
            if name == "UserPromptSubmit":  # the parent's words, not the user's
                return "", payload
        if name == "PostToolUse":
            return _after_command(payload, rollout) if payload.get("tool_name") == "Bash" else (name, payload)
        if name == "UserPromptSubmit":
            from hippo.agents.codex_items import users_words

            return name, {**payload, "prompt": users_words(as_string(payload.get("prompt")))}
        return name, payload

    def own_name(self, event: str) -> str:
        return "PostToolUse" if event == "PostToolUseFailure" else event

    def is_attended(self, payload: Record) -> bool:
        return _header_of(as_string(payload.get("transcript_path"))).get("source") != "exec"

    def instructions(self, project: Project, payload: Record, file: str = "") -> dict[str, str]:
        from hippo.agents.instructions import folders_up_from, text_of

        launched = os.path.abspath(as_string(payload.get("cwd")) or project.checkout)
        inside = [folder for folder in folders_up_from(launched) if folder.startswith(project.checkout)]
        texts = {}
        for folder in (codex_folder(), *inside):
            override = os.path.join(folder, "AGENTS.override.md")
            path = override if os.path.isfile(override) else os.path.join(folder, "AGENTS.md")
            texts[path] = text_of(path)[:_MOST_INSTRUCTIONS]
        return texts

    def worded(self, text: str) -> str:
        for command, instead in _COMMANDS.items():
            text = text.replace(command, instead)
        return text

    def caller(self, meta: Record) -> tuple[str, str]:
        thread = as_string(meta.get("threadId"))
        if not thread.replace("-", "").isalnum():
            return "", ""
        session = as_string(meta.get("sessionId")) or thread
        files = _rollouts(codex_folder(), thread)
        if not files:
            return session, ""
        # A thread can be resumed in another folder.
        turns = [turn for turn in _last_records_with(files[-1], '"type":"turn_context"') if "cwd" in turn]
        return session, as_string((turns[0] if turns else _header_of(files[-1])).get("cwd"))

    def is_installed(self) -> bool:
        from hippo.agents import codex_setup

        return bool(codex_setup.plugins_on(codex_folder()))

    def findings(self, project: Project, last_hook: float) -> list[Finding]:
        from hippo.agents import codex_setup

        unreadable = [path for path in self.all_transcripts() if not _header_of(path) and os.path.getsize(path)]
        found = codex_setup.findings(codex_folder(), lambda: self._last_start(project), last_hook)
        return found + codex_setup.unreadable(unreadable)

    def _last_start(self, project: Project) -> float:
        from hippo.text.dates import moment_of

        starts = (as_string(_header_of(path).get("timestamp")) for path in self.transcripts_of(project))
        return max(map(moment_of, starts), default=0.0)


HOST = Codex()
