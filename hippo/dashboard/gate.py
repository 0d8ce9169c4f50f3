"""What every request passes first: the Host check and the sign-in. Every response leaves with the same headers."""

from __future__ import annotations

import secrets
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qs

ADDRESS = "127.0.0.1"
SIGN_IN = "/sign-in"
POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    b"content-security-policy": POLICY.encode(),
    b"cache-control": b"no-store",
    b"referrer-policy": b"no-referrer",
    b"x-content-type-options": b"nosniff",
    b"cross-origin-resource-policy": b"same-origin",
    b"cross-origin-opener-policy": b"same-origin",
}
_NOT_SIGNED_IN = "You are not signed in. Open the link that `hippo dashboard` printed; each run prints a new one."

Message = dict[str, Any]  # ASGI's scopes and events
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Any, Send], Awaitable[None]]


def _same(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode("utf-8", "replace"), secret.encode())


async def _answer(send: Send, status: int, text: str, *headers: tuple[bytes, bytes]) -> None:
    plain = (b"content-type", b"text/plain; charset=utf-8")
    await send({"type": "http.response.start", "status": status, "headers": [plain, *headers]})
    await send({"type": "http.response.body", "body": f"{text}\n".encode()})


class Gate:
    """Its secrets are made anew for each run and are never written down."""

    def __init__(self, app: App, port: int) -> None:
        self._app = app
        self._port = port
        self._hosts = {f"{name}:{port}" for name in (ADDRESS, "localhost")}
        if port == 80:  # which a browser leaves out
            self._hosts |= {ADDRESS, "localhost"}
        self._cookie = f"hippo_{port}"  # cookies are not kept apart by port, and two dashboards may run
        self._token, self._ticket, self._session = (secrets.token_urlsafe(24) for _ in range(3))

    def link(self, single_use: bool = False) -> str:
        """The link that starts a browser works only once, because other users can read a command line."""
        return f"http://{ADDRESS}:{self._port}{SIGN_IN}?token={self._ticket if single_use else self._token}"

    def _admits(self, token: str) -> bool:
        if _same(token, self._ticket):
            self._ticket = ""
            return True
        return _same(token, self._token)

    def _signed_in(self, cookies: list[str]) -> bool:
        # By hand, as http.cookies gives up at the first odd cookie that another local site has left.
        pairs = (pair.strip().partition("=") for header in cookies for pair in header.split(";"))
        return any(name == self._cookie and _same(value, self._session) for name, _, value in pairs)

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                kept = [header for header in message["headers"] if header[0].lower() not in _HEADERS]
                message = message | {"headers": [*kept, *_HEADERS.items()]}
            await send(message)

        def header(name: bytes) -> list[str]:
            return [value.decode("latin-1") for key, value in scope["headers"] if key == name]

        hosts = header(b"host")
        signed_in = self._signed_in(header(b"cookie"))
        if len(hosts) != 1 or hosts[0].lower() not in self._hosts:
            await _answer(guarded, 403, f"This dashboard answers only as {ADDRESS}:{self._port}.")
        elif scope["path"] == SIGN_IN:
            token = parse_qs(scope["query_string"].decode("latin-1")).get("token", [""])[0]
            if self._admits(token) or signed_in:
                cookie = f"{self._cookie}={self._session}; Path=/; HttpOnly; SameSite=Lax".encode()
                await _answer(guarded, 303, "Signed in.", (b"location", b"/"), (b"set-cookie", cookie))
            else:
                await _answer(guarded, 403, _NOT_SIGNED_IN)
        elif not signed_in:
            await _answer(guarded, 403, _NOT_SIGNED_IN)
        elif scope["method"] not in ("GET", "HEAD"):
            await _answer(guarded, 405, "The dashboard only reads.", (b"allow", b"GET, HEAD"))
        else:  # Datasette has no use for cookies here, and would read those of any other Datasette on this machine
            headers = [pair for pair in scope["headers"] if pair[0] != b"cookie"]
            await self._app(scope | {"headers": headers}, receive, guarded)
