"""The source takes one step a line. These are the shortcuts that ruff has no rule against."""

import ast

import pytest
from common import ROOT

SOURCES = sorted((ROOT / "ttt_data").rglob("*.py"))


def is_negative_number(node):
    return isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant)


def packs_assignments(node):
    """`a, b = 1, 2` is two steps. Only a swap needs to be one."""
    if not (isinstance(node, ast.Assign) and isinstance(node.value, ast.Tuple)):
        return False
    target = node.targets[0]
    if not isinstance(target, ast.Tuple):
        return False
    return sorted(map(ast.unparse, target.elts)) != sorted(map(ast.unparse, node.value.elts))


def multiplies_text_by_a_flag(node):
    """`"s" * (count > 1)` hides an if."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)):
        return False
    is_text = isinstance(node.left, ast.Constant) and isinstance(node.left.value, str)
    if not (is_text or isinstance(node.left, ast.JoinedStr | ast.List)):
        return False
    flag = ast.unparse(node.right)
    is_test = isinstance(node.right, ast.Compare | ast.BoolOp)
    return is_test or flag.startswith(("not ", "bool(", "is_", "has_"))


def slices_by_a_sign(node):
    """`(player, opponent)[::seat]` hides an if."""
    is_slice = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
    if not (is_slice and isinstance(node.value, ast.Tuple | ast.List) and node.slice.step):
        return False
    return not is_negative_number(node.slice.step)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_the_source_takes_one_step_a_line(path):
    found = [
        f"line {node.lineno}: {shortcut.__doc__}"
        for node in ast.walk(ast.parse(path.read_bytes()))
        for shortcut in (packs_assignments, multiplies_text_by_a_flag, slices_by_a_sign)
        if shortcut(node)
    ]
    assert not found, "\n".join(found)
