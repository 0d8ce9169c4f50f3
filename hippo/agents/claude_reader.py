"""Claude Code's transcripts. Records are selected by type, because new types appear with every release."""

from __future__ import annotations

from hippo.agents import turn as kinds
from hippo.agents.reader import CallReader, command
from hippo.agents.records import as_object, as_string, blocks_in, text_in
from hippo.agents.turn import SHELLS, Turn, ending_of_error
from hippo.agents.typed import PLAN_OPENING, between, in_users_place, is_relayed, typed
from hippo.base.lean import digest
from hippo.shell.output import IN_BACKGROUND, REFUSED, STOPPED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents.records import Record
    from hippo.agents.turn import ChangedTask

_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_POLLS = ("TaskOutput", "BashOutput")
# The one argument of each tool that its turn needs once the result arrives.
_ARGUMENT = {
    **dict.fromkeys(SHELLS, "command"),
    **dict.fromkeys((*_EDITORS, "Read"), "file_path"),
    "NotebookEdit": "notebook_path", "Skill": "skill", "TaskCreate": "subject", "ExitPlanMode": "plan",
    "AskUserQuestion": "", "TaskList": "", "TaskOutput": "task_id", "BashOutput": "bash_id",
}  # fmt: skip
_TITLES = {"ai-title": "aiTitle", "custom-title": "customTitle"}
_NOTIFICATIONS = ("<task-notification>", "<bash-notification>")
_MOST_QUEUED = 20


class ClaudeReader(CallReader):
    def turns(self, record: Record, start: int = 0) -> list[Turn]:
        kind = as_string(record.get("type"))
        # `later` has the turns that do not take the record's own id. The others' ids are part of history references.
        found: list[Turn] = []
        later: list[Turn] = []
        if kind == "assistant":
            found = self._from_agent(record)
        elif kind == "user":
            found = self._from_user(record, later)
        elif kind == "attachment":
            found = self._from_attachment(as_object(record.get("attachment")), later)
        elif kind == "queue-operation":
            self._from_queue(record, later)
        elif kind == "system" and record.get("subtype") == "compact_boundary":
            found = [Turn(kinds.COMPACTION)]
        elif kind == "pr-link" and as_string(record.get("prUrl")):
            found = [Turn(kinds.PULL_REQUEST, record["prUrl"])]
        elif kind in _TITLES and as_string(record.get(_TITLES[kind])):
            found = [Turn(kinds.TITLE, record[_TITLES[kind]], data=kind == "custom-title")]
        uuid = as_string(record.get("uuid"))
        for n, turn in enumerate(found):
            turn.id = f"{uuid}.{n}" if n and uuid else uuid
        if self.delivered and kind in ("assistant", "system"):
            later += self._mid_turn_prompts()
        if uuid and self._rewinds(record, uuid, found, start):
            later.append(Turn(kinds.REWIND, data=self.tree.undone()))
        if later:
            for n, turn in enumerate(later):
                turn.id = f"{uuid or digest(as_string(record.get('timestamp')) + turn.text)}+{n}"
            found = later + found
        return self._stamped_by(record, found) if found else found

    def _stamped_by(self, record: Record, found: list[Turn]) -> list[Turn]:
        self.cwd = as_string(record.get("cwd")) or self.cwd
        self.branch = as_string(record.get("gitBranch")) or self.branch
        for turn in found:
            turn.sidechain = record.get("isSidechain") is True
            turn.scripted = _is_scripted(record)
        return self.stamped(found, as_string(record.get("timestamp")))

    def _rewinds(self, record: Record, uuid: str, found: list[Turn], start: int) -> bool:
        if "parentUuid" not in record or record.get("isSidechain") is True:
            return False
        kind = record.get("type")
        parent = as_string(record["parentUuid"]) or None
        last = found[-1].kind if found else ""
        has_result = kind == "user" and bool(_results_in(record))
        if kind == "user" and last in (kinds.PROMPT, kinds.PLAN) and not has_result:
            return self.tree.add_prompt(uuid, parent, start)
        if kind == "assistant" or has_result or last == kinds.COMPACTION or record.get("isCompactSummary"):
            self.tree.add_work(uuid, start, by_agent=kind == "assistant" and not _is_synthetic(record))
        else:
            self.tree.add(uuid, parent, start)
        return False

    def _from_agent(self, record: Record) -> list[Turn]:
        if _is_synthetic(record):
            return []
        found = []
        message = as_object(record.get("message"))
        for block in blocks_in(message.get("content")):
            if block.get("type") == "text" and (text := as_string(block.get("text")).strip()):
                reply = Turn(kinds.REPLY, text)
                reply.final = message.get("stop_reason") == "end_turn"
                found.append(reply)
            elif block.get("type") == "tool_use":
                tool = as_string(block.get("name"))
                given = as_object(block.get("input"))
                if tool in _ARGUMENT:
                    self.hold(block.get("id"), tool, as_string(given.get(_ARGUMENT[tool])))
                elif tool in ("TodoWrite", "TaskUpdate"):
                    found.append(_task_change(tool, given))
        return found

    def _from_user(self, record: Record, later: list[Turn]) -> list[Turn]:
        text = text_in(as_object(record.get("message")).get("content"))
        later += self._from_notification(text)
        if text and record.get("turnOrigin") == "scheduled":
            later.append(Turn(kinds.PROMPT, text))
            return []
        if record.get("isMeta") or record.get("isCompactSummary"):
            return []
        found = []
        for block in _results_in(record):
            found += self._from_result(block, record, later)
        return found + _prompt(text, record) if text else found

    def _from_attachment(self, attachment: Record, later: list[Turn]) -> list[Turn]:
        if attachment.get("type") != "queued_command":
            return []
        text = text_in(attachment.get("prompt"))
        later += self._from_notification(text)
        self.delivered = []  # this client writes each as an attachment
        return _prompt(text, attachment)

    def _from_queue(self, record: Record, later: list[Turn]) -> None:
        """Clients 2.0.76 to 2.1.45 record a mid-turn prompt only as it enters and leaves the queue."""
        operation = record.get("operation")
        text = text_in(record.get("content"))
        if operation == "enqueue":
            later += self._from_notification(text)
            self.queued = [*self.queued[-_MOST_QUEUED:], "" if text.startswith('{"task_id"') else typed(text)[:20_000]]
        elif operation == "popAll":  # taken back to be edited
            self.queued = []
        elif operation in ("dequeue", "remove") and self.queued:
            said = self.queued.pop(0)
            if operation == "remove" and said and not text:  # a client that names it also writes an attachment
                self.delivered.append(said)

    def _mid_turn_prompts(self) -> list[Turn]:
        found = [Turn(kinds.PROMPT, text) for text in self.delivered]
        self.delivered = []
        return found

    def _from_notification(self, text: str) -> list[Turn]:
        """The end of a background command."""
        if not text.startswith(_NOTIFICATIONS):
            return []
        found = []
        for notification in text.split("</task-notification>"):
            name = between(notification, "<task-id>", "<") or between(notification, "<shell-id>", "<")
            code = between(notification, "<summary>", "</summary>").rpartition("exit code ")[2].rstrip(").")
            found += self._finished(name, between(notification, "<status>", "<"), code, "")
        return found

    def _finished(self, name: str, status: str, code: str, output: str) -> list[Turn]:
        if status not in ("completed", "failed", "killed", "stopped"):
            return []
        _, line = self.take(f"background {name}")
        if status in ("killed", "stopped"):
            return command(line, output, False, STOPPED)
        failed = status == "failed" or (code.isdigit() and code != "0")
        return command(line, f"Exit code {code}\n{output}" if failed and code.isdigit() else output, failed)

    def _from_result(self, block: Record, record: Record, later: list[Turn]) -> list[Turn]:
        tool, argument = self.take(block.get("tool_use_id"))
        failed = bool(block.get("is_error"))
        if not (tool or failed):
            return []
        output = "" if tool == "Read" and not failed else text_in(block.get("content"))
        ending = ""
        if failed:
            ending = REFUSED if record.get("toolDenialKind") else ending_of_error(output)
        if ending == REFUSED:
            if tool in SHELLS:
                later += command(argument, "", True, REFUSED)
            reason = between(output, "the user said:", "\n\nNote:")
            return [Turn(kinds.REFUSAL, reason)] if reason and not reason.startswith("The user wants") else []
        if tool in SHELLS:
            if name := _background_id(output, record):
                self.hold(f"background {name}", tool, argument)
                ending = IN_BACKGROUND
            elif as_object(record.get("toolUseResult")).get("interrupted") is True:
                ending = STOPPED
            return command(argument, output, failed, ending)
        if tool in _POLLS:
            status = between(output, "<status>", "<")
            printed = between(output, "<output>", "</output>") or between(output, "<stdout>", "</stdout>")
            later += self._finished(argument, status, between(output, "<exit_code>", "<"), printed)
            return []
        if tool == "TaskList":
            return [] if failed else _task_listing(output)
        return [] if failed else _from_other_tool(tool, argument, output)


def _is_scripted(record: Record) -> bool:
    """People also work through the SDK's other entry points, so what is not marked as a script's is a person's."""
    source = as_object(record.get("attachment")) or record
    if as_object(source.get("origin")).get("kind") == "human":
        return False
    if record.get("turnOrigin") == "scheduled":
        return True
    return record.get("entrypoint") == "sdk-cli" or bool(record.get("teamName"))


def _is_synthetic(record: Record) -> bool:
    return bool(record.get("isApiErrorMessage")) or as_object(record.get("message")).get("model") == "<synthetic>"


def _results_in(record: Record) -> list[Record]:
    content = as_object(record.get("message")).get("content")
    return [block for block in blocks_in(content) if block.get("type") == "tool_result"]


def _background_id(output: str, record: Record) -> str:
    """The name of a command that was started in the background, or moved there by the user or a timeout."""
    if name := as_string(as_object(record.get("toolUseResult")).get("backgroundTaskId")):
        return name
    if not output.startswith("Command "):
        return ""
    before, found, after = output[:300].partition("ID: ")
    words = after.split()
    return words[0].rstrip(".,)") if found and words and "background" in before else ""


def _from_other_tool(tool: str, argument: str, output: str) -> list[Turn]:
    if tool == "AskUserQuestion":
        answers = output[output.find('"') : output.rfind('"') + 1].replace('"="', '" → "')
        return [Turn(kinds.ANSWER, answers)] if "→" in answers else []
    if tool == "TaskCreate":
        task = {"id": between(output, "#", " "), "text": argument, "status": "pending"}
        return [Turn(kinds.TASKS, data={"replace": False, "tasks": [task]})]
    kind = {"Read": kinds.READ, "Skill": kinds.SKILL, "ExitPlanMode": kinds.PLAN}.get(tool, kinds.EDIT)
    return [Turn(kind, argument)] if argument and not argument.startswith("hippo:") else []


def _prompt(text: str, record: Record) -> list[Turn]:
    author = as_string(as_object(record.get("origin")).get("kind"))
    text = in_users_place(text) if author in ("", "human") else ""
    if not text:
        return []
    if is_relayed(text) and (author != "human" or "<" not in text):
        return [Turn(kinds.RELAYED, text)]
    if text.startswith(PLAN_OPENING):
        plan = text[len(PLAN_OPENING) :].partition("If you need specific details from before exiting plan mode")[0]
        return [Turn(kinds.PLAN, plan.strip())]
    return [Turn(kinds.PROMPT, text)]


def _task_change(tool: str, given: Record) -> Turn:
    if tool == "TaskUpdate":
        tasks = [_task(str(given.get("taskId")), given.get("subject"), given.get("status"))]
    else:
        todos = blocks_in(given.get("todos"))
        tasks = [_task(f"todo{n}", todo.get("content"), todo.get("status")) for n, todo in enumerate(todos)]
    return Turn(kinds.TASKS, data={"replace": tool == "TodoWrite", "tasks": tasks})


def _task_listing(output: str) -> list[Turn]:
    """Its lines are as `#3 [pending] Subject`. Teammates change tasks too, and only this shows it."""
    tasks = []
    for line in output.split("\n"):
        name, _, rest = line.partition(" [")
        if name.startswith("#") and "] " in rest:
            tasks.append(_task(name[1:], "", rest.partition("] ")[0]))
    if not (tasks or output.startswith("No tasks")):
        return []
    return [Turn(kinds.TASKS, data={"replace": False, "is_listing": True, "tasks": tasks})]


def _task(name: str, text: object, status: object) -> ChangedTask:
    return {"id": name, "text": as_string(text), "status": as_string(status)}
