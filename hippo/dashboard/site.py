"""The Datasette plugin: it routes a request to a page, renders it, and is the site's error boundary.

Datasette is given no database, and the last route here takes every address, so none of its own pages can be reached.
"""

from __future__ import annotations

import asyncio
import sys
from pathlib import Path
from typing import Any

from datasette import Response, hookimpl
from datasette.app import Datasette
from datasette.plugins import pm

from hippo.base import HippoError, explain
from hippo.dashboard import wording
from hippo.dashboard.address import Address, Missing
from hippo.dashboard.gate import App
from hippo.dashboard.pages import PAGES, Values
from hippo.dashboard.views.viewer import Viewer, places
from hippo.project import Project, log

_HERE = Path(__file__).parent
# Named here because on Windows the registry decides what `mimetypes` says, and a browser refuses a wrong type.
_STATIC = {"site.css": "text/css", "charts.css": "text/css", "site.js": "text/javascript", "icon.svg": "image/svg+xml"}


def _gather(project: Project, address: Address) -> tuple[str, int, Values]:
    """The template, status and values of a page. Stores are opened for each request, so they may come and go."""
    known = places(project)
    place = next((place for place in known if place.key == address.text("project")), None)
    ws = Viewer(place or known[0])
    frame = {"address": address, "places": known, "place": ws.place, "is_global": ws.is_global}
    try:
        if address.text("project") and not place:
            del address.given["project"]
            raise Missing("hippo does not know that project.", "Choose one from the project menu.")
        if address.path not in PAGES:
            raise Missing("There is no such page.", "Choose one from the menu.")
        template, page = PAGES[address.path]
        return template, 200, frame | {"paused": ws.settings["paused"] and not ws.is_global} | page(ws, address)
    except Exception as error:
        return (
            "problem",
            getattr(error, "status", 503 if explain(error) else 500),
            frame | {"problem": _explained(error)},
        )
    finally:
        ws.close()


def _explained(error: Exception) -> HippoError:
    if expected := explain(error):
        return expected
    log.record("dashboard", "", error)
    return HippoError("This page failed, which is a bug in hippo.", f"The details are in `{log.path()}`.")


async def _page(datasette: Any, request: Any) -> Any:
    address = Address(request.path, request.query_string)
    template, status, values = await asyncio.to_thread(_gather, datasette.hippo_project, address)
    try:
        html = await datasette.render_template(f"{template}.html", values)
    except Exception as error:
        status, html = 500, await datasette.render_template("problem.html", values | {"problem": _explained(error)})
    return Response.html(html.encode("utf-8", "replace"), status=status)


async def _static(request: Any) -> Any:
    name = request.url_vars["name"]
    return Response((_HERE / "static" / name).read_bytes(), content_type=f"{_STATIC[name]}; charset=utf-8")


@hookimpl(tryfirst=True)  # type: ignore[untyped-decorator]
def register_routes() -> list[tuple[str, Any]]:
    names = "|".join(name.replace(".", r"\.") for name in _STATIC)
    return [(rf"/static/(?P<name>{names})$", _static), ("", _page)]


@hookimpl  # type: ignore[untyped-decorator]
def prepare_jinja2_environment(env: Any) -> None:
    env.trim_blocks = env.lstrip_blocks = True
    env.filters.update(wording.FILTERS)


async def app(project: Project) -> App:
    if not pm.is_registered(plugin := sys.modules[__name__]):
        pm.register(plugin)
    datasette = Datasette(template_dir=str(_HERE / "templates"), settings={"default_allow_sql": False})
    datasette.hippo_project = project
    await datasette.invoke_startup()
    made: App = datasette.app()
    return made
