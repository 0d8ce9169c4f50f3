"""Claude Code's transcripts. Records are selected by type, because new types appear with every release."""

from __future__ import annotations

from hippo.secrets import mask
from hippo.transcripts import turn as kinds
from hippo.transcripts.fields import as_object, as_string, blocks_in, text_in
from hippo.transcripts.turn import Turn
from hippo.transcripts.typed import PLAN_OPENING, between, is_own_command, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHELLS = ("Bash", "PowerShell")
REFUSALS = ("The user doesn't want to", "Permission to use", "Permission for this", "[Request interrupted")
_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
# The one argument of each tool that its turn needs once the result arrives.
_ARGUMENT = {
    **dict.fromkeys(SHELLS, "command"),
    **dict.fromkeys((*_EDITORS, "Read"), "file_path"),
    "NotebookEdit": "notebook_path", "Skill": "skill", "TaskCreate": "subject", "ExitPlanMode": "plan",
    "AskUserQuestion": "",
}  # fmt: skip
_LONGEST_ARGUMENT = 20_000
_MOST_PENDING = 64


class ClaudeReader:
    """Turns records into turns. A tool call becomes a turn when its result arrives, perhaps in a later reading."""

    def __init__(self, state: dict[str, list[str]] | None = None) -> None:
        self._pending = dict(state or {})

    def state(self) -> dict[str, list[str]]:
        """What a later reader needs to go on from here: JSON, and masked."""
        return {call: [tool, mask(argument)] for call, (tool, argument) in self._pending.items()}

    def turns(self, record: dict[str, Any]) -> list[Turn]:
        kind = record.get("type")
        if kind == "assistant":
            found = self._from_agent(record)
        elif kind == "user":
            found = self._from_user(record)
        elif kind == "attachment":
            attachment = as_object(record.get("attachment"))
            queued = attachment.get("type") == "queued_command" and _by_person(attachment)
            found = _prompt(text_in(attachment.get("prompt"))) if queued else []
        elif kind == "system" and record.get("subtype") == "compact_boundary":
            found = [Turn(kinds.COMPACTION)]
        elif kind == "pr-link" and as_string(record.get("prUrl")):
            found = [Turn(kinds.PULL_REQUEST, record["prUrl"])]
        else:
            return []
        uuid = as_string(record.get("uuid"))
        for n, turn in enumerate(found):
            turn.id = f"{uuid}.{n}" if n and uuid else uuid
            turn.time, turn.cwd = as_string(record.get("timestamp")), as_string(record.get("cwd"))
            turn.branch, turn.sidechain = as_string(record.get("gitBranch")), record.get("isSidechain") is True
        return found

    def _from_agent(self, record: dict[str, Any]) -> list[Turn]:
        message = as_object(record.get("message"))
        if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return []
        found = []
        for block in blocks_in(message.get("content")):
            if block.get("type") == "text" and (text := as_string(block.get("text")).strip()):
                found.append(Turn(kinds.REPLY, text))
            elif block.get("type") == "tool_use":
                tool, given = as_string(block.get("name")), as_object(block.get("input"))
                if tool in _ARGUMENT:
                    argument = as_string(given.get(_ARGUMENT[tool]))[:_LONGEST_ARGUMENT]
                    self._pending[as_string(block.get("id"))] = [tool, argument]
                    if len(self._pending) > _MOST_PENDING:
                        del self._pending[next(iter(self._pending))]
                elif tool in ("TodoWrite", "TaskUpdate"):
                    found.append(_task_change(tool, given))
        return found

    def _from_user(self, record: dict[str, Any]) -> list[Turn]:
        if record.get("isMeta") or record.get("isCompactSummary"):
            return []
        content = as_object(record.get("message")).get("content")
        results = [block for block in blocks_in(content) if block.get("type") == "tool_result"]
        found = [turn for block in results if (turn := self._from_result(block))]
        return found + _prompt(text_in(content)) if _by_person(record) else found

    def _from_result(self, block: dict[str, Any]) -> Turn | None:
        tool, argument = self._pending.pop(as_string(block.get("tool_use_id")), ("", ""))
        failed = bool(block.get("is_error"))
        if not (tool or failed):
            return None
        output = "" if tool == "Read" and not failed else text_in(block.get("content"))
        if failed and output.startswith(REFUSALS):
            reason = between(output, "the user said:", "\n\nNote:")
            return Turn(kinds.REFUSAL, reason) if reason and not reason.startswith("The user wants") else None
        if tool in SHELLS:
            ran = argument and not output.startswith("<tool_use_error>") and not is_own_command(argument)
            return Turn(kinds.COMMAND, argument, output, failed) if ran else None
        if failed:
            return None
        if tool == "AskUserQuestion":
            answers = output[output.find('"') : output.rfind('"') + 1].replace('"="', '" → "')
            return Turn(kinds.ANSWER, answers) if "→" in answers else None
        if tool == "TaskCreate":
            task = {"id": between(output, "#", " "), "text": argument, "status": "pending"}
            return Turn(kinds.TASKS, data={"replace": False, "tasks": [task]})
        kind = {"Read": kinds.READ, "Skill": kinds.SKILL, "ExitPlanMode": kinds.PLAN}.get(tool, kinds.EDIT)
        return Turn(kind, argument) if argument and not argument.startswith("hippo:") else None


def _by_person(record: dict[str, Any]) -> bool:
    return as_string(as_object(record.get("origin")).get("kind")) in ("", "human")


def _prompt(text: str) -> list[Turn]:
    text = typed(text)
    if text.startswith(PLAN_OPENING):
        plan = text[len(PLAN_OPENING) :].partition("If you need specific details from before exiting plan mode")[0]
        return [Turn(kinds.PLAN, plan.strip())]
    return [Turn(kinds.PROMPT, text)] if text else []


def _task_change(tool: str, given: dict[str, Any]) -> Turn:
    if tool == "TaskUpdate":
        listed = [(str(given.get("taskId")), given.get("subject"), given.get("status"))]
    else:
        todos = blocks_in(given.get("todos"))
        listed = [(f"todo{n}", todo.get("content"), todo.get("status")) for n, todo in enumerate(todos)]
    tasks = [{"id": name, "text": as_string(text), "status": as_string(status)} for name, text, status in listed]
    return Turn(kinds.TASKS, data={"replace": tool == "TodoWrite", "tasks": tasks})
