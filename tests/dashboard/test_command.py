"""`hippo dashboard` itself: the link, the port, the browser and the missing extra."""

import io
import json
import re
import signal
import socket
import sys
import time
import urllib.request

import click
import pytest

from hippo.base import HippoError
from hippo.cli import dashboard
from hippo.project import packages


def visit(link):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    with opener.open(link, timeout=30) as answer:
        return answer.read().decode()


def test_it_prints_its_link_serves_and_stops_quietly(box, serve):
    process, link = serve("--no-open")
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/sign-in\?token=[\w-]{32}", link)
    assert "There are no rules" in visit(link)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=30)
    assert (process.returncode, out, len(err.splitlines())) == (0, "", 1)
    assert not box.store.exists()


def test_json_and_the_browser(serve, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}.new" && mv "{opened}.new" "{opened}"\n')
    browser.chmod(0o755)
    printed = json.loads(serve("--json", BROWSER=str(browser))[1])["url"]
    deadline = time.monotonic() + 30
    while not opened.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    given = opened.read_text().strip()
    assert given != printed and "Memories" in visit(given) and "Memories" in visit(printed)


def test_a_port_in_use_is_explained(serve):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        process, link = serve("--no-open", "--port", str(taken.getsockname()[1]))
        assert (link, process.wait(30)) == ("", 1)
    assert "it is in use. Give another with --port" in process.stderr.read()


@pytest.fixture
def installs(monkeypatch):
    """The extra is missing. Each request to install it is noted, and fails."""
    asked = []

    def require(group=packages.CORE, progress=None):
        if group != packages.CORE:
            asked.append(group)
            raise HippoError("No network.")

    monkeypatch.setattr(packages, "available", lambda group=packages.CORE: group == packages.CORE)
    monkeypatch.setattr(packages, "require", require)
    return asked


def test_without_a_terminal_it_installs_only_when_told(box, installs):
    done = box.run("dashboard", check=False)
    assert (done.returncode, done.stdout, installs) == (1, "", []) and "--install" in done.stderr
    assert "No network" in box.run("dashboard", "--install", check=False).stderr and installs == ["dashboard"]


@pytest.mark.parametrize("agrees", [True, False])
def test_on_a_terminal_it_asks(installs, monkeypatch, agrees):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdin", Terminal())
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(click, "confirm", lambda *_, **__: agrees)
    with pytest.raises(HippoError):
        dashboard._provide(install=False)
    assert installs == ["dashboard"] * agrees
