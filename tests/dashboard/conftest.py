"""The site in this process, the real command in another, and a project that has something on every page."""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from hippo.project import locate
from tests.support import ROOT, assistant, bash, user

MARKUP = "<script>alert(1)</script> \"><img src=x onerror=alert(2)> '><b id=leak> {{ 7*7 }} `<i>x</i>`"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Site:
    """A signed-in client of the whole application, gate included, with no socket between."""

    def __init__(self, project):
        from hippo.dashboard.gate import Gate
        from hippo.dashboard.site import create_app

        self.gate = Gate(8377)
        self.client = create_app(locate(str(project)), self.gate).test_client(use_cookies=False)
        self.sign_in = self.gate.link().partition("8377")[2]
        self.cookie = self.request(self.sign_in).headers["set-cookie"].partition(";")[0]

    def request(self, path, method="GET", **headers):
        """Of any address, with no cookie unless one is given."""
        return self.client.open(path, method=method, headers={"host": "127.0.0.1:8377"} | headers)

    def ask(self, path, method="GET", **headers):
        """Of a page of the site, signed in."""
        return self.request(self.gate.root + path, method, **{"cookie": self.cookie} | headers)

    def html(self, path, status=200):
        answer = self.ask(path)
        assert answer.status_code == status, f"{path}: {answer.text[-600:]}"
        return answer.text.partition("<main")[2].replace(self.gate.root, "")

    def words(self, path, status=200):
        return " ".join(re.sub(r"<[^>]*>", "", self.html(path, status)).split())

    def links(self, path, start="/"):
        found = re.findall(rf'<a [^>]*href="{self.gate.root}(/[^"#]*)', self.ask(path).text)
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
    pytest.importorskip("flask", reason="the dashboard extra is not installed")
    return Site(box.project)


@pytest.fixture
def serve(box):
    """Starts `hippo dashboard` with some options, and gives its process and its first line."""
    pytest.importorskip("flask", reason="the dashboard extra is not installed")
    with ExitStack() as stack:

        def start(*options, **env):
            command, pipe = ["sh", ROOT / "bin/hippo", "dashboard", *options], subprocess.PIPE
            process = subprocess.Popen(command, env=os.environ | env, stdout=pipe, stderr=pipe, text=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process, process.stdout.readline().strip()

        yield start


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium")
    if not (program and find_spec("playwright")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs playwright, and chromium on PATH")
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET, env={"HOME": home, "PATH": os.defpath})


@pytest.fixture
def tab(chromium):
    """A browser tab with no cookies."""
    with chromium.new_context() as context:
        context.set_default_timeout(10_000)
        yield context.new_page()


@pytest.fixture
def page(tab, serve):
    """A tab that is signed in to the real command. `page.open(path)` goes to one of its pages."""
    link, trouble = serve("--no-open")[1], []
    origin = link.partition("sign-in")[0]
    tab.on("console", lambda message: trouble.append(message.text))  # a breach of the policy is logged there
    tab.on("pageerror", lambda error: trouble.append(error))
    tab.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    tab.on("request", lambda request: request.url.startswith(origin) or trouble.append(request.url))
    tab.goto(link)
    assert tab.url.startswith(origin) and link.partition("=")[2] not in tab.url
    root = tab.url.rpartition("/")[0]
    tab.open = lambda path: tab.goto(root + path)
    yield tab
    assert trouble == []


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
