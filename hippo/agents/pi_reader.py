"""The sessions of pi and oh-my-pi."""

from __future__ import annotations

from hippo.agents import turn
from hippo.agents.reader import CallReader, command
from hippo.agents.records import as_object, as_string, blocks_in, text_in
from hippo.agents.turn import Turn
from hippo.agents.typed import typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents.records import Record

_FILE_TOOLS = {"read": turn.READ, "edit": turn.EDIT, "write": turn.EDIT}


class PiReader(CallReader):
    def turns(self, record: Record, start: int = 0) -> list[Turn]:
        kind = record.get("type")
        found = []
        if kind == "session":
            self.cwd = as_string(record.get("cwd"))
        elif kind == "compaction":
            found = [Turn(turn.COMPACTION)]
        elif kind == "message":
            found = self._from_message(as_object(record.get("message")))
        if self._rewinds(record, found, start):
            found.insert(0, Turn(turn.REWIND, data=self.tree.undone()))
        return self.stamped(found, as_string(record.get("timestamp")))

    def _rewinds(self, record: Record, found: list[Turn], start: int) -> bool:
        name = as_string(record.get("id"))
        parent = as_string(record.get("parentId")) or None
        if not name or "parentId" not in record:
            return False
        if found and found[0].kind == turn.PROMPT:
            return self.tree.add_prompt(name, parent, start)
        if record.get("type") in ("message", "compaction"):
            self.tree.add_work(name, start, by_agent=bool(found))
        else:
            self.tree.add(name, parent, start)
        return False

    def _from_message(self, message: Record) -> list[Turn]:
        role, content = message.get("role"), message.get("content")
        if role == "user":
            return [Turn(turn.PROMPT, text)] if (text := typed(text_in(content))) else []
        if role == "bashExecution":
            return command(
                as_string(message.get("command")), as_string(message.get("output")), bool(message.get("exitCode"))
            )
        if role == "toolResult":
            tool, argument = self.take(message.get("toolCallId"))
            failed = bool(message.get("isError"))
            if tool == "bash":
                return command(argument, text_in(content), failed)
            return [Turn(_FILE_TOOLS[tool], argument)] if argument and not failed else []
        found = []
        for block in blocks_in(content) if role == "assistant" else ():
            tool, given = as_string(block.get("name")), as_object(block.get("arguments"))
            if block.get("type") == "text" and (text := as_string(block.get("text")).strip()):
                found.append(Turn(turn.REPLY, text))
            elif block.get("type") == "toolCall" and (tool == "bash" or tool in _FILE_TOOLS):
                self.hold(block.get("id"), tool, as_string(given.get("command" if tool == "bash" else "path")))
        return found
