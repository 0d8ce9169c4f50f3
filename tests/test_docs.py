"""The manual has every command, option, tool and setting, and its links lead somewhere."""

import re

import click

from hippo.project import settings
from hippo.tools import announced, running
from tests.cli.test_main import every_command
from tests.support import HOOKS, ROOT

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def rows(name, opening):
    return "\n".join(line for line in page(name).splitlines() if re.match(rf"\| `{re.escape(opening)}[ `]", line))


def test_every_command_and_option_is_documented():
    missing = []
    for name, command in every_command():
        options = [param.opts[0] for param in command.params if isinstance(param, click.Option) and not param.hidden]
        found = rows("commands", name)
        missing += [f"{name} {option}" for option in ["`", *options] if option not in found and option != "--json"]
    assert missing == []


def test_every_tool_is_documented():
    assert [tool.name for tool in [*announced.ANNOUNCED, *running.unannounced()] if not rows("mcp", tool.name)] == []


def test_every_setting_is_documented_with_its_default():
    defaults = {name: str(default).lower() for name, (default, _) in settings.KNOWN.items()}
    assert [
        name for name, default in defaults.items() if f"| {default or 'none'} |" not in rows("settings", name)
    ] == []


def test_every_hook_is_documented():
    assert [event for event in HOOKS if f"| {event}" not in page("hooks")] == []


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = [(path, link) for path in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", path.read_text("utf-8"))]
    assert [link for path, link in links if not (path.parent / link).exists()] == []
    assert {f"docs/{path.name}" for path in PAGES[1:]} <= {link for path, link in links if path == PAGES[0]}
