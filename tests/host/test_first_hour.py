"""In the real Claude Code: a new user's first hour, and an old user's update."""

import json
import re
import subprocess
import time
import urllib.request

import pytest

from hippo import __version__
from tests.host.mock_api import say, tool
from tests.support import ROOT

pytestmark = pytest.mark.slow

MCP = "mcp__plugin_hippo_memory__"
RELEASES = {"0.1.0": "e9df923", "0.2.0": "99ba2e5"}
RULE = "Install packages with uv, never pip"
COMMIT = "git add -A && git -c user.name=dev -c user.email=dev@example.com commit -m 'Compress invoice files'"


def install(host, release):
    host.claude("plugin", "marketplace", "add", release.serve())
    host.claude("plugin", "install", "hippo@hippo")


def hippo(host, *args):
    return host.run(max(host.config.glob("plugins/cache/hippo/hippo/*/bin/hippo")), *args)


def test_from_installing_to_asking_why(host, release):
    write = tool("Write", file_path=str(host.project / "settings.py"), content="COMPRESSION = 'zstd'\n")
    reason = say("In settings.py I chose zstd over snappy because the files are 40% smaller.")
    with host.session("--allowedTools", "Bash,Write") as session:
        session.send("Make the invoice files smaller", write, tool("Bash", command=COMMIT), reason)
        session.send("why are you using pip? we moved to uv for everything", say("Sorry."))
    install(host, release)
    with host.session() as session:
        session.send("hello")
        hippo(host, "sleep")  # what the worker does meanwhile
        session.send("what is in this folder?")
        assert "/hippo:reflect" in json.dumps(session.hook_responses()) and "searchable" not in host.seen()
        result = session.send("/hippo:reflect", tool(f"{MCP}read", tool="reflect"), say("Nothing saved."))
        assert "we moved to uv" not in host.seen() and not result["permission_denials"]  # those were a script's words
        ref = json.loads(hippo(host, "recall", "--history", "using pip", "--json"))["history"][0]["ref"]
    with host.session("--allowedTools", f"Write,{MCP}remember") as session:
        session.send("Keep it", tool(f"{MCP}remember", text=RULE, rule=True, cite=[ref]), say("Saved."))
        session.send("/clear")
        write = tool("Write", file_path=str(host.project / "export.py"), content="FORMAT = 'parquet'\n")
        session.send("Move the order exporter to Parquet", write, say("The March backfill is still to do."))
        session.send("/clear")
        session.send("continue")
        assert RULE in host.seen() and "March backfill" in host.seen()
        assert not session.send("/hippo:why settings.py:1")["permission_denials"]
        assert "40% smaller" in host.seen()


def test_the_rules_page_has_the_call_that_the_client_really_refused(host, plugin):
    pytest.importorskip("flask", reason="the dashboard extra is not installed")
    plugin("remember", "Never print the quokka", "--on-command", "echo quokka")
    with host.session() as session:
        session.send("Print it", tool("Bash", command="echo quokka now"), say("That was refused."))
    plugin("sleep")
    command = [max(host.config.glob("plugins/cache/hippo/hippo/*/bin/hippo")), "dashboard", "--no-open"]
    with subprocess.Popen(command, cwd=host.project, env=host.env, stdout=subprocess.PIPE, text=True) as server:
        try:
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
            page = browser.open(server.stdout.readline().strip()).read().decode()
        finally:
            server.terminate()
    assert '#asked">$ echo quokka now</a>' in page


def test_the_dashboard_command_shows_what_was_really_injected(host, plugin):
    pytest.importorskip("flask", reason="the dashboard extra is not installed")
    name = json.loads(plugin("remember", RULE, "--rule", "--json"))["id"]
    with host.session() as session:
        session.send("Move the order exporter to Parquet")
        session.send("/compact")
        start = tool("Bash", command="hippo dashboard --no-open", run_in_background=True)
        assert not session.send("/hippo:dashboard", start, say("Started."))["permission_denials"]
        output = host.project / re.search(r"written to: (.*?\.output)", host.seen())[1]
        deadline = time.monotonic() + 60
        while not (link := re.search(r"http://127\.0\.0\.1:\d+\S+", output.read_text())):
            assert time.monotonic() < deadline, output.read_text()
            time.sleep(0.1)
        browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
        with browser.open(link[0]) as first_page:
            root = first_page.url.rpartition("/")[0]
        context, memory = (browser.open(root + path).read().decode() for path in ("/context", f"/memory?id={name}"))
        session.send("Stop it", tool("TaskStop", task_id=output.stem), say("Stopped."))
    assert "order exporter to Parquet" in context and f"session {session.id[:8]}" in context
    assert "<dt>injected</dt><dd>2 times</dd>" in memory


@pytest.mark.parametrize("commit", RELEASES.values(), ids=RELEASES)
def test_updating_from_an_earlier_release_loses_nothing_and_its_server_says_to_restart(host, release, commit):
    if subprocess.run(["git", "cat-file", "-e", commit], cwd=ROOT, capture_output=True).returncode:
        pytest.skip("this checkout lacks the history that has that release")
    release.publish_commit(commit)
    install(host, release)
    hippo(host, "remember", "Never deploy on a Friday", "--pin")
    with host.session("--allowedTools", f"{MCP}remember,{MCP}recall") as session:
        save = tool(f"{MCP}remember", text="The preview server listens on port 4173")
        session.send("Move the order exporter to Parquet", save, say("I chose zstd because the files are smaller."))
        hippo(host, "sleep")
        [hit] = json.loads(hippo(host, "recall", "--history", "zstd", "--json"))["history"]
        before = {memory["id"]: memory["text"] for memory in json.loads(hippo(host, "list", "--json"))["memories"]}
        release.undo()
        host.claude("plugin", "marketplace", "update", "hippo")
        host.claude("plugin", "update", "hippo@hippo")
        assert hippo(host, "--version") == f"hippo {__version__}\n"
        hippo(host, "sleep")
        session.send("Which port was it?", tool(f"{MCP}recall", query="preview port"), say("I must restart."))
        assert re.search("restart th(is|e) session", host.seen())
    (host.home / ".hippo/runtime/errors.log").unlink()  # the old hooks have logged the same refusal
    with host.session("--resume", session.id) as session:
        session.send("/compact")
        session.send("go on")
    assert "Never deploy on a Friday" in host.seen() and "order exporter to Parquet" in host.seen()
    assert {memory["id"]: memory["text"] for memory in json.loads(hippo(host, "list", "--json"))["memories"]} == before
    assert len(before) == 2 and "zstd" in hippo(host, "show", hit["ref"])
    hippo(host, "verify")
