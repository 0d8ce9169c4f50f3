"""A reading of transcripts that shares no code with hippo, to judge it by."""

import re

SHELLS = ("Bash", "PowerShell")


def blocks(record):
    message = record.get("message")
    content = (
        message.get("content") if isinstance(message, dict) and record.get("type") in ("user", "assistant") else None
    )
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def text_of(parts):
    return parts if isinstance(parts, str) else "\n".join(p.get("text", "") for p in parts or [])


def tool_calls(records):
    """(index of the result's record, tool name, input, failed, output), each call once."""
    pending = {}
    for index, record in enumerate(records):
        for block in blocks(record):
            if block["type"] == "tool_use":
                pending.setdefault(block["id"], block)
            elif block["type"] == "tool_result" and (use := pending.get(block["tool_use_id"])):
                pending[block["tool_use_id"]] = None
                yield index, use["name"], use["input"], bool(block.get("is_error")), text_of(block.get("content"))


NOT_TYPED = re.compile(
    r"<[a-z_-]+[ >]|Caveat: |\[Request interrupted|Operation stopped by hook|Stop hook feedback"
    r"|Implement the following plan|Unknown (skill|slash command)"
)


def prompts(records):
    """What a person typed."""
    for record in records:
        if record.get("type") == "user" and not any(map(record.get, ("isMeta", "isSidechain", "isCompactSummary"))):
            text = re.sub(
                r"(?s)<(system.reminder|system_instruction|ide_\w+)>.*?</\1>", "", text_of(blocks(record))
            ).strip()
            if text and not NOT_TYPED.match(text):
                yield text
