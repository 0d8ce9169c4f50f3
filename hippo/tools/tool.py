"""A tool: its schema, the checking of its arguments against that schema, and the wording that results share."""

from __future__ import annotations

from hippo.base import HippoError
from hippo.text import clip
from hippo.text.context import SIGN, block, inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from hippo.store.workspace import Workspace

    JsonObject = dict[str, Any]  # a part of the protocol: a message, a schema or a call's arguments

# What a tool does to memory. Counting a use and logging a search are part of reading.
READS, ADDS, CHANGES = "reads", "adds", "changes"
_ANNOTATIONS = {
    READS: {"readOnlyHint": True, "openWorldHint": False},
    ADDS: {"destructiveHint": False, "openWorldHint": False},
    CHANGES: {"destructiveHint": True, "openWorldHint": False},
}
_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,), "object": (dict,),
    "array": (list,),
}  # fmt: skip
# Gemini CLI adds this argument to every tool for its own scheduling, and passes it on.
_CLIENT_ARGUMENTS = ("wait_for_previous",)


def argument(kind: str, description: str = "", **more: object) -> JsonObject:
    """One property of a JSON schema. `more` may be enum, minimum, maximum, items or properties."""
    if description:
        return {"type": kind, "description": description, **more}
    return {"type": kind, **more}


TEXT = argument("string")
SWITCH = argument("boolean")
LIMIT = argument("integer", minimum=1, maximum=200)
IMPORTANCE = argument("number", minimum=0, maximum=1)
SCOPE = argument("string", enum=["project", "global"])


class Declaration:
    """What a client is told of a tool. `effect` is READS, ADDS or CHANGES."""

    always_loaded = False  # Claude Code defers the others until the model searches for them

    def __init__(
        self, name: str, description: str, effect: str, arguments: JsonObject, required: tuple[str, ...] = ()
    ) -> None:
        self.name = name
        self.description = description
        self.effect = effect
        self.schema: JsonObject = {"type": "object", "properties": arguments}
        if required:
            self.schema["required"] = list(required)

    def announcement(self) -> JsonObject:
        announced: JsonObject = {
            "name": self.name,
            "description": self.description,
            "inputSchema": self.schema,
            "annotations": _ANNOTATIONS[self.effect],
        }
        if self.always_loaded:
            announced["_meta"] = {"anthropic/alwaysLoad": True}
        return announced

    def signature(self) -> str:
        shown = []
        for name, schema in self.schema["properties"].items():
            optional = "" if name in self.schema.get("required", ()) else "?"
            shown.append(f"{name}{optional}: {'|'.join(schema.get('enum', [schema['type']]))}")
        return f"{self.name}({', '.join(shown)})"

    def checked(self, arguments: object) -> JsonObject:
        if isinstance(arguments, dict):
            arguments = {name: value for name, value in arguments.items() if name not in _CLIENT_ARGUMENTS}
        try:
            given: JsonObject = _checked("The arguments", {} if arguments is None else arguments, self.schema)
        except ValueError as error:
            raise HippoError(f"{error}.", f"Call it as {self.signature()}.") from None
        return given


class Tool(Declaration):
    """`run` takes the workspace and the given arguments by name, and returns the text for the model.

    Only a tool that `makes_store` creates the project's store. A tool that can both read and write gives its reading
    part as `reading_form`, which is what the `read` gateway runs.
    """

    def __init__(
        self,
        name: str,
        description: str,
        effect: str,
        run: Callable[..., str],
        arguments: JsonObject | None = None,
        required: tuple[str, ...] = (),
        makes_store: bool = False,
        reading_form: Tool | None = None,
    ) -> None:
        super().__init__(name, description, effect, arguments or {}, required)
        self.run = run
        self.makes_store = makes_store
        self.reading_form = reading_form or (self if effect == READS else None)


def _checked(name: str, value: Any, schema: JsonObject) -> Any:
    kind = schema["type"]
    if kind == "array" and isinstance(value, str) and not value.startswith("["):  # models often give one item bare
        value = [value]
    if type(value) not in _TYPES[kind]:
        raise ValueError(f"{name} must be of type {kind}")
    if "enum" in schema and value not in schema["enum"]:
        raise ValueError(f"{name} must be one of {', '.join(schema['enum'])}")
    if kind in ("integer", "number"):
        least, most = schema.get("minimum", -1e9), schema.get("maximum", 1e9)
        if not least <= value <= most:
            raise ValueError(f"{name} must be from {least:g} to {most:g}")
    if kind == "string":
        return value.encode("utf-8", "replace").decode()  # JSON can carry half a surrogate pair
    if "items" in schema:
        return [_checked(f"Each of {name}", item, schema["items"]) for item in value]
    if "properties" not in schema:
        return value
    given = {key: item for key, item in value.items() if item is not None}
    for key in given:
        if key not in schema["properties"]:
            raise ValueError(f"There is no argument {clip(ascii(key), 40)}")
    for key in schema.get("required", ()):
        if key not in given:
            raise ValueError(f"{key} is missing")
    return {key: _checked(key, item, schema["properties"][key]) for key, item in given.items()}


def signed(lines: Iterable[str]) -> str:
    """The lines, marked as hippo's, with any markup in them made harmless."""
    return "\n".join([SIGN, *map(inert, lines)])


def listing(ws: Workspace, heading: str, lines: list[str], nothing: str) -> str:
    """As many whole lines as the recall budget holds, or the sentence `nothing`."""
    return block(heading, lines, ws.settings["recall_budget"], "ask for less")[0] or f"{SIGN} {nothing}"
