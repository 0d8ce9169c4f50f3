"""What every request passes first: the Host check and the sign-in. Every response leaves with the same headers."""

from __future__ import annotations

import base64
import hashlib
import secrets
from pathlib import Path

from flask import Flask, redirect, render_template, request
from werkzeug import Response

ADDRESS = "127.0.0.1"
SIGN_IN = "/sign-in"
FIRST_PAGE = "/rules"
POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_COOKIE = "hippo"


def _same(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode("utf-8", "replace"), secret.encode())


def _refusal(status: int, title: str, advice: str) -> Response:
    """A refused visitor can fetch no file, so the style is in the page, and the policy allows it by its digest."""
    style = (Path(__file__).parent / "static/refused.css").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    page = render_template("refused.html", title=title, advice=advice, style=style)
    policy = POLICY.replace("style-src 'self'", f"style-src 'sha256-{digest}'")
    return Response(page, status, {"Content-Security-Policy": policy}, mimetype="text/html")


def _not_signed_in() -> Response:
    advice = "Open the link that `hippo dashboard` printed. Each run prints a new one."
    return _refusal(403, "You are not signed in", advice)


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers.update(_HEADERS)
    return response


class Gate:
    """Its secrets are made anew for each run and are never written down.

    A browser keeps cookies apart by path, but not by port. So the site lies under a secret path, `root`, to which the
    cookie is bound: a server on another port is not sent the cookie, and cannot guess the path that would get it.
    """

    def __init__(self, port: int) -> None:
        self._port = port
        self._hosts = {f"{name}:{port}" for name in (ADDRESS, "localhost")}
        if port == 80:  # which a browser leaves out
            self._hosts |= {ADDRESS, "localhost"}
        self._token, self._ticket, self._session = (secrets.token_urlsafe(24) for _ in range(3))
        self.root = f"/{secrets.token_urlsafe(16)}"

    def link(self, single_use: bool = False) -> str:
        """The link that starts a browser works only once, because other users can read a command line."""
        return f"http://{ADDRESS}:{self._port}{SIGN_IN}?token={self._ticket if single_use else self._token}"

    def guard(self, app: Flask) -> None:
        app.before_request(self._check)
        app.after_request(_add_headers)

    def _check(self) -> Response | None:
        """None lets the request through."""
        if request.headers.get("Host", "").lower() not in self._hosts:
            return _refusal(
                403, "That is not this dashboard’s address", f"It answers only as `{ADDRESS}:{self._port}`."
            )
        if request.path == SIGN_IN:
            return self._sign_in(request.args.get("token", ""))
        if not (self._has_cookie() and request.path.startswith(f"{self.root}/")):
            return _not_signed_in()
        if request.method not in ("GET", "HEAD"):
            refusal = _refusal(405, "The dashboard only reads", "Make changes with the `hippo` command.")
            refusal.headers["Allow"] = "GET, HEAD"
            return refusal
        return None

    def _has_cookie(self) -> bool:
        return any(_same(value, self._session) for value in request.cookies.getlist(_COOKIE))

    def _sign_in(self, token: str) -> Response:
        if _same(token, self._ticket):
            self._ticket = ""
        elif not _same(token, self._token):
            return _not_signed_in()
        response = redirect(self.root + FIRST_PAGE, 303)
        response.set_cookie(_COOKIE, self._session, path=f"{self.root}/", httponly=True, samesite="Lax")
        return response
