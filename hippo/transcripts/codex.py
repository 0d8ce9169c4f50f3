"""Codex CLI's rollouts. Its events repeat its response items, so only the items are read."""

from __future__ import annotations

from hippo.model.commands.outcome import EXIT_NONZERO, EXIT_ZERO, IN_BACKGROUND, UNREPORTED
from hippo.model.sessions import turn as kinds
from hippo.model.sessions.turn import Turn
from hippo.runtime.lean import loads
from hippo.transcripts.calls import CallReader, command
from hippo.transcripts.fields import as_object, as_string, blocks_in
from hippo.transcripts.typed import typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.transcripts.fields import Record

_SHELLS = ("exec_command", "shell", "shell_command", "container.exec")
_NOT_TYPED = ("# AGENTS.md instructions", "<skill>", "<image", "</image")
_PATCHED = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_EXIT = ("Process exited with code ", "Exit code: ")


def _parsed(text: object) -> Record:
    """Arguments and some results are JSON inside a string."""
    try:
        return as_object(loads(text) if isinstance(text, str) and text.startswith("{") else text)
    except ValueError:
        return {}


def _texts(content: object) -> list[str]:
    return [text for block in blocks_in(content) if (text := as_string(block.get("text")).strip())]


def _command_line(given: Record) -> str:
    line = given.get("cmd") or given.get("command")
    if not isinstance(line, list):
        return as_string(line)
    words = [as_string(word) for word in line]
    return words[2] if len(words) == 3 and words[1] in ("-lc", "-c", "-Command") else " ".join(words)


def _patched_files(patch: str) -> list[str]:
    return [line.partition(": ")[2] for line in patch.split("\n") if line.startswith(_PATCHED)]


def _result(result: object) -> tuple[str, str]:
    """The output and the ending, from either of the ways in which Codex words a result."""
    wrapped = _parsed(result)
    if "metadata" in wrapped:
        failed = as_object(wrapped["metadata"]).get("exit_code")
        return as_string(wrapped.get("output")), EXIT_NONZERO if failed else EXIT_ZERO
    header, found, output = "\n".join(_texts(result)).partition("\nOutput:")
    output = output.lstrip("\n") if found else header
    for line in header.split("\n"):
        if line.startswith(_EXIT):
            return output, EXIT_ZERO if line.split()[-1] == "0" else EXIT_NONZERO
    return output, IN_BACKGROUND if "Process running with session ID" in header else UNREPORTED


class CodexReader(CallReader):
    def turns(self, record: Record, start: int = 0) -> list[Turn]:
        kind = record.get("type")
        item = as_object(record.get("payload"))
        found = []
        if kind in ("session_meta", "turn_context"):
            self.cwd = as_string(item.get("cwd")) or self.cwd
            self.branch = as_string(as_object(item.get("git")).get("branch")) or self.branch
        elif kind == "compacted":
            found = [Turn(kinds.COMPACTION)]
        elif kind == "response_item":
            found = self._from_item(item)
        return self.stamped(found, as_string(record.get("timestamp")))

    def _from_item(self, item: Record) -> list[Turn]:
        kind, tool, call = item.get("type"), item.get("name"), item.get("call_id")
        if kind == "message" and item.get("role") == "user":
            said = [typed(text) for text in _texts(item.get("content")) if not text.startswith(_NOT_TYPED)]
            return [Turn(kinds.PROMPT, "\n".join(filter(None, said)))] if any(said) else []
        if kind == "message" and item.get("role") == "assistant":
            return [Turn(kinds.REPLY, text) for text in _texts(item.get("content"))]
        if kind in ("function_call_output", "custom_tool_call_output"):
            held, argument = self.take(call)
            output, ending = _result(item.get("output"))
            failed = ending == EXIT_NONZERO
            if held == "shell":
                return command(argument, output, failed, ending)
            applied = not failed and not output.startswith("apply_patch")  # how a refused patch is reported
            return [Turn(kinds.EDIT, path) for path in argument.splitlines()] if applied else []
        given = _parsed(item.get("arguments") or item.get("action"))
        if tool == "apply_patch":
            self.hold(call, "patch", "\n".join(_patched_files(as_string(item.get("input") or given.get("input")))))
        elif kind == "local_shell_call" or tool in _SHELLS:
            self.hold(call, "shell", _command_line(given))
        return []
