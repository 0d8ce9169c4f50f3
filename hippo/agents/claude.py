"""Claude Code. The handlers in hippo.hooks use its names for events and fields, so its payloads need no change."""

from __future__ import annotations

import os

from hippo.agents import Host
from hippo.project import locate, user_home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents.reader import CallReader, ReaderState
    from hippo.agents.records import Record
    from hippo.project import Project

_LONGEST_SLUG = 200


def claude_folder() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(user_home(), ".claude")


def claude_slug(path: str) -> str:
    """The name of the folder in which Claude Code keeps a launch folder's transcripts, before it cuts long ones."""
    return "".join(map(_slug_character, path))


def _slug_character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    return "--" if ord(character) > 0xFFFF else "-"  # JavaScript counts such a character as two


def _files(folder: str, *pattern: str) -> list[str]:
    import glob

    return sorted(glob.glob(os.path.join(glob.escape(folder), *pattern), recursive=True))


class ClaudeCode(Host):
    name = "claude"
    title = "Claude Code"
    instructs_summary = True
    session_variable = "CLAUDE_CODE_SESSION_ID"

    def wrote(self, record: Record) -> bool:
        kind = record.get("type")
        if kind in ("user", "assistant") and isinstance(record.get("message"), dict):
            return True
        return bool(kind) and ("sessionId" in record or "leafUuid" in record)

    def header(self, record: Record) -> tuple[str, str]:
        from hippo.agents.records import as_string

        return as_string(record.get("sessionId")), as_string(record.get("cwd"))

    def first_written_in(self, record: Record) -> str:
        from hippo.agents.records import as_object, as_string

        return as_string(as_object(record.get("forkedFrom")).get("sessionId")) or self.header(record)[0]

    def reader(self, state: ReaderState | None) -> CallReader:
        from hippo.agents.claude_reader import ClaudeReader

        return ClaudeReader(state)

    def is_new_conversation(self, record: Record) -> bool:
        attachment = record.get("attachment")
        if isinstance(attachment, dict) and attachment.get("type") == "queued_command":
            return True
        return record.get("type") in ("user", "assistant", "system") and not record.get("isCompactSummary")

    def owns_file(self, transcript: str) -> bool:
        name = os.path.basename(transcript)
        if name.startswith("agent-") or (len(name) == 42 and name.count("-") == 4):  # an id, then .jsonl
            return True
        return transcript.startswith(os.path.join(self.folder(), "projects", ""))

    def folder(self) -> str:
        return os.path.abspath(claude_folder())

    def _in_projects(self, *pattern: str) -> list[str]:
        return [path for folder in self.folders() for path in _files(folder, "projects", *pattern)]

    def all_transcripts(self) -> list[str]:
        return self._in_projects("*", "*.jsonl")

    def copies_of(self, session: str) -> list[str]:
        return self._in_projects("*", f"{session}.jsonl")

    def files_to_resume(self, session: str, transcript: str, content: bytes, folder: str) -> dict[str, bytes]:
        slug = claude_slug(folder)
        if len(slug) > _LONGEST_SLUG:  # the rest of the name is a hash of Claude Code's, so it has to be there
            slug = "".join(map(os.path.basename, _files(self.folder(), "projects", slug[:_LONGEST_SLUG] + "-*")[:1]))
        base = os.path.join(self.folder(), "projects", slug, session)
        path = os.path.join(base, "subagents", f"{transcript}.jsonl") if transcript else f"{base}.jsonl"
        return {path: content} if slug else {}

    def resume_command(self, session: str) -> str:
        return f"claude --resume {session}"

    def transcripts_of(self, project: Project) -> list[str]:
        from hippo.agents.formats import launch_folder_of

        found = set()
        for checkout in {project.root, project.checkout, *project.worktrees}:
            slug = claude_slug(os.path.normpath(checkout))
            for path in self._in_projects(slug[:_LONGEST_SLUG] + "*", "*.jsonl"):
                # app/v2, app-v2 and app.v2 share a slug, so it is the launch folder inside that decides.
                launched = launch_folder_of(path)
                exact = os.path.basename(os.path.dirname(path)) == slug
                if launched and (claude_slug(launched) == slug or not exact):
                    exact = locate(launched, launched_here=True).root == project.root
                if exact:
                    found.add(path)
        return sorted(found)

    def subagent_transcripts(self, transcript: str) -> list[str]:
        folder = transcript.removesuffix(".jsonl")
        return _files(folder, "subagents", "**", "*.jsonl") if os.path.isdir(folder) else []

    def event(self, name: str, payload: Record) -> tuple[str, Record]:
        agent = payload.get("agent_id")
        transcript = payload.get("transcript_path")
        if isinstance(agent, str) and agent.replace("-", "").replace("_", "").isalnum() and isinstance(transcript, str):
            own = os.path.join(transcript.removesuffix(".jsonl"), "subagents", f"agent-{agent}.jsonl")
            return name, {**payload, "agent_transcript_path": own}
        return name, payload

    def launch_folder(self) -> str:
        return os.environ.get("CLAUDE_PROJECT_DIR", "")

    def process_id(self) -> str:
        return os.environ.get("CLAUDE_PID", "")[:20]

    def is_attended(self, payload: Record) -> bool:
        attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
        entrypoint = os.environ.get("CLAUDE_CODE_ENTRYPOINT")
        return attended == "1" or (attended != "0" and entrypoint != "sdk-cli")

    def can_ask(self, payload: Record) -> bool:
        return self.is_attended(payload) and payload.get("permission_mode") != "dontAsk"

    def instructions(self, project: Project, payload: Record, file: str = "") -> dict[str, str]:
        from hippo.agents.instructions import folders_up_from, text_of, with_imports

        if payload.get("agent_type") in ("Explore", "Plan"):
            return {}
        launched = os.path.abspath(self.launch_folder() or project.checkout)
        folders = folders_up_from(launched)
        if file:
            folders += folders_up_from(os.path.dirname(os.path.join(project.checkout, file)))[len(folders) :]
        names = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
        paths = [path for folder in folders for name in names if os.path.isfile(path := os.path.join(folder, name))]
        users = os.path.join(claude_folder(), "CLAUDE.md")
        if not set(map(os.path.normpath, paths)) - {users}:
            paths += [os.path.join(folder, "AGENTS.md") for folder in folders]
        texts = with_imports([users, *paths])
        for rules in {os.path.join(claude_folder(), "rules"), *(os.path.join(f, ".claude", "rules") for f in folders)}:
            for folder, _, listed in os.walk(rules):
                for path in (os.path.join(folder, name) for name in listed if name.endswith(".md")):
                    text = text_of(path)
                    if file or not (text.startswith("---") and "\npaths:" in text.partition("\n---")[0]):
                        texts[path] = text
        return texts


HOST = ClaudeCode()
