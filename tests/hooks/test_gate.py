"""The hooks on every read and command start Python only in a project that has something for them."""

import pytest

from hippo.store import switches


def starts_python(box, event, folder):
    """Python, if it starts, logs that its input is not JSON."""
    before = box.errors()
    done = box.hook(event, b"x" * 300_000, CLAUDE_PROJECT_DIR=str(folder))
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    return box.errors() != before


@pytest.mark.parametrize(("event", "switch"), [("PostToolUse", switches.FILES), ("PreToolUse", switches.GUARD)])
def test_the_switch_is_found_from_a_subfolder_a_link_and_a_worktree(box, ws, tmp_path, event, switch):
    box.commit()
    box.git("worktree", "add", "-qb", "other", tmp_path / "a tree")
    (box.project / "src").mkdir()
    (tmp_path / "link").symlink_to(box.project / "src")
    folders = [box.project, box.project / "src", tmp_path / "link", tmp_path / "a tree"]
    assert not any(starts_python(box, event, folder) for folder in folders)
    switches.turn(ws.store, switch, True)
    assert all(starts_python(box, event, folder) for folder in folders)
    assert not starts_python(box, event, tmp_path)
    switches.turn(ws.store, switch, False)
    assert not starts_python(box, event, box.project)
