"""Looking changes nothing, whatever state the stores are in."""

import sqlite3
from contextlib import closing

import pytest

from hippo.dashboard.views.viewer import Viewer, places
from hippo.memories import memory_table

MENU = ("/", "/rules", "/map", "/timeline", "/standing", "/history", "/failures", "/context")


def files(box):
    """SQLite's empty log and its index come and go with any reader."""
    every = (path for path in box.home.parent.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
    return {path: data for path in every if (data := path.read_bytes()) or not path.name.endswith("-wal")}


def change(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(sql)


def test_no_page_writes_and_muse_wakes_nothing(site, box, lived_in):
    change(box.store / "hippo.db", "UPDATE memories SET status = 'dormant', reason = 'faded' WHERE text LIKE '%twice%'")
    mirror = box.store / "memories" / f"{lived_in['signed']}.md"
    mirror.write_text(mirror.read_text().replace("carry", "bear"))
    before = files(box)
    assert "arrive twice" in site.words("/?q=idempotent&mode=muse")
    assert len(site.crawl("/", "/?q=payment", "/history?q=quokka")) > 20
    assert files(box) == before


def test_an_empty_store_says_what_to_do_and_is_not_made(site, box):
    before = sorted(box.home.parent.rglob("*"))
    for path in MENU:
        assert "<code>hippo " in site.html(path)
        assert 'class="empty"' in site.html(f"{path}?project=global")
    assert "hippo remember --global" in site.words("/?project=global")
    assert sorted(box.home.parent.rglob("*")) == before


def test_a_store_may_come_and_go(site, box):
    assert "Nothing is remembered" in site.words("/")
    box.remember("Quote every glob.")
    assert "Quote every glob" in site.words("/")
    for path in box.store.glob("hippo.db*"):
        path.unlink()
    assert "have not been read yet" in site.words("/")
    (box.store / "hippo.db").touch()
    assert "have not been read yet" in site.words("/")


def test_a_page_sees_one_moment_and_never_holds_up_a_writer(box, ws):
    box.remember("Quote every glob.")
    with closing(Viewer(places(ws.project)[0])) as viewer:
        assert memory_table.counts(viewer.store) == {"live": 1}
        box.remember("Tabs are four wide.")
        assert memory_table.counts(viewer.store) == {"live": 1}
    with closing(Viewer(places(ws.project)[0])) as viewer, pytest.raises(sqlite3.OperationalError, match="readonly"):
        viewer.store.set("day", 9)


@pytest.mark.parametrize("harm", ["newer", "garbage"])
def test_stores_that_cannot_be_read_are_explained_and_left_alone(site, box, lived_in, harm):
    for path in (box.store / "hippo.db", box.private / "history.db"):
        change(path, "UPDATE meta SET value = 99 WHERE key = 'format'")
        if harm == "garbage":
            path.write_bytes(b"not a database " * 500)
    before = files(box)
    for path in MENU:
        assert {"newer": "Update hippo", "garbage": "hippo doctor"}[harm] in site.words(path, 503)
    for path in ("/history?q=quokka", "/conversation?turn=s1:0123456"):
        assert "builds it again" in site.words(path, 503)
    assert "small commits" in site.words("/?project=global")
    assert files(box) == before
    if harm == "garbage":
        box.run("index")
        assert "quokka was the cause" in site.words("/history?q=quokka")


def test_an_unreadable_list_of_projects_leaves_this_one(site, box):
    box.remember("Quote every glob.")
    (box.home / ".hippo").mkdir(exist_ok=True)
    (box.home / ".hippo/projects.json").write_text("{")
    assert "Quote every glob" in site.words("/")
