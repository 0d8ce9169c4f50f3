"""Associations, facts, scopes and accounts through the gateway."""

import re
import subprocess
import sys

import pytest

from tests.support import ROOT, Box


def call(box, tool, **arguments):
    return box.tool("more", tool=tool, arguments=arguments)


def test_every_tool_is_listed_by_the_gateway_and_none_is_announced(box):
    manual = (ROOT / "docs/mcp.md").read_text().partition("| Read |")[2].partition("\n\n")[0]
    listed = set(re.findall(r"^(\w+)\(", box.tool("more"), re.MULTILINE))
    assert listed == set(re.findall(r"`(\w+)`", manual)) - {"more"} != set()
    assert listed.isdisjoint(tool["name"] for tool in box.mcp("tools/list")["tools"])


def test_each_does_its_work(box, home):
    a, b = box.remember("The quokka exporter signs parcels"), box.remember("Lunch is at noon")
    Box(home.parent / "billing", home).remember("Invoices are rounded")
    assert "Bridged" in call(box, "bridge", verdict="accept", a=a, b=b)
    assert f"via {a}" in call(box, "muse", query="quokka")
    assert "no bridge" in call(box, "dream")
    assert a in call(box, "assist", message="what signs the parcels?")
    call(box, "fact", subject="dog", predicate="bites", object="man", time="2024-01-01")
    assert "- dog " in call(box, "ask", role="subject", object="man")
    assert "No fact" in call(box, "ask", role="subject", object="man", as_of="2023-01-01")
    call(box, "identity", text="Answer briefly")
    assert "Answer briefly" in call(box, "identity")
    assert "1 memory" in call(box, "link", path="../billing")
    assert "linked: billing" in box.tool("recall", query="invoices")
    assert "from agent" in call(box, "log", kind="stored")
    assert "MCP schema" in call(box, "status")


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
def test_bad_input_is_named(box, tool, arguments, cause):
    assert cause in box.tool("more", fails=True, tool=tool, arguments=arguments)


def test_they_need_no_package(box, monkeypatch):
    box.remember("The quokka exporter signs parcels")
    Box(box.project.parent / "billing", box.home).remember("Invoices are rounded")
    monkeypatch.delenv("HIPPO_PYTHON")
    script = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from hippo.mcp.calls import Calls
server = Calls()
calls = dict(muse=dict(query="quokka"), dream={{}}, log={{}}, status={{}}, link=dict(path="../billing"))
for tool, given in calls.items():
    text, failed = server.call(tool, given)
    assert not failed, text
    print(text)
"""
    done = subprocess.run([sys.executable, "-I", "-S", "-c", script], capture_output=True, text=True)
    assert done.stderr == ""
    assert "MCP schema" in done.stdout
    assert "on disk" not in done.stdout
    assert box.json("link")["links"][0]["memories"] == 1
