"""The source says `if` where it means if, and never multiplies by a condition.

Only what is certainly a truth value is reported, so a condition in an unannotated variable gets through.
"""

import ast

import pytest

from tests.support import ROOT

PREDICATES = {"bool", "isinstance", "any", "all", "callable", "hasattr"}
PREDICATE_METHODS = {name for name in dir(str) if name.startswith("is")} | {"startswith", "endswith", "isdisjoint"}


def is_condition(node, switches):
    if isinstance(node, ast.BoolOp):  # `width or 1` is a number
        return all(is_condition(value, switches) for value in node.values)
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", "") in PREDICATES or getattr(node.func, "attr", "") in PREDICATE_METHODS
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.Not)
    return isinstance(node, ast.Compare) or getattr(node, "id", "") in switches


def offending_lines(node, switches=frozenset()):
    """`switches` are the arguments in scope that are annotated as bool."""
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        arguments = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        switches = switches - {argument.arg for argument in arguments}
        switches |= {argument.arg for argument in arguments if getattr(argument.annotation, "id", "") == "bool"}
    if isinstance(node, (ast.BinOp, ast.AugAssign)) and isinstance(node.op, ast.Mult):
        factors = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
        if any(is_condition(factor, switches) for factor in factors):
            yield node.lineno
    for child in ast.iter_child_nodes(node):
        yield from offending_lines(child, switches)


@pytest.mark.parametrize(
    ("code", "offends"),
    [
        ("[a] * bool(b)", True),
        ("(a > 1) * 2", True),
        ("a *= not b", True),
        ("[a] * b.isalnum()", True),
        ("f'{a * (b in c and not d)}'", True),
        ("def f(off: bool): return 'no ' * off", True),
        ("def f(width: int): return ' ' * width", False),
        ("def f(a: bool): return lambda a: 2 * a", False),
        ("2 * (width or 1)", False),
        ("2 * (1 if a > b else -1)", False),
    ],
)
def test_a_condition_is_told_from_a_number(code, offends):
    assert any(offending_lines(ast.parse(code))) == offends


def test_nothing_is_multiplied_by_a_condition():
    sources = [*(ROOT / "hippo").rglob("*.py"), *(ROOT / "hooks").glob("*.py")]
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in sorted(sources)
        for line in offending_lines(ast.parse(path.read_bytes()))
    ]
    assert sources and not found, "\n".join(["Write these with `if`:", *found])
