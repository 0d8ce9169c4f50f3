"""Imports point down only, and each kind of work stays in its layer."""

import ast
import json

import pytest

import hippo
from tests.support import ROOT

LAYERS = {
    "model": 1, "transcripts": 2, "hosts": 2, "store": 3, "archive": 3, "importers": 3, "actions": 4,
    "hooks": 5, "mcp": 5, "dashboard": 5, "worker": 5, "cli": 6, "entry": 7, "__main__": 8,
}  # fmt: skip
SOURCES = {path.relative_to(ROOT).with_suffix("").parts: path for path in (ROOT / "hippo").rglob("*.py")}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_imports_point_down():
    upward = [
        (".".join(name), ".".join(target))
        for name, path in SOURCES.items()
        for target in imports(path)
        if target[0] == "hippo" and len(target) > 1 and LAYERS.get(target[1], 0) > LAYERS.get(name[1], 0)
    ]
    assert len(SOURCES) > 50 and upward == []


def test_the_model_does_no_io():
    banned = {"os", "subprocess", "sqlite3", "pathlib", "shutil", "files", "git"}
    modules = [(name, target) for name, path in SOURCES.items() if name[1] == "model" for target in imports(path)]
    assert modules and [(name, target) for name, target in modules if banned.intersection(target[:2])] == []


def test_actions_neither_print_nor_hold_sql():
    signs = (
        "print(",
        "import click",
        "SELECT ",
        "INSERT ",
        "UPDATE ",
        "DELETE FROM",
        "CREATE ",
        "DROP ",
        "ALTER ",
        "PRAGMA ",
    )
    texts = {name: path.read_text(encoding="utf-8") for name, path in SOURCES.items() if name[1] == "actions"}
    assert [
        (name, sign) for name, text in texts.items() for sign in signs if f" {sign}" in text.replace('"', " ")
    ] == []


@pytest.mark.parametrize("name", ["plugin.json", "marketplace.json"])
def test_the_manifests_at_the_root_are_true_copies(name):
    assert (ROOT / name).read_bytes() == (ROOT / ".claude-plugin" / name).read_bytes()


def test_the_plugin_has_the_packages_version():
    assert json.loads((ROOT / "plugin.json").read_text())["version"] == hippo.__version__
