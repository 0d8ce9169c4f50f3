"""The Flask application: it routes a request to a page, renders it, and is the site's error boundary."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

from flask import Flask, redirect, render_template, request
from werkzeug import Response

from hippo.base import HippoError, explain
from hippo.dashboard import wording
from hippo.dashboard.address import Address, Elsewhere, Missing
from hippo.dashboard.gate import Gate
from hippo.dashboard.pages import PAGES
from hippo.dashboard.views.viewer import Viewer, places
from hippo.project import Project, log

# Named here because on Windows the registry decides what `mimetypes` says, and a browser refuses a wrong type.
_STATIC = {
    "/static/site.css": "text/css",
    "/static/charts.css": "text/css",
    "/static/site.js": "text/javascript",
    "/static/icon.svg": "image/svg+xml",
}


def _html(template: str, status: int, values: dict[str, object]) -> Response:
    page = render_template(f"{template}.html", **values)
    return Response(page.encode("utf-8", "replace"), status, mimetype="text/html")


def _page(project: Project, address: Address) -> Response:
    """Stores are opened for each request, so they may come and go."""
    known = places(project)
    place = next((place for place in known if place.key == address.text("project")), None)
    with closing(Viewer(place or known[0])) as ws:
        frame: dict[str, object] = {"address": address, "places": known, "place": ws.place, "is_global": ws.is_global}
        try:
            if address.text("project") and not place:
                del address.given["project"]
                raise Missing("hippo does not know that project.", "Choose one from the project menu.")
            if address.path not in PAGES:
                raise Missing("There is no such page.", "Choose one from the menu.")
            template, page = PAGES[address.path]
            frame["paused"] = ws.settings["paused"] and not ws.is_global
            return _html(template, 200, frame | page(ws, address))
        except Elsewhere as other:
            return redirect(other.link)
        except Exception as error:
            if expected := explain(error):
                return _html("problem", getattr(error, "status", 503), frame | {"problem": expected})
            log.record("dashboard", "", error)
            bug = HippoError("This page failed, which is a bug in hippo.", f"The details are in `{log.path()}`.")
            return _html("problem", 500, frame | {"problem": bug})


def create_app(project: Project, gate: Gate) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(wording.FILTERS)
    gate.guard(app)

    @app.get(f"{gate.root}/")
    @app.get(f"{gate.root}/<path:path>")
    def answer(path: str = "") -> Response:
        address = Address(gate.root, f"/{path}", request.query_string.decode("utf-8", "replace"))
        if address.path in _STATIC:
            return Response(Path(app.root_path + address.path).read_bytes(), mimetype=_STATIC[address.path])
        return _page(project, address)

    return app
