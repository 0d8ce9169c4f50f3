import json

import pytest

from hippo.agents.formats import AnyReader
from tests.archive.support import recalled
from tests.support import assistant, bash, edit, user

TIME = "2026-03-02T10:00:00.000Z"
EXPECTED = [
    ("prompt", "mend the café page", "", False),
    ("command", "make test", "error: no beak", True),
    ("edit", "/work tree/page.py", "", False),
    ("reply", "It is mended.", "", False),
]


def claude():
    failing = bash("make test", "error: no beak", failed=True)
    failing[1]["message"]["content"][0]["content"] = "error: no beak"
    return [
        user("mend the café page"),
        *failing,
        *bash("hippo list", "ours"),
        *edit("/work tree/page.py"),
        assistant("It is mended."),
    ]


def pi():
    def message(role, content, **fields):
        return {"type": "message", "timestamp": TIME, "message": {"role": role, "content": content, **fields}}

    def tool(name, given, output, failed=False):
        yield message("assistant", [{"type": "toolCall", "id": "c", "name": name, "arguments": given}])
        yield message("toolResult", [{"type": "text", "text": output}], toolCallId="c", isError=failed)

    return [
        {"type": "session", "id": "x", "cwd": "/work tree"},
        message("user", "mend the café page"),
        *tool("bash", {"command": "make test"}, "error: no beak", True),
        *tool("bash", {"command": "hippo list"}, "ours"),
        *tool("edit", {"path": "/work tree/other.py"}, "no such text", True),
        *tool("edit", {"path": "/work tree/page.py"}, "done"),
        message("assistant", [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "It is mended."}]),
    ]


def codex(older=False):
    def item(kind, **fields):
        return {"type": "response_item", "timestamp": TIME, "payload": {"type": kind, "call_id": "c", **fields}}

    def said(role, *texts):
        return item("message", role=role, content=[{"type": "input_text", "text": text} for text in texts])

    given = {"command": ["bash", "-lc", "make test"]} if older else {"cmd": "make test"}
    wrapped = json.dumps({"output": "error: no beak", "metadata": {"exit_code": 2}})
    return [
        {"type": "session_meta", "payload": {"id": "x", "cwd": "/work tree"}},
        said("developer", "rules"),
        said("user", "# AGENTS.md instructions for x", "<environment_context>zsh</environment_context>"),
        said("user", "mend the café page"),
        {"type": "event_msg", "payload": {"type": "user_message", "message": "mend the café page"}},
        item("function_call", name="shell" if older else "exec_command", arguments=json.dumps(given)),
        item(
            "function_call_output", output=wrapped if older else "Process exited with code 2\nOutput:\nerror: no beak"
        ),
        item("custom_tool_call", name="apply_patch", input="*** Begin Patch\n*** Update File: /work tree/page.py\n@@"),
        item("custom_tool_call_output", output="Success."),
        said("assistant", "It is mended."),
    ]


FORMATS = {"claude": claude, "pi": pi, "codex": codex, "older codex": lambda: codex(older=True)}


@pytest.mark.parametrize("name", FORMATS)
def test_every_reader_yields_the_same_turns_however_often_it_is_stopped(name):
    state, turns = None, []
    for record in FORMATS[name]():
        reader = AnyReader(json.loads(json.dumps(state)))
        turns += reader.turns(json.dumps(record).encode())
        state = reader.state()
    assert [(turn.kind, turn.text, turn.output, turn.failed) for turn in turns] == EXPECTED
    assert {turn.time for turn in turns} == {TIME}


def _spoilt(value):
    """The value with one of its parts, in turn, replaced by something of another type."""
    yield from (None, 7, [[]], {"type": []})
    for key, part in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        for other in _spoilt(part):
            yield value | {key: other} if isinstance(value, dict) else [*value[:key], other, *value[key + 1 :]]


@pytest.mark.parametrize("name", FORMATS)
def test_records_of_any_shape_are_survived(name):
    records, reader = FORMATS[name](), AnyReader()
    reader.turns(json.dumps(records[0]).encode())
    for record in records:
        for spoilt in _spoilt(record):
            assert all(isinstance(turn.text, str) for turn in reader.turns(json.dumps(spoilt).encode()))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: f"An export\n{text.rstrip()}".encode(),
        lambda text: text.replace("\n", "", 1).encode(),
        lambda text: text.replace('"main"', '"\\ud83d"').encode(),
    ],
    ids=["BOM and CRLF", "UTF-16", "Windows-1252", "title", "doubled line", "lone surrogate"],
)
def test_a_transcript_saved_another_way_is_read_the_same(box, tmp_path, save):
    path = tmp_path / "saved.jsonl"
    path.write_bytes(save("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in claude())))
    assert box.json("capture", path)["turns"] == 4
    assert recalled(box, "café") == ["mend the café page"]
