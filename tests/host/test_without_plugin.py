"""hippo installed as a Python package, outside the checkout, and wired into the real Claude Code by `hippo init`."""

import sys
from pathlib import Path

import pytest

from tests.host.mock_api import say, tool
from tests.host.release import INDEX_ENV
from tests.host.test_plugin import PIN, TASK
from tests.support import ROOT

pytestmark = pytest.mark.slow


def installed(host, release, installer, origin):
    """The `hippo` program that this installer makes of a built wheel or of a git URL."""
    uv, source = [sys.executable, "-m", "uv"], f"git+{release.folder.as_uri()}"
    if origin == "wheel":
        host.run(*uv, "build", "--wheel", "--python", sys.executable, "-o", host.home / "dist", release.folder)
        [source] = (host.home / "dist").glob("*.whl")
    if installer == "pip":
        host.run(sys.executable, "-m", "venv", "--without-pip", host.home / "env")
        host.run(
            sys.executable, "-m", "pip", "--python", host.home / "env/bin/python", "install", "--no-compile", source
        )
        return host.home / "env/bin/hippo"
    if installer == "pipx":
        host.run(sys.executable, "-m", "pipx", "install", source)
    else:
        host.run(*uv, "tool", "install", "--python", Path(sys.executable).resolve(), source)
    return host.home / ".local/bin/hippo"


@pytest.mark.parametrize(("installer", "origin"), [("pip", "wheel"), ("pipx", "git"), ("uv", "git"), ("uv", "wheel")])
def test_init_gives_working_hooks_and_the_demo_runs(host, release, installer, origin):
    del host.env["HIPPO_PYTHON"]
    host.env |= INDEX_ENV
    hippo = installed(host, release, installer, origin)
    host.run(hippo, "init", "--no-schedule")
    host.run(hippo, "remember", PIN, "--pin")
    with host.session() as session:
        session.send(TASK)
        session.send("/compact")
        session.send("continue")
    assert "MOCK SUMMARY" in host.seen() and PIN in host.seen() and TASK in host.seen()
    assert str(ROOT) not in (host.config / "settings.json").read_text()
    assert "[hippo]" in host.run(hippo, "demo")
    assert "Nothing is wrong." in host.run(hippo, "doctor")
    assert not list(host.home.glob(".hippo/runtime/core-*"))


def test_resident_hooks_are_answered_by_the_mcp_server(host):
    hippo = ROOT / "bin/hippo"
    host.run(hippo, "hook", "install", "claude-code", "--resident")
    host.run(hippo, "remember", PIN, "--pin")
    (host.project / "migrate.sh").write_text('[ "$1" = --offline ] || { echo "error: no registry" >&2; exit 3; }\n')
    failing, working = tool("Bash", command="sh migrate.sh"), tool("Bash", command="sh migrate.sh --offline")
    with host.session("--allowedTools", "Bash") as session:
        session.send(f'{TASK}, with "quotes",\na second line and ${{cwd}}', failing, working, say("Applied."))
        assert host.seen().count(PIN) == 1
        session.send("/compact")
        session.send("continue", failing, say("It failed."))
    assert "MOCK SUMMARY" in host.seen() and TASK in host.seen() and host.seen().count(PIN) == 1
    assert "sh migrate.sh --offline" in str(host.api.bodies()[-1]["messages"][-2:])
    assert "mcp__hippo__recall" in [given["name"] for given in host.api.bodies()[-1]["tools"]]
    assert "Not run" not in host.run(hippo, "doctor")
    host.run(hippo, "hook", "uninstall", "claude-code")
    assert "hippo" not in host.claude("mcp", "list")


def test_hooks_that_were_wired_with_no_sh_on_path_run(host, tmp_path):
    (tmp_path / "no programs").mkdir()
    path = host.env["PATH"]
    host.env["PATH"] = str(tmp_path / "no programs")
    host.run(ROOT / "bin/hippo", "hook", "install")
    host.env["PATH"] = path
    host.run(ROOT / "bin/hippo", "remember", "Invoices are dated in UTC.", "--pin")
    assert '"args"' in (host.config / "settings.json").read_text()
    with host.session() as session:
        session.send("Show the invoices", say("There."))
    assert "dated in UTC" in host.seen()
