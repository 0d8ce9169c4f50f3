"""Codex CLI's rollouts. Its events repeat its response items, so only the items are read."""

from __future__ import annotations

import re
from typing import Any

from hippo.runtime.lean import loads
from hippo.transcripts import turn as kinds
from hippo.transcripts.calls import CallReader, command
from hippo.transcripts.fields import as_object, as_string, blocks_in
from hippo.transcripts.turn import Turn
from hippo.transcripts.typed import typed

_SHELLS = ("exec_command", "shell", "shell_command", "container.exec")
_NOT_TYPED = ("# AGENTS.md instructions", "<skill>", "<image", "</image")
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d+)", re.MULTILINE)


def _parsed(text: object) -> dict[str, Any]:
    """Arguments and some results are JSON inside a string."""
    try:
        return as_object(loads(text) if isinstance(text, str) and text.startswith("{") else text)
    except ValueError:
        return {}


def _texts(content: object) -> list[str]:
    return [text for block in blocks_in(content) if (text := as_string(block.get("text")).strip())]


def _command_line(given: dict[str, Any]) -> str:
    line = given.get("cmd") or given.get("command")
    if not isinstance(line, list):
        return as_string(line)
    words = [as_string(word) for word in line]
    return words[2] if len(words) == 3 and words[1] in ("-lc", "-c", "-Command") else " ".join(words)


def _outcome(result: object) -> tuple[str, bool]:
    """(output, whether it failed), from either of the ways in which Codex words a result."""
    if "metadata" in (wrapped := _parsed(result)):
        return as_string(wrapped.get("output")), bool(as_object(wrapped["metadata"]).get("exit_code"))
    header, found, output = "\n".join(_texts(result)).partition("\nOutput:")
    status = _EXIT.search(header)
    return output.lstrip("\n") if found else header, bool(status and status[1] != "0")


class CodexReader(CallReader):
    def turns(self, record: dict[str, Any]) -> list[Turn]:
        kind, item, found = record.get("type"), as_object(record.get("payload")), []
        if kind in ("session_meta", "turn_context"):
            self.cwd = as_string(item.get("cwd")) or self.cwd
        elif kind == "compacted":
            found = [Turn(kinds.COMPACTION)]
        elif kind == "response_item":
            found = self._from_item(item)
        return self.stamped(found, as_string(record.get("timestamp")))

    def _from_item(self, item: dict[str, Any]) -> list[Turn]:
        kind, tool, call = item.get("type"), item.get("name"), item.get("call_id")
        if kind == "message" and item.get("role") == "user":
            said = [typed(text) for text in _texts(item.get("content")) if not text.startswith(_NOT_TYPED)]
            return [Turn(kinds.PROMPT, "\n".join(filter(None, said)))] if any(said) else []
        if kind == "message" and item.get("role") == "assistant":
            return [Turn(kinds.REPLY, text) for text in _texts(item.get("content"))]
        if kind in ("function_call_output", "custom_tool_call_output"):
            (held, argument), (output, failed) = self.take(call), _outcome(item.get("output"))
            if held == "shell":
                return command(argument, output, failed)
            applied = not failed and not output.startswith("apply_patch")  # how a refused patch is reported
            return [Turn(kinds.EDIT, path) for path in argument.splitlines()] if applied else []
        given = _parsed(item.get("arguments") or item.get("action"))
        if tool == "apply_patch":
            self.hold(call, "patch", "\n".join(_PATCHED.findall(as_string(item.get("input") or given.get("input")))))
        elif kind == "local_shell_call" or tool in _SHELLS:
            self.hold(call, "shell", _command_line(given))
        return []
