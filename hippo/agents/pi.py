"""pi and oh-my-pi. They have no hooks, so their sessions come by `hippo capture` or `hippo watch`."""

from __future__ import annotations

from hippo.agents import Host
from hippo.agents.records import as_object, as_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hippo.agents.reader import CallReader, ReaderState
    from hippo.agents.records import Record


class Pi(Host):
    name = "pi"
    title = "pi"

    def wrote(self, record: Record) -> bool:
        if record.get("type") == "session":
            return "cwd" in record
        return record.get("type") == "message" and "role" in as_object(record.get("message"))

    def header(self, record: Record) -> tuple[str, str]:
        if record.get("type") != "session":
            return "", ""
        return as_string(record.get("id")), as_string(record.get("cwd"))

    def reader(self, state: ReaderState | None) -> CallReader:
        from hippo.agents.pi_reader import PiReader

        return PiReader(state)

    def is_new_conversation(self, record: Record) -> bool:
        return record.get("type") == "message"


HOST = Pi()
