"""Nothing is served without the sign-in, or under another name."""

import threading
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

OURS = ("/", "/map", "/history?q=a", "/static/site.css")
OTHERS = ("/-/versions.json", "/-/static/app.css", "/_memory?sql=select+1", "/console", "/.json")
BAD_LINKS = ("/sign-in", "/sign-in?token=", "/sign-in?token=wrong", "/sign-in?token=é")


def test_every_address_needs_the_sign_in(site):
    for path in (*OURS, *OTHERS, *BAD_LINKS):
        for cookie in ("", "hippo=", "hippo=wrong"):
            for answer in (site.request(path, cookie=cookie), site.ask(path, cookie=cookie)):
                assert (answer.status_code, "hippo dashboard" in answer.text) == (403, True)
                assert "set-cookie" not in answer.headers


def test_the_cookie_alone_opens_nothing_and_does_not_tell_the_secret_path(site):
    for path in (*OURS, *BAD_LINKS, site.gate.root, "/wrong/map"):
        answer = site.request(path, cookie=site.cookie)
        assert answer.status_code == 403 and site.gate.root not in f"{answer.headers}{answer.text}"


def test_the_link_signs_in_and_leaves_the_address_bar(site):
    answer = site.request(site.sign_in)
    assert (answer.status_code, answer.headers["location"]) == (303, f"{site.gate.root}/rules")
    assert "HttpOnly" in answer.headers["set-cookie"]
    assert site.gate.link().partition("=")[2] not in answer.headers["set-cookie"]
    assert [site.ask(path).status_code for path in OURS] == [200] * len(OURS)


def test_the_link_given_to_a_browser_works_once(site):
    link = site.gate.link(single_use=True).partition("8377")[2]
    assert [site.request(path).status_code for path in (link, link, "/sign-in?token=")] == [303, 403, 403]


@pytest.mark.parametrize("host", ["example.invalid:8377", "127.0.0.1:1", "127.0.0.1", "localhost:8377.invalid", ""])
def test_a_foreign_host_is_refused_even_when_signed_in(site, host):
    for path in OURS:
        assert site.ask(path, host=host).status_code == 403
    assert site.request(site.sign_in, host=host, cookie=site.cookie).status_code == 403
    assert site.ask("/", host="localhost:8377").status_code == 200


def test_another_local_sites_cookies_do_no_harm(site):
    cookie = f'odd[name]={{"a": 1}}; a,b=c; open="quote; hippo=other; {site.cookie}; last="x"'
    assert site.ask("/", cookie=cookie).status_code == 200


def test_there_are_no_other_pages(site):
    for path in (*OTHERS, "/static/missing.css", "/static/%2e%2e/gate.py"):
        assert "There is no such page" in site.words(path, 404)


def test_only_reading_is_allowed(site):
    assert {site.ask("/", method).status_code for method in ("POST", "PUT", "DELETE", "OPTIONS")} == {405}


def test_every_answer_has_the_strict_policy(site):
    answers = [site.ask(path) for path in (*OURS, "/missing")]
    for answer in (*answers, site.ask("/", host="example.invalid"), site.request(site.sign_in)):
        policy = answer.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert (answer.headers["cache-control"], answer.headers["referrer-policy"]) == ("no-store", "no-referrer")


@pytest.fixture
def neighbour():
    """Another local site: its address, and the headers of each request that it gets."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            received.append(self.headers)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<h1>Another site</h1>")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", received
        server.shutdown()


@pytest.mark.slow
def test_a_server_on_another_port_is_sent_nothing_that_opens_the_dashboard(tab, serve, neighbour):
    address, received = neighbour
    tab.goto(serve("--no-open")[1])
    dashboard = tab.url
    tab.evaluate("address => { location.href = address }", address)  # as a link on the page would
    tab.wait_for_url(address)
    assert received and all((sent["Cookie"], sent["Referer"]) == (None, None) for sent in received)
    assert tab.evaluate("document.cookie + document.referrer") == ""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403"):
        opener.open(urllib.request.Request(dashboard, headers=dict(received[0]) | {"Host": dashboard.split("/")[2]}))
    assert tab.goto(dashboard).status == 200


@pytest.mark.slow
def test_a_refused_visitor_gets_a_styled_page(tab, serve):
    assert tab.goto(serve("--no-open")[1].partition("sign-in")[0]).status == 403
    assert tab.inner_text("h1") == "You are not signed in"
    assert tab.evaluate("getComputedStyle(document.querySelector('main')).borderRadius") == "12px"
