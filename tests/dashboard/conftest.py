"""The site in this process, the real command in another, and a project that has something on every page."""

import asyncio
import os
import re
import subprocess
from contextlib import ExitStack

import pytest

from hippo.project import locate
from tests.support import ROOT, assistant, bash, user

MARKUP = "<script>alert(1)</script> \"><img src=x onerror=alert(2)> '><b id=leak> {{ 7*7 }} `<i>x</i>`"


class Site:
    """A signed-in client of the whole application, gate included, with no socket between."""

    def __init__(self, project):
        import httpx

        from hippo.dashboard import site
        from hippo.dashboard.gate import Gate

        self.loop = asyncio.new_event_loop()
        self.gate = Gate(self.loop.run_until_complete(site.app(locate(str(project)))), 8377)
        self.client = httpx.AsyncClient(transport=httpx.ASGITransport(self.gate), base_url="http://127.0.0.1:8377")
        self.ask(self.gate.link())

    def ask(self, path, method="GET", **options):
        return self.loop.run_until_complete(self.client.request(method, path, **options))

    def html(self, path, status=200):
        answer = self.ask(path)
        assert answer.status_code == status, f"{path}: {answer.text[-600:]}"
        return answer.text.partition("<main")[2]

    def words(self, path, status=200):
        return " ".join(re.sub(r"<[^>]*>", "", self.html(path, status)).split())

    def links(self, path, start="/"):
        found = re.findall(r'<a [^>]*href="(/[^"#]*)', self.ask(path).text)
        return [link.replace("&amp;", "&") for link in dict.fromkeys(found) if link.startswith(start)]

    def crawl(self, *starts):
        """Each page that links lead to, and one of each set of parameters."""
        pages, waiting = {}, list(starts)
        for path in waiting:
            shape = re.sub(r"=[^&]*", "", path), "project=global" in path, "id=" in path and path
            if shape not in pages and path.count("=") <= 2:
                pages[shape] = self.html(path)
                waiting += self.links(path)
        return list(pages.values())


@pytest.fixture
def site(box):
    pytest.importorskip("datasette", reason="the dashboard extra is not installed")
    made = Site(box.project)
    yield made
    made.loop.run_until_complete(made.loop.shutdown_default_executor())
    made.loop.close()


@pytest.fixture
def serve(box):
    """Starts `hippo dashboard` with some options, and gives its process and its first line."""
    pytest.importorskip("datasette", reason="the dashboard extra is not installed")
    with ExitStack() as stack:

        def start(*options, **env):
            command, pipe = ["sh", ROOT / "bin/hippo", "dashboard", *options], subprocess.PIPE
            process = subprocess.Popen(command, env=os.environ | env, stdout=pipe, stderr=pipe, text=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process, process.stdout.readline().strip()

        yield start


@pytest.fixture
def lived_in(box):
    """Markup is in every kind of text that a page shows. Returns the ids of the memories by a name."""
    ids = {
        "twice": box.remember("Payment webhooks can arrive twice, so each webhook handler is idempotent."),
        "signed": box.remember("Payment webhooks carry a signature from the billing gateway.", "--error"),
        "rotated": box.remember("The billing gateway rotates its signature key monthly.", "--tag", "billing"),
        "markup": box.remember(f"Webhooks render {MARKUP}", "--pin", "--tag", "<b>tag</b>"),
        "global": box.remember("Prefer small commits with an imperative subject.", "--global"),
    }
    box.prompt("Why do payment webhooks arrive twice?")
    box.append("s1", user(f"Repair the pelican importer {MARKUP}"))
    box.append("s1", *(assistant(f"Step {n} of the repair.") for n in range(30)))
    box.append("s1", assistant("The quokka was the cause."), assistant("That is all."))
    box.fail("wrap pytest tests", "Exit code 2\nerror: unrecognized subcommand 'pytest'")
    box.append("s1", bash("wrap pytest tests", "error: unrecognized subcommand 'pytest'", True), bash("pytest tests"))
    box.fail(f"render {MARKUP}", f"Exit code 1\nerror: {MARKUP}")
    box.fire("SessionEnd", reason="other")
    box.run("sleep")
    return ids
