"""Nothing is served without the sign-in, or under another name."""

import pytest

OURS = ("/", "/map", "/history?q=a", "/static/site.css")
DATASETTES = ("/-/versions.json", "/-/static/app.css", "/_memory?sql=select+1", "/_internal.json", "/.json")


def test_every_address_needs_the_sign_in(site):
    site.client.cookies.clear()
    for path in (*OURS, *DATASETTES, "/sign-in", "/sign-in?token=", "/sign-in?token=wrong", "/sign-in?token=é"):
        for headers in ({}, {"cookie": "hippo_8377="}, {"cookie": "hippo_8377=wrong"}):
            answer = site.ask(path, headers=headers)
            assert (answer.status_code, "hippo dashboard" in answer.text) == (403, True)
    assert not site.client.cookies


def test_the_link_signs_in_and_leaves_the_address_bar(site):
    site.client.cookies.clear()
    answer = site.ask(site.gate.link())
    assert (answer.status_code, answer.headers["location"]) == (303, "/")
    assert "HttpOnly" in answer.headers["set-cookie"]
    assert site.gate.link().partition("=")[2] not in answer.headers["set-cookie"]
    assert [site.ask(path).status_code for path in OURS] == [200] * len(OURS)


def test_the_link_given_to_a_browser_works_once(site):
    link, statuses = site.gate.link(single_use=True), []
    for path in (link, link, "/sign-in?token="):
        site.client.cookies.clear()
        statuses.append(site.ask(path).status_code)
    assert statuses == [303, 403, 403]


@pytest.mark.parametrize("host", ["example.invalid:8377", "127.0.0.1:1", "127.0.0.1", "localhost:8377.invalid", ""])
def test_a_foreign_host_is_refused_even_when_signed_in(site, host):
    cookie = f"hippo_8377={site.client.cookies['hippo_8377']}"
    for path in (*OURS, site.gate.link()):
        assert site.ask(path, headers={"host": host, "cookie": cookie}).status_code == 403
    assert site.ask("/", headers={"host": "localhost:8377", "cookie": cookie}).status_code == 200


def test_another_local_sites_cookies_do_no_harm(site):
    cookie = f'odd[name]={{"a": 1}}; a,b=c; ds_actor=x; hippo_8377={site.client.cookies["hippo_8377"]}'
    assert site.ask("/", headers={"cookie": cookie}).status_code == 200


def test_datasettes_own_pages_are_off(site):
    for path in (*DATASETTES, "/static/missing.css", "/static/%2e%2e/gate.py"):
        assert "There is no such page" in site.words(path, 404)


def test_only_reading_is_allowed(site):
    assert {site.ask("/", method).status_code for method in ("POST", "PUT", "DELETE", "OPTIONS")} == {405}


def test_every_answer_has_the_strict_policy(site):
    answers = [site.ask(path) for path in (*OURS, "/missing")] + [site.ask("/", headers={"host": "example.invalid"})]
    for answer in answers:
        policy = answer.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert answer.headers["cache-control"] == "no-store"
