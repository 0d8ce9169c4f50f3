"""Codex CLI's rollouts.

Current clients write each reply, command and edit as an `item_completed` event. That is the only record of what ran
inside a script, and so the one that is read. A response item is read only where no event stands for it.
"""

from __future__ import annotations

from hippo.agents import turn as kinds
from hippo.agents.codex_items import command_line, folder_of, users_words
from hippo.agents.reader import CallReader, command
from hippo.agents.records import as_object, as_string, blocks_in
from hippo.agents.turn import Turn
from hippo.agents.typed import typed
from hippo.base.lean import dumps, loads
from hippo.shell.output import EXIT_NONZERO, EXIT_ZERO, IN_BACKGROUND, REFUSED, UNREPORTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents.records import Record
    from hippo.agents.turn import ChangedTask

_SHELLS = ("exec_command", "shell", "shell_command", "container.exec")
_PATCHED = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_EXIT = ("Process exited with code ", "Exit code: ")
_REFUSALS = ("Command blocked by", "exec command rejected", "rejected by user")
_MOST_PROMPTS = 500  # how far back a rewind can be followed


def _parsed(text: object) -> Record:
    """Arguments and some results are JSON inside a string."""
    try:
        return as_object(loads(text) if isinstance(text, str) and text.startswith("{") else text)
    except ValueError:
        return {}


def _texts(content: object) -> list[str]:
    return [text for block in blocks_in(content) if (text := as_string(block.get("text")).strip())]


def _patched_files(patch: str) -> list[str]:
    return [line.partition(": ")[2] for line in patch.split("\n") if line.startswith(_PATCHED)]


def _result(result: object) -> tuple[str, str]:
    """The output and the ending, from either of the ways in which Codex words a result."""
    wrapped = _parsed(result)
    if "metadata" in wrapped:
        failed = as_object(wrapped["metadata"]).get("exit_code")
        return as_string(wrapped.get("output")), EXIT_NONZERO if failed else EXIT_ZERO
    header, found, output = "\n".join(_texts(result)).partition("\nOutput:")
    if header.startswith(_REFUSALS):
        return "", REFUSED
    output = output.lstrip("\n") if found else header
    for line in header.split("\n"):
        if line.startswith(_EXIT):
            return output, EXIT_ZERO if line.split()[-1] == "0" else EXIT_NONZERO
    return output, IN_BACKGROUND if "Process running with session ID" in header else UNREPORTED


def _plan(given: Record) -> Turn:
    tasks: list[ChangedTask] = [
        {"id": f"todo{n}", "text": as_string(step.get("step")), "status": as_string(step.get("status"))}
        for n, step in enumerate(blocks_in(given.get("plan")))
    ]
    return Turn(kinds.TASKS, data={"replace": True, "tasks": tasks})


def _answers(questions: Record, output: object) -> list[Turn]:
    """`questions` has the text of each by its id."""
    pairs = []
    for name, answer in as_object(_parsed(output).get("answers")).items():
        chosen = as_object(answer).get("answers")
        if isinstance(chosen, list) and chosen:
            pairs.append(f'"{questions.get(name, name)}" → "{", ".join(map(as_string, chosen))}"')
    return [Turn(kinds.ANSWER, ", ".join(pairs))] if pairs else []


def _is_command(item: Record) -> bool:
    """A message that only calls a skill is no prompt to hippo, but a rewind counts it."""
    return item.get("role") == "user" and any(text.startswith(("$", "/")) for text in _texts(item.get("content")))


def _number(value: object) -> int:
    return value if isinstance(value, int) else 0


class CodexReader(CallReader):
    """Its notes: `thread`, `subagent`, `guardian`, `scripted`, `own_from`, `has_events` and `prompts`.

    Each of `prompts` is [ordinal, offset].
    """

    def turns(self, record: Record, start: int = 0) -> list[Turn]:
        kind = record.get("type")
        payload = as_object(record.get("payload"))
        ordinal = _number(record.get("ordinal"))
        if 0 < ordinal < self.notes.get("own_from", 0):
            return []  # a subagent's file opens with a copy of its parent's
        if (
            kind == "session_meta"
            and as_object(as_object(payload.get("source")).get("subagent")).get("other") == "guardian"
        ):
            self.notes["guardian"] = True
        if self.notes.get("guardian"):
            return []  # it judges a request for approval, from a copy of the conversation
        found = []
        if kind == "session_meta":
            found = self._from_header(payload, start)
        elif kind == "turn_context":
            self.cwd = as_string(payload.get("cwd")) or self.cwd
        elif kind == "compacted":
            found = [Turn(kinds.COMPACTION)]
        elif kind == "response_item":
            found = self._from_response_item(payload)
        elif kind == "event_msg" and payload.get("type") == "item_completed":
            found = self._from_event(as_object(payload.get("item")))
        elif kind == "event_msg" and payload.get("type") == "thread_rolled_back":
            found = self._rewind(len(self.notes.get("prompts", [])) - _number(payload.get("num_turns")), start)
        is_prompt = bool(found) and found[0].kind == kinds.PROMPT
        if is_prompt or _is_command(payload):
            self.notes["prompts"] = [*self.notes.get("prompts", [])[-_MOST_PROMPTS:], [ordinal, start]]
        if is_prompt:
            found[0].id = as_string(record.get("timestamp"))  # which is what its history reference is made from
        for turn in found:
            turn.sidechain = self.notes.get("subagent", False)
            turn.scripted = self.notes.get("scripted", False)
        return self.stamped(found, as_string(record.get("timestamp")))

    def _from_header(self, header: Record, start: int) -> list[Turn]:
        self.cwd = as_string(header.get("cwd")) or self.cwd
        self.branch = as_string(as_object(header.get("git")).get("branch")) or self.branch
        if "thread" not in self.notes:
            self.notes["thread"] = as_string(header.get("id"))
            self.notes["subagent"] = "subagent" in as_object(header.get("source"))
            self.notes["scripted"] = header.get("source") == "exec"
            self.notes["own_from"] = _number(header.get("subagent_history_start_ordinal"))
            return []
        if header.get("id") != self.notes["thread"] or header.get("history_mode") != "paginated":
            return []
        # The same thread in a new file, after a rewind. With no base, it went back to its very start.
        kept_before = _number(as_object(header.get("history_base")).get("end_ordinal_exclusive"))
        kept = [ordinal for ordinal, _ in self.notes.get("prompts", []) if ordinal < kept_before]
        return self._rewind(len(kept), start)

    def _rewind(self, prompts_kept: int, start: int) -> list[Turn]:
        prompts = self.notes.get("prompts", [])
        prompts_kept = max(0, prompts_kept)
        if prompts_kept >= len(prompts):
            return []
        _, first_undone = prompts[prompts_kept]
        self.notes["prompts"] = prompts[:prompts_kept]
        self.tree.go_back(start, first_undone - 1)
        return [Turn(kinds.REWIND, data=self.tree.undone())]

    def _from_event(self, item: Record) -> list[Turn]:
        kind = item.get("type")
        if kind in ("UserMessage", "AgentMessage"):
            self.notes["has_events"] = True
        if kind == "AgentMessage":
            return [Turn(kinds.REPLY, text) for text in _texts(item.get("content"))]
        if kind == "CommandExecution":
            self.take(item.get("id"))
            return self._command(item)
        if kind == "FileChange":
            self.take(item.get("id"))
            changes = as_object(item.get("changes")) if item.get("status") == "completed" else {}
            moved = [as_string(as_object(change).get("move_path")) for change in changes.values()]
            return [Turn(kinds.EDIT, path) for path in [*changes, *moved] if path]
        return []

    def _command(self, item: Record) -> list[Turn]:
        if item.get("source") == "user_shell":
            return []
        line = command_line(item)
        if item.get("status") == "declined":
            return command(line, "", True, REFUSED)
        code = item.get("exit_code")
        ending = UNREPORTED
        if isinstance(code, int):
            ending = EXIT_NONZERO if code else EXIT_ZERO
        found = command(line, as_string(item.get("aggregated_output")), ending == EXIT_NONZERO, ending)
        for turn in found:
            turn.cwd = folder_of(item)
        return found

    def _from_response_item(self, item: Record) -> list[Turn]:
        kind = item.get("type")
        if kind == "message" and item.get("role") == "user":
            said = [typed(users_words(text)) for text in _texts(item.get("content"))]
            return [Turn(kinds.PROMPT, "\n".join(filter(None, said)))] if any(said) else []
        if kind == "message" and item.get("role") == "assistant" and not self.notes.get("has_events"):
            return [Turn(kinds.REPLY, text) for text in _texts(item.get("content"))]
        if kind in ("function_call_output", "custom_tool_call_output"):
            return self._from_output(item)
        tool = item.get("name")
        call = item.get("call_id")
        given = _parsed(item.get("arguments") or item.get("action"))
        if tool == "update_plan":
            return [_plan(given)]
        if tool == "request_user_input":
            asked = {as_string(each.get("id")): each.get("question") for each in blocks_in(given.get("questions"))}
            self.hold(call, "questions", dumps(asked))
        elif tool == "apply_patch":
            self.hold(call, "patch", "\n".join(_patched_files(as_string(item.get("input") or given.get("input")))))
        elif kind == "local_shell_call" or tool in _SHELLS:
            self.hold(call, "shell", command_line(given))
        return []

    def _from_output(self, item: Record) -> list[Turn]:
        held, argument = self.take(item.get("call_id"))
        if held == "questions":
            return _answers(_parsed(argument), item.get("output"))
        if not held:
            return []
        output, ending = _result(item.get("output"))
        failed = ending in (EXIT_NONZERO, REFUSED)
        if held == "shell":
            return command(argument, output, failed, ending)
        applied = not failed and not output.startswith("apply_patch")  # how a refused patch is reported
        return [Turn(kinds.EDIT, path) for path in argument.splitlines()] if applied else []
