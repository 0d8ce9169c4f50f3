"""Finding a tool by its name, directly or through a gateway, and running it."""

from __future__ import annotations

import os

from hippo.base import HippoError, limits
from hippo.text import clip
from hippo.tools.announced import ANNOUNCED, MORE, READ
from hippo.tools.tool import READS, Declaration, Tool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.store.workspace import Workspace
    from hippo.tools.tool import JsonObject

_LONGEST_RESULT = 5 * limits.HOST_OUTPUT_CHARACTERS


def unannounced() -> list[Tool]:
    from hippo.tools.more_tools import TOOLS

    return TOOLS


def find(name: str) -> Declaration | None:
    """Any tool can be called by its name, announced or not."""
    for tool in ANNOUNCED:
        if tool.name == name:
            return tool
    return next((tool for tool in unannounced() if tool.name == name), None)


def no_such_tool(name: str) -> HippoError:
    return HippoError(f"There is no tool {clip(ascii(name), 60)}.", f"`{READ.name}` and `{MORE.name}` list them.")


def _catalogue(gateway: Declaration) -> str:
    tools = unannounced()
    if gateway is MORE:
        return "\n".join(f"{tool.signature()}: {tool.description}" for tool in tools)
    lines = [f"{form.signature()}: {form.description}" for tool in tools if (form := tool.reading_form)]
    writers = ", ".join(tool.name for tool in tools if tool.effect != READS)
    return "\n".join([*lines, f"To write, use `{MORE.name}`: {writers}."])


def resolve(name: str, arguments: object) -> tuple[Tool, JsonObject]:
    """The tool that a call is for, looking through a gateway, and its checked arguments."""
    called = find(name)
    if not called:
        raise no_such_tool(name)
    given = called.checked(arguments)
    if isinstance(called, Tool):
        return called, given
    if not given.get("tool"):
        return Tool(called.name, called.description, READS, lambda _: _catalogue(called)), {}
    tool = find(given["tool"])
    if not tool:
        raise no_such_tool(given["tool"])
    if not isinstance(tool, Tool):
        raise HippoError("A gateway does not run a gateway.", "Name another tool, or none to list them.")
    given = tool.checked(given.get("arguments"))
    if called is MORE:
        return tool, given
    if not tool.reading_form or not given.keys() <= tool.reading_form.schema["properties"].keys():
        raise HippoError(f"This call of {tool.name} writes.", f"Make it through `{MORE.name}`.")
    return tool.reading_form, given


def perform(ws: Workspace, tool: Tool, given: JsonObject) -> str:
    if tool.makes_store and given.get("scope") != "global":
        if not (os.path.isdir(ws.project.folder) or os.access(ws.project.root, os.W_OK)):
            raise HippoError(
                f"Nothing was saved: no store can be made in {ws.project.root}.",
                "Name the project's folder with the tool `project`, or start the server as `hippo mcp --project DIR`.",
            )
        ws.make_store()
    text = tool.run(ws, **given)
    if len(text) > _LONGEST_RESULT:
        return text[:_LONGEST_RESULT].rpartition("\n")[0] + "\n(The rest did not fit.)"
    return text


def run(ws: Workspace, name: str, arguments: object) -> str:
    return perform(ws, *resolve(name, arguments))
