"""Serving the site on the loopback address until the user stops it."""

from __future__ import annotations

import errno
import os
import socket
from collections.abc import Callable
from contextlib import suppress

from werkzeug.serving import WSGIRequestHandler, make_server

from hippo.base import HippoError
from hippo.dashboard.gate import ADDRESS, Gate
from hippo.dashboard.site import create_app
from hippo.project import Project


class _QuietHandler(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: object) -> None:
        """A log of requests would hold the sign-in link and what was searched for."""

    def version_string(self) -> str:
        return "hippo"


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        cause = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0).lower()
        raise HippoError(
            f"The dashboard cannot listen on port {port}: {cause}.",
            "Give another with --port, or leave that out to get a free one.",
        ) from None


def serve(project: Project, port: int, ready: Callable[[Gate], None]) -> None:
    """`ready` is called once a request would be answered."""
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        port = listener.getsockname()[1]
        gate = Gate(port)
        app = create_app(project, gate)
        server = make_server(ADDRESS, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno())
        ready(gate)
        server.serve_forever()
