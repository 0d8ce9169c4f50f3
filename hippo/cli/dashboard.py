"""dashboard."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from hippo.base import HippoError
from hippo.cli.common import command
from hippo.cli.reports import note
from hippo.project import packages
from hippo.store.workspace import Workspace

if TYPE_CHECKING:
    from hippo.dashboard.gate import Gate

_GROUP = "dashboard"


def _provide(install: bool) -> None:
    if packages.available(_GROUP):
        return
    missing = "The dashboard needs Flask, which is not installed."
    if not install and sys.stdin.isatty() and sys.stderr.isatty():
        install = click.confirm(f"{missing} Download it into hippo's own folder?", default=True, err=True)
    if not install:
        raise HippoError(missing, "`hippo dashboard --install` downloads it into hippo's own folder, once.")
    packages.require(_GROUP, note)


def _open_browser(link: str) -> None:
    """Without a screen, `webbrowser` would start a text browser on top of this terminal."""
    if sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        import threading
        import webbrowser

        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()  # it may wait for the browser


@command("dashboard", refreshes=False)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Listen here, not on a free port.")
@click.option("--no-open", is_flag=True, help="Only print the link; do not open a browser.")
@click.option("--install", is_flag=True, help="Install the dashboard's packages if they are missing, without asking.")
def dashboard_command(ws: Workspace, port: int, no_open: bool, install: bool) -> None:
    """Open a local, read-only site that shows what hippo remembers.

    It prints its sign-in link and serves, to this machine alone, until it is stopped.

    \b
    hippo dashboard --port 8377 --no-open
    """
    import json

    _provide(install)
    from hippo.dashboard.server import serve

    as_json = click.get_current_context().params["as_json"]

    def ready(gate: Gate) -> None:
        click.echo(json.dumps({"url": gate.link()}) if as_json else gate.link())
        note("Open that link to sign in. Ctrl-C stops the dashboard.")
        if not no_open:
            _open_browser(gate.link(single_use=True))

    serve(ws.project, port, ready)
