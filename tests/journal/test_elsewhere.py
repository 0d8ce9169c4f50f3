"""A session that went on in a checkout of another machine."""

import pytest

from tests.journal.work import finish, put
from tests.support import edit, user


@pytest.mark.parametrize(
    ("cwd", "path", "listed"),
    [
        ("/Users/ann/{name}", "src/new.py", True),
        ("/Users/ann/{name}/src", "src/new.py", True),
        ("/Users/ann/renamed", "src/cart.py", True),
        ("/Users/ann/scratch", "notes.py", False),
        ("{beside}", "src/cart.py", False),
    ],
)
def test_its_edits_there_are_the_projects(box, cwd, path, listed):
    put(box, "src/cart.py")
    (beside := box.project.parent / "library").mkdir()
    cwd = cwd.format(name=box.project.name, beside=beside)
    here = [user("Build the invoice exporter"), *edit(f"{box.project}/export.py")]
    finish(box, "s1", here, user("Now mend the cart", cwd=cwd), edit(f"{cwd.removesuffix('/src')}/{path}", cwd=cwd))
    assert box.json("journal")["sessions"][0]["files"] == (["export.py", path] if listed else ["export.py"])
