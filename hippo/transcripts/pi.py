"""The sessions of pi and oh-my-pi."""

from __future__ import annotations

from typing import Any

from hippo.transcripts import turn as kinds
from hippo.transcripts.calls import CallReader, command
from hippo.transcripts.fields import as_object, as_string, blocks_in, text_in
from hippo.transcripts.turn import Turn
from hippo.transcripts.typed import typed

_FILE_TOOLS = {"read": kinds.READ, "edit": kinds.EDIT, "write": kinds.EDIT}


class PiReader(CallReader):
    def turns(self, record: dict[str, Any]) -> list[Turn]:
        kind, found = record.get("type"), []
        if kind == "session":
            self.cwd = as_string(record.get("cwd"))
        elif kind == "compaction":
            found = [Turn(kinds.COMPACTION)]
        elif kind == "message":
            found = self._from_message(as_object(record.get("message")))
        return self.stamped(found, as_string(record.get("timestamp")))

    def _from_message(self, message: dict[str, Any]) -> list[Turn]:
        role, content = message.get("role"), message.get("content")
        if role == "user":
            return [Turn(kinds.PROMPT, text)] if (text := typed(text_in(content))) else []
        if role == "bashExecution":
            return command(
                as_string(message.get("command")), as_string(message.get("output")), bool(message.get("exitCode"))
            )
        if role == "toolResult":
            (tool, argument), failed = self.take(message.get("toolCallId")), bool(message.get("isError"))
            if tool == "bash":
                return command(argument, text_in(content), failed)
            return [Turn(_FILE_TOOLS[tool], argument)] if argument and not failed else []
        found = []
        for block in blocks_in(content) if role == "assistant" else ():
            tool, given = as_string(block.get("name")), as_object(block.get("arguments"))
            if block.get("type") == "text" and (text := as_string(block.get("text")).strip()):
                found.append(Turn(kinds.REPLY, text))
            elif block.get("type") == "toolCall" and (tool == "bash" or tool in _FILE_TOOLS):
                self.hold(block.get("id"), tool, as_string(given.get("command" if tool == "bash" else "path")))
        return found
