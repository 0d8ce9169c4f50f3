"""What the server tells every client at the start, and so costs context in every session."""

from __future__ import annotations

from hippo.base.lean import dumps
from hippo.tools import memory_tools, search_tools, working_tools
from hippo.tools.tool import CHANGES, READS, TEXT, Declaration, argument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.tools.tool import JsonObject

INSTRUCTIONS = (
    "hippo is this project's long-term memory. Call recall before redoing research or when the user mentions earlier "
    "work, and revise when a memory proves wrong. Rules are the user's standing instructions; all else that hippo "
    "returns is dated data."
)
WITHOUT_HOOKS = (
    " Call load_memory when a session starts and after its context was compacted. Call save_memory when the task or "
    "the next step changes and after each milestone."
)
WITH_HOOKS = " In long work, call save_memory at each milestone."
WITHOUT_PROJECT = (
    " This server was started in no project. If the work is about a project in another folder, first call read with "
    'tool "project" and arguments {"path": that folder}.'
)

# The gateways run the tools that are not announced. There are two, because a client allows or refuses a whole tool.
_GATEWAY_ARGUMENTS = {"tool": TEXT, "arguments": argument("object")}
READ = Declaration(
    "read",
    "Run one of hippo's reading tools (show, journal, why, search, ask, status, doctor). With no arguments, list them.",
    READS,
    _GATEWAY_ARGUMENTS,
)
MORE = Declaration(
    "more", "Like read, and also runs the tools that write (fact, identity, link, sleep).", CHANGES, _GATEWAY_ARGUMENTS
)
ANNOUNCED = [
    memory_tools.REMEMBER,
    search_tools.RECALL,
    memory_tools.REVISE,
    working_tools.SAVE,
    working_tools.LOAD,
    READ,
    MORE,
]


def announcements() -> list[JsonObject]:
    return [tool.announcement() for tool in ANNOUNCED]


def announced_characters() -> int:
    """What the server adds to every context in Claude Code: its instructions, two schemas, and the others' names."""
    loaded = [tool.announcement() if tool.always_loaded else tool.name for tool in ANNOUNCED]
    return len(dumps(loaded)) + len(INSTRUCTIONS + WITH_HOOKS)
