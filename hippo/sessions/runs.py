"""The ledger's account of commands: the latest test run and build, and the failures that are still open."""

from __future__ import annotations

from hippo.shell.output import FAILED, NOT_RUN, PASSED, UNKNOWN, is_misuse
from hippo.shell.parsing import working_steps
from hippo.shell.programs import program_of, reads_only
from hippo.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.sessions.records import Ledger, OpenFailure, Run
    from hippo.shell.outcome import Outcome

_MOST_OPEN = 4
_MOST_PASSES = 30
_SLIP_LASTS = 3  # commands; one that is no check and is not tried again was worked round
_OPEN_FOR = 25  # commands; after so many the work has moved on
_ENDS_A_MERGE = frozenset(("commit", "--continue", "--abort", "--skip", "--hard"))


def note_check(ledger: Ledger, outcome: Outcome, exit_zero: bool) -> None:
    kind = outcome.check
    if not kind or outcome.check_status == NOT_RUN:
        return
    status = outcome.check_status
    line = outcome.line if status == FAILED else ""
    run: Run = {"command": outcome.check_command, "status": status, "line": line, "time": outcome.time}
    checks = ledger["checks"]
    checks[kind] = run
    if status == PASSED:
        passes = ledger["passes"]
        passes.pop(run["command"], None)
        passes[run["command"]] = outcome.time
        if len(passes) > _MOST_PASSES:
            del passes[next(iter(passes))]
    if kind == "test" and exit_zero:
        checks["finished"] = run
    if kind == "test" and status == PASSED and "build" in checks and checks["build"]["status"] == FAILED:
        del checks["build"]  # the tests could not have run if it still failed


def _tools(command: str) -> list[str]:
    """Each program that does some work, with its subcommands."""
    found = []
    for words in working_steps(command):
        if not reads_only(words):
            subcommands = [word for word in words[1:3] if word.replace(":", "").isalpha()]
            found.append(" ".join([program_of(words), *subcommands]))
    return found


def _paths(text: str) -> list[str]:
    """The words that name a file or a folder, without a test's name or a wildcard after them."""
    found = []
    for word in text.split():
        path = word.strip("\"'()[],").partition("::")[0].partition("*")[0].removeprefix("./").rstrip("./")
        if path and not path.startswith("-") and ("/" in word or "." in path):
            found.append(path)
    return found


def _covers(outcome: Outcome, failure: OpenFailure) -> bool:
    """Whether a check ran what had failed: it names no files, or it names one that the failure did."""
    targets = [path for words in outcome.steps for path in _paths(" ".join(words[1:]))]
    return not targets or not failure["mentions"] or any(target in failure["mentions"] for target in targets)


def _settles(outcome: Outcome, tools: list[str], failure: OpenFailure) -> bool:
    """Whether this command shows that an earlier failure no longer stands as it did."""
    same_tools = all(tool in tools for tool in failure["tools"])
    if outcome.status == FAILED and same_tools:
        return True  # it takes the other's place
    if failure["conflict"] and (outcome.commits or outcome.status != FAILED):
        words = {word for step in outcome.steps if program_of(step) == "git" for word in step}
        ends_a_stash_conflict = "stash" in failure["command"] and ("add" in words or "drop" in words)
        if ends_a_stash_conflict or not _ENDS_A_MERGE.isdisjoint(words):
            return True
    if failure["check"] and failure["check"] == outcome.check:
        same_check = failure["tools"][-1] in tools or any(tool in failure["command"] for tool in tools[-1:])
        ran_well = outcome.check_status == PASSED or (same_check and outcome.check_status == UNKNOWN)
        # Another linter that passes says nothing of this one, but any way of running the tests will do.
        return ran_well and (same_check or outcome.check == "test") and _covers(outcome, failure)
    if not (failure["check"] or failure["conflict"]) and outcome.status != FAILED:
        same_program = failure["tools"][-1].partition(" ")[0] in map(program_of, outcome.steps)
        if failure["age"] > _SLIP_LASTS or (same_program and is_misuse(failure["line"])):
            return True
    last_tool_passed = outcome.status == PASSED and failure["tools"][-1] in tools and not failure["check"]
    return same_tools or last_tool_passed


def note_failures(ledger: Ledger, outcome: Outcome, mended: list[str]) -> None:
    """`mended` has the commands for which this one was found to be the fix."""
    if not (ledger["unresolved"] or outcome.status == FAILED):
        return
    tools = _tools(outcome.command)
    mended_tools = [_tools(command) for command in mended]
    still_open = []
    for failure in ledger["unresolved"]:
        failure["age"] += 1
        if not (failure["age"] > _OPEN_FOR or failure["tools"] in mended_tools or _settles(outcome, tools, failure)):
            still_open.append(failure)
    if outcome.status == FAILED and tools and not any("=" in tool for tool in tools):
        still_open.append(_opened(outcome, tools))
    ledger["unresolved"] = still_open[-_MOST_OPEN:]


def _opened(outcome: Outcome, tools: list[str]) -> OpenFailure:
    paths = _paths(f"{outcome.command[:500]} {outcome.line} {outcome.output[-1500:]}")
    return {
        "command": clip(outcome.command, 160),
        "status": FAILED,
        "line": outcome.line,
        "time": outcome.time,
        "tools": [tool[:80] for tool in tools[:8]],
        "check": outcome.check if outcome.check_status == FAILED else "",
        "mentions": " ".join(dict.fromkeys(paths))[:1000],
        "conflict": "git" in outcome.command and "conflict" in outcome.output.lower(),
        "age": 0,
    }
