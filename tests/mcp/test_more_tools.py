"""Associations, facts, scopes and accounts through the gateway."""

import subprocess
import sys

import pytest

from hippo.base import HippoError
from hippo.tools.announced import announcements
from hippo.tools.more_tools import TOOLS
from hippo.tools.running import run
from tests.support import ROOT, Box


def call(ws, tool, **arguments):
    return run(ws, "more", {"tool": tool, "arguments": arguments})


def test_every_tool_is_listed_by_the_gateway_and_none_is_announced(ws):
    assert all(f"{tool.name}(" in run(ws, "more", {}) for tool in TOOLS)
    assert {tool.name for tool in TOOLS}.isdisjoint(tool["name"] for tool in announcements())


def test_each_does_its_work(box, ws, home):
    a, b = box.remember("The quokka exporter signs parcels"), box.remember("Lunch is at noon")
    Box(home.parent / "billing", home).remember("Invoices are rounded")
    assert "Bridged" in call(ws, "bridge", verdict="accept", a=a, b=b)
    assert f"via {a}" in call(ws, "muse", query="quokka")
    assert "no bridge" in call(ws, "dream")
    assert a in call(ws, "assist", message="what signs the parcels?")
    call(ws, "fact", subject="dog", predicate="bites", object="man", time="2024-01-01")
    assert "- dog " in call(ws, "ask", role="subject", object="man")
    assert "No fact" in call(ws, "ask", role="subject", object="man", as_of="2023-01-01")
    call(ws, "identity", text="Answer briefly")
    assert "Answer briefly" in call(ws, "identity")
    assert "1 memory" in call(ws, "link", path="../billing")
    assert "linked: billing" in run(ws, "recall", {"query": "invoices"})
    assert "from agent" in call(ws, "log", kind="stored")
    assert "MCP schema" in call(ws, "status")


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("muse", {"query": ""}, "empty"),
        ("assist", {"message": 7}, "type string"),
        ("ask", {"role": "colour"}, "one of subject"),
        ("identity", {"text": ""}, "empty"),
        ("log", {"id": "mnothing"}, "no memory"),
    ],
)
def test_bad_input_is_named(ws, tool, arguments, cause):
    with pytest.raises(HippoError, match=cause):
        call(ws, tool, **arguments)


def test_they_need_no_package(box, monkeypatch):
    box.remember("The quokka exporter signs parcels")
    Box(box.project.parent / "billing", box.home).remember("Invoices are rounded")
    monkeypatch.delenv("HIPPO_PYTHON")
    script = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from hippo.store.workspace import Workspace
from hippo.tools.running import run
from hippo.project import locate
ws = Workspace(locate("."))
calls = dict(muse=dict(query="quokka"), dream={{}}, log={{}}, status={{}}, link=dict(path="../billing"))
for tool, given in calls.items():
    print(run(ws, tool, given))
"""
    done = subprocess.run([sys.executable, "-I", "-S", "-c", script], capture_output=True, text=True)
    assert done.stderr == ""
    assert "MCP schema" in done.stdout
    assert "on disk" not in done.stdout
    assert box.json("link")["links"][0]["memories"] == 1
