"""The two gateways, upkeep without a shell, and clients other than Claude Code."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from hippo.tools import upkeep_tools
from tests.mcp.client import Client
from tests.support import ROOT, Box, user


@contextmanager
def started_in(folder, *options):
    made = Client(*options, cwd=folder)
    with made.process:
        yield made


@pytest.fixture
def nowhere(home):
    folder = home.parent / "an app's folder"
    folder.mkdir()
    return folder


def test_read_refuses_every_call_that_writes(client, box):
    memory = box.remember("Releases are cut on Tuesdays")
    writes = {
        "remember": {"text": "The office is on floor 3"},
        "revise": {"action": "forget", "id": memory},
        "identity": {"text": "Answer briefly"},
        "link": {"path": ".."},
        "doctor": {"fix": True},
        "sleep": {},
    }
    for tool, arguments in writes.items():
        assert "through `more`" in client.call("read", fails=True, tool=tool, arguments=arguments)
    assert "gateway" in client.call("read", fails=True, tool="more", arguments={"tool": "sleep"})
    assert box.texts() == ["Releases are cut on Tuesdays"]


def test_whatever_read_lists_leaves_the_memories_as_they_were(client, box):
    memory = box.remember("Releases are cut on Tuesdays")
    before = {path: path.read_bytes() for path in box.store.rglob("*.md")}
    needed = {"reference": memory, "query": "releases", "message": "when are releases cut?", "subject": "releases"}
    forms = dict(re.findall(r"^(\w+)\((.*?)\): ", client.call("read"), re.MULTILINE))
    assert {"show", "search", "muse", "identity", "doctor"} < forms.keys()
    manual = (ROOT / "docs/mcp.md").read_text().partition("| Read |")[2].partition("| Write |")[0]
    assert forms.keys() == set(re.findall(r"`(\w+)`", manual)) - {"more"}
    for tool, signature in forms.items():
        taken = re.findall(r"(\w+)\??:", signature)
        arguments = {name: value for name, value in needed.items() if name in taken}
        if tool == "why":
            arguments = {"path": "."}
        assert "[hippo]" in client.call("read", tool=tool, arguments=arguments)
    assert before and before == {path: path.read_bytes() for path in box.store.rglob("*.md")}


def test_musing_through_read_wakes_nothing(box):
    memory = box.remember("Releases are cut on Tuesdays")
    box.set_working_days(5000)
    box.run("sleep")
    for gateway, status in (("read", "dormant"), ("more", "live")):
        assert memory in box.tool(gateway, tool="muse", arguments={"query": "releases"})
        assert box.show(memory)["status"] == status


def test_the_argument_that_gemini_adds_is_passed_over(client):
    client.call("remember", text="Releases are cut on Tuesdays", wait_for_previous=True)
    assert "Tuesdays" in client.call("read", tool="list", wait_for_previous=False)


def test_sleep_does_its_work_before_it_answers(client, box):
    box.remember("Releases are cut on Tuesdays")
    client.call("more", tool="sleep", arguments={"dry_run": True})
    assert box.json("backup", "--list")["backups"] == []
    client.call("more", tool="sleep")
    assert len(box.json("backup", "--list")["backups"]) == 1


def test_a_long_sleep_does_not_hold_up_the_answer(box, monkeypatch):
    started = []
    start = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    monkeypatch.setattr(upkeep_tools, "_WAIT_SECONDS", 0)
    assert "in the background" in box.tool("sleep")
    assert started[-1].wait(60) == 0


def test_doctor_answers_when_the_store_is_damaged(client, box):
    box.remember("Releases are cut on Tuesdays")
    (box.store / "hippo.db").write_bytes(b"not a database" * 500)
    assert "doctor --fix" in client.call("read", tool="doctor")
    client.call("more", tool="doctor", arguments={"fix": True})
    assert box.texts() == ["Releases are cut on Tuesdays"]


def test_upkeep_loads_no_package_into_the_server(box):
    box.remember("Releases are cut on Tuesdays")
    script = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from hippo.mcp.calls import Calls
from hippo.project import packages
calls = Calls()
assert not calls.call("sleep", None)[1] and not calls.call("doctor", None)[1]
print(sorted(sys.modules.keys() & packages.GROUPS[packages.CORE].keys()))
"""
    done = subprocess.run([sys.executable, "-I", "-S", "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n", "")


def test_a_server_started_in_no_project_is_told_one(box, nowhere):
    with started_in(nowhere) as server:
        assert "started in no project" in server.request("initialize")["result"]["instructions"]
        assert "absolute" in server.call("read", fails=True, tool="project", arguments={"path": "shop"})
        assert str(box.project) in server.call("read", tool="project", arguments={"path": str(box.project)})
        server.call("remember", text="Releases are cut on Tuesdays")
    assert box.texts() == ["Releases are cut on Tuesdays"] and os.listdir(nowhere) == []


def test_the_project_can_be_named_on_the_command_line(box, nowhere):
    with started_in(nowhere, "--project", str(box.project)) as server:
        assert "no project" not in json.dumps(server.request("initialize"))
        server.call("remember", text="Releases are cut on Tuesdays")
    assert box.texts() == ["Releases are cut on Tuesdays"] and os.listdir(nowhere) == []


def test_a_server_that_has_a_project_keeps_it(client, box, home):
    other = Box(home.parent / "billing", home)
    other.remember("Invoices are rounded")
    assert "stays with" in client.call("project", fails=True, path=str(other.project))
    assert "rounded" not in client.call("recall", query="invoices")


def test_a_folder_that_cannot_hold_a_store_gets_the_remedy_and_still_has_global_memory(home, nowhere, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: path != str(nowhere))
    box = Box(nowhere, home, git=False)
    assert "--project" in box.tool("remember", fails=True, text="Releases are cut on Tuesdays")
    box.tool("remember", text="Answer briefly", scope="global")
    assert os.listdir(nowhere) == []


def test_a_damaged_index_is_left_to_the_worker(client, box):
    box.run("capture", str(box.append("s1", user("Move the exporter to Parquet"))))
    (box.private / "history.db").write_bytes(b"not a database" * 500)
    assert "being indexed" in client.call("recall", query="exporter")
    client.call("more", tool="sleep")
    assert "Parquet" in client.call("recall", query="exporter")
