"""The manual has every command, tool and setting, and its links lead somewhere."""

import re

from hippo.cli.main import MODULES
from hippo.project import settings
from hippo.tools import announced, running
from tests.cli.test_main import every_command
from tests.support import HOOKS, ROOT

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def rows(name, opening):
    return "\n".join(line for line in page(name).splitlines() if re.match(rf"\| `{re.escape(opening)}[ `]", line))


def test_every_command_is_in_the_manual():
    """Its options are in its own help, which tests/cli/test_main.py holds."""
    assert [name for name in MODULES if f"`{name}`" not in page("commands")] == []


def test_every_option_that_the_manual_names_exists():
    options = {name for _, command in every_command() for param in command.params for name in param.opts}
    used = {
        found
        for path in PAGES
        for line in re.findall(r"\bhippo [a-z]+ [^`|#\n]*", path.read_text("utf-8"))
        for found in re.findall(r" (--[a-z-]+)", line)
    }
    assert len(used) > 20 and used - options == set()


def test_every_tool_is_documented():
    assert [
        tool.name for tool in [*announced.ANNOUNCED, *running.unannounced()] if f"`{tool.name}`" not in page("mcp")
    ] == []


def test_every_setting_is_documented_with_its_default():
    defaults = {name: str(default).lower() for name, (default, _) in settings.KNOWN.items()}
    assert [
        name for name, default in defaults.items() if f"| {default or 'none'} |" not in rows("settings", name)
    ] == []


def test_every_hook_is_documented():
    assert [event for event in HOOKS if f"| {event}" not in page("hooks")] == []


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = [
        (path, link)
        for path in [*PAGES, ROOT / "CHANGELOG.md"]
        for link in re.findall(r"\]\((?!http)([^)#]+)", path.read_text("utf-8"))
    ]
    assert [link for path, link in links if not (path.parent / link).exists()] == []
    assert {f"docs/{path.name}" for path in PAGES[1:]} <= {link for path, link in links if path == PAGES[0]}


def test_links_to_a_heading_find_it():
    def headings(path):
        return {
            re.sub(r"[^a-z0-9 -]", "", line.lower()).strip().replace(" ", "-")
            for line in re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
        }

    links = [
        (path, *link) for path in PAGES for link in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", path.read_text("utf-8"))
    ]
    assert (
        links and [link for link in links if link[2] not in headings(link[0].parent / (link[1] or link[0].name))] == []
    )
