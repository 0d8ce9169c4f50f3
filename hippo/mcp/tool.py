"""A tool: its schema, and the checking of its arguments against that same schema."""

from __future__ import annotations

from hippo.errors import HippoError
from hippo.words.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,), "object": (dict,),
    "array": (list,),
}  # fmt: skip


def argument(kind: str, description: str = "", **more: Any) -> dict[str, Any]:
    """One property of a JSON schema. `more` may be enum, minimum, maximum, items or properties."""
    return {"type": kind, **({"description": description} if description else {}), **more}


class Tool:
    """`run` takes the workspace and the given arguments by name, and returns the text for the model."""

    def __init__(
        self,
        name: str,
        description: str,
        run: Callable[..., str],
        required: tuple[str, ...] = (),
        writes: bool = False,
        **properties: dict[str, Any],
    ) -> None:
        self.name, self.description, self.run, self.writes = name, description, run, writes
        self.schema = {"type": "object", "properties": properties, **({"required": list(required)} if required else {})}

    def announcement(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "inputSchema": self.schema}

    def signature(self) -> str:
        schema: dict[str, Any] = self.schema
        shown = [
            f"{name}{'' if name in schema.get('required', ()) else '?'}: {'|'.join(given.get('enum', [given['type']]))}"
            for name, given in schema["properties"].items()
        ]
        return f"{self.name}({', '.join(shown)})"

    def checked(self, arguments: Any) -> dict[str, Any]:
        try:
            given: dict[str, Any] = _checked("The arguments", {} if arguments is None else arguments, self.schema)
        except ValueError as error:
            raise HippoError(f"{error}.", f"Call it as {self.signature()}.") from None
        return given


def _checked(name: str, value: Any, schema: dict[str, Any]) -> Any:
    kind = schema["type"]
    if type(value) not in _TYPES[kind]:
        raise ValueError(f"{name} must be of type {kind}")
    if value not in schema.get("enum", [value]):
        raise ValueError(f"{name} must be one of {', '.join(schema['enum'])}")
    if kind in ("integer", "number") and not schema.get("minimum", -1e9) <= value <= schema.get("maximum", 1e9):
        raise ValueError(f"{name} must be from {schema.get('minimum', -1e9):g} to {schema.get('maximum', 1e9):g}")
    if kind == "string":
        return value.encode("utf-8", "replace").decode()  # JSON can carry half a surrogate pair
    if "items" in schema:
        return [_checked(f"Each of {name}", item, schema["items"]) for item in value]
    if "properties" not in schema:
        return value
    given = {key: item for key, item in value.items() if item is not None}
    for key in given.keys() - schema["properties"].keys():
        raise ValueError(f"There is no argument {clip(ascii(key), 40)}")
    for key in set(schema.get("required", ())) - given.keys():
        raise ValueError(f"{key} is missing")
    return {key: _checked(key, item, schema["properties"][key]) for key, item in given.items()}
