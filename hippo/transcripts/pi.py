"""The sessions of pi and oh-my-pi."""

from __future__ import annotations

from typing import Any

from hippo.transcripts import turn as kinds
from hippo.transcripts.calls import CallReader, command
from hippo.transcripts.claude import _blocks, _object, _string, _text
from hippo.transcripts.turn import Turn
from hippo.transcripts.typed import typed

_FILE_TOOLS = {"read": kinds.READ, "edit": kinds.EDIT, "write": kinds.EDIT}


class PiReader(CallReader):
    def turns(self, record: dict[str, Any]) -> list[Turn]:
        kind, found = record.get("type"), []
        if kind == "session":
            self.cwd = _string(record.get("cwd"))
        elif kind == "compaction":
            found = [Turn(kinds.COMPACTION)]
        elif kind == "message":
            found = self._from_message(_object(record.get("message")))
        return self.stamped(found, _string(record.get("timestamp")))

    def _from_message(self, message: dict[str, Any]) -> list[Turn]:
        role, content = message.get("role"), message.get("content")
        if role == "user":
            return [Turn(kinds.PROMPT, text)] if (text := typed(_text(content))) else []
        if role == "bashExecution":
            return command(
                _string(message.get("command")), _string(message.get("output")), bool(message.get("exitCode"))
            )
        if role == "toolResult":
            (tool, argument), failed = self.take(message.get("toolCallId")), bool(message.get("isError"))
            if tool == "bash":
                return command(argument, _text(content), failed)
            return [Turn(_FILE_TOOLS[tool], argument)] if argument and not failed else []
        found = []
        for block in _blocks(content) if role == "assistant" else ():
            tool, given = _string(block.get("name")), _object(block.get("arguments"))
            if block.get("type") == "text" and (text := _string(block.get("text")).strip()):
                found.append(Turn(kinds.REPLY, text))
            elif block.get("type") == "toolCall" and (tool == "bash" or tool in _FILE_TOOLS):
                self.hold(block.get("id"), tool, _string(given.get("command" if tool == "bash" else "path")))
        return found
