"""Each folder imports only from those before it, and no modules import each other in a circle."""

import ast
import json
from graphlib import TopologicalSorter

import pytest

import hippo
from tests.support import ROOT

ORDER = [
    "base", "text", "secrets", "project", "shell", "agents", "store",
"checks", "semantic", "archive", "history", "memories",
    "importers", "fixes", "sessions", "journal", "rules", "recall", "upkeep", "setup", "tools", "hooks", "mcp",
    "dashboard", "cli",
]  # fmt: skip
SURFACES = ("hooks", "mcp", "dashboard", "cli")
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "hippo").glob("*/**/*.py")
}


def imports(node, with_types=True):
    """The modules of hippo that are imported anywhere under this node."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING" and not with_types:
        return
    if isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield from [name for name in (f"{node.module}.{alias.name}", node.module) if name in SOURCES][:1]
    elif isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names if alias.name in SOURCES)
    for child in ast.iter_child_nodes(node):
        yield from imports(child, with_types)


def tree_of(module):
    return ast.parse(SOURCES[module].read_text(encoding="utf-8"))


def folder_of(module):
    return module.split(".")[1]


def test_every_module_is_in_a_folder_and_the_architecture_page_has_them_in_order():
    assert sorted(path.name for path in (ROOT / "hippo").glob("*.py")) == ["__init__.py", "__main__.py", "entry.py"]
    assert set(map(folder_of, SOURCES)) == set(ORDER)
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    places = [page.index(f"| `{folder}` ") for folder in ORDER]
    assert places == sorted(places)


def test_a_folder_imports_only_from_those_before_it():
    upward = [
        (module, target)
        for module in SOURCES
        for target in imports(tree_of(module))
        if ORDER.index(folder_of(target)) > ORDER.index(folder_of(module))
    ]
    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: set(imports(tree_of(module), with_types=False)) - {module} for module in SOURCES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(SOURCES)


def test_no_module_hides_a_name_of_its_folders_own_file():
    """Importing `folder.name` would replace a function `name` in the folder's __init__.py."""
    defined = {
        f"{module}.{node.name}"
        for module in SOURCES
        for node in tree_of(module).body
        if isinstance(node, ast.FunctionDef)
    }
    assert len(defined) > 1000 and defined.intersection(SOURCES) == set()


def test_only_a_surface_prints_and_no_surface_holds_sql():
    faults = []
    for module, path in SOURCES.items():
        text = path.read_text(encoding="utf-8").replace('"', " ")
        is_surface = folder_of(module) in SURFACES and ".views" not in module
        signs = (
            (" SELECT ", " INSERT ", " UPDATE ", " DELETE FROM", " PRAGMA ")
            if is_surface
            else (" print(", "import click")
        )
        faults += [(module, sign) for sign in signs if sign in text]
    assert faults == []


@pytest.mark.parametrize("name", ["plugin.json", "marketplace.json"])
def test_the_manifests_at_the_root_are_true_copies(name):
    assert (ROOT / name).read_bytes() == (ROOT / ".claude-plugin" / name).read_bytes()


def test_the_plugin_has_the_packages_version():
    assert json.loads((ROOT / "plugin.json").read_text())["version"] == hippo.__version__
