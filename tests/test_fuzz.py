"""The parsers that we wrote, on input that is nearly right."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from hippo.agents.claude_reader import ClaudeReader
from hippo.agents.records import records
from hippo.base import HippoError, lean
from hippo.hooks import runner
from hippo.mcp import protocol
from hippo.mcp.calls import Calls
from hippo.memories import Memory, mirror_format
from hippo.memories.prepare import prepare
from hippo.project.checkouts import Checkouts
from hippo.sessions import handover, ledger, working
from hippo.tools import announced, running
from tests.support import assistant, bash, call, compaction, edit, user

PIECES = [
    "git commit -m", "pytest", "cd", "&&", "|", ";", "'", '"', "$(", "<<", "\\", "\n", "--x", "A=1", "error:", "/",
    "unknown flag: --x", "Next I'll", "?", "<private>", "<command-name>", "\ud800", "\0", "[a 1234567] b", "…",
]  # fmt: skip
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=7).map(" ".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)


@st.composite
def bent(draw, value):
    """The value with one part of it replaced by anything."""
    if not (isinstance(value, (dict, list)) and value) or not draw(st.integers(0, 9)):
        return draw(JSON)
    key = draw(st.sampled_from(sorted(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = draw(bent(value[key]))
    return copy


@given(JSON, st.text())
def test_lean_json_agrees_with_the_standard_library(value, junk):
    assert lean.loads(json.dumps(value)) == json.loads(lean.dumps(value)) == value
    assert all(isinstance(record, dict) for record in records(junk.encode()))


RECORDS = st.one_of(
    TEXT.map(lambda text: [user(text), assistant(text), *edit(text), *compaction(text)]),
    st.builds(bash, TEXT, TEXT, st.booleans()),
    TEXT.map(lambda text: call("TodoWrite", {"todos": [{"content": text, "status": "pending"}]})),
    st.builds(
        call, st.sampled_from(["TaskCreate", "TaskUpdate", "Skill", "AskUserQuestion", "ExitPlanMode"]), JSON, TEXT
    ),
)


@settings(max_examples=300)
@given(st.lists(RECORDS | RECORDS.flatmap(bent), max_size=6), st.integers(0, 2000))
def test_any_transcript_gives_a_hand_over_within_its_budget(groups, budget):
    reader, kept = ClaudeReader(), ledger.empty()
    for group in groups:
        for record in group if isinstance(group, list) else [group]:
            for turn in [turn for found in records(json.dumps(record).encode()) for turn in reader.turns(found)]:
                ledger.take(kept, turn, Checkouts("/project"))
    assert len(handover.render(lean.loads(lean.dumps(kept)), working.empty(), [], budget)) <= budget


@given(TEXT, st.lists(TEXT, max_size=2), TEXT)
def test_a_mirror_gives_back_what_was_put_in(text, tags, reason):
    memory = prepare(Memory(f"a {text}", id="m123", tags=tuple(t[:40] for t in tags), status="rejected", reason=reason))
    read = prepare(mirror_format.parse(mirror_format.render(memory), "m123"))
    assert (read.text, read.tags, read.reason) == (memory.text, memory.tags, memory.reason)


@settings(max_examples=200)
@given(
    st.sampled_from(["tags", "data", "created", "importance", "revision", "status", "digest", "x"]),
    TEXT | JSON.map(json.dumps),
)
def test_a_mangled_mirror_is_read_or_refused_with_a_reason(name, value):
    try:
        text = prepare(mirror_format.parse(f"---\n{name}: {value}\n---\nsome words", "m123")).text
    except (ValueError, HippoError) as error:
        text = str(error)
    assert text


def test_any_hook_payload_is_handled(box, ws):
    ws.session = "s1"
    fields = ("prompt", "source", "trigger", "compact_summary", "error", "agent_id", "command_args", "transcript_path")

    @settings(max_examples=150)
    @given(st.sampled_from(sorted(runner.HANDLERS)), st.fixed_dictionaries(dict.fromkeys(fields, TEXT | JSON)), TEXT)
    def fire(event, payload, command):
        payload |= {"tool_name": "Bash", "tool_input": {"command": command}, "command_name": "hippo:recall"}
        runner.respond(ws, event, payload, "plugin", "")[0].encode()
        assert box.errors() == ""

    fire()


def test_any_mcp_call_is_answered_and_none_is_a_bug(box):
    calls, known = Calls(), [*announced.ANNOUNCED, *running.unannounced()]

    def arguments(tool):
        typed = {"string": TEXT, "integer": st.integers(0, 9), "boolean": st.booleans()}
        each = {
            name: st.sampled_from(schema["enum"]) if "enum" in schema else typed.get(schema["type"], JSON)
            for name, schema in tool.schema["properties"].items()
        }
        needed = {name: each.pop(name) for name in tool.schema.get("required", ())}
        return st.fixed_dictionaries(
            {"name": st.just(tool.name), "arguments": st.fixed_dictionaries(needed, optional=each)}
        )

    @settings(max_examples=400)
    @given(st.sampled_from(known).flatmap(arguments) | JSON)
    def ask(params):
        reply = protocol.reply_to(calls, {"id": 1, "method": "tools/call", "params": params})
        assert reply["id"] == 1 and box.errors() == ""

    ask()
    calls.close()
