"""Serving the site on the loopback address until the user stops it."""

from __future__ import annotations

import asyncio
import errno
import gc
import os
import socket
from collections.abc import Callable

import uvicorn

from hippo.base import HippoError
from hippo.dashboard import site
from hippo.dashboard.gate import ADDRESS, Gate
from hippo.project import Project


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

    async def run(listener: socket.socket) -> None:
        gate = Gate(await site.app(project), listener.getsockname()[1])
        config = uvicorn.Config(
            gate,
            interface="asgi3",
            http="h11",
            ws="none",
            lifespan="off",
            log_level="error",
            access_log=False,  # it would hold the sign-in link and what was searched for
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        gc.freeze()  # or each large page would have the collector go through all of Datasette, many times
        ready(gate)
        await uvicorn.Server(config).serve([listener])

    with _listen(port) as listener:
        try:
            asyncio.run(run(listener))
        except KeyboardInterrupt:
            pass
