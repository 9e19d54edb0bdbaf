"""Pick the statements of a script that one of its definitions needs.

A saved model may use a function from the script that trained it. To load the model, we must run
that function's definition, but not the training.
"""

import ast
import re


def statements_needed_by(name: str, statements: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements, in order, that set `name` or anything that it depends on."""
    imported_names: set[str] = set()
    for statement in statements:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            imported_names |= names_imported_by(statement)
    names_set = {statement: _names_set_by(statement, imported_names) for statement in statements}

    # A needed statement reads more names, which need more statements, until nothing is added.
    needed_names = {name, "*"}  # "from module import *" may set any name
    needed: set[ast.stmt] = set()
    while True:
        found = {statement for statement in statements if names_set[statement] & needed_names}
        if found == needed:
            return [statement for statement in statements if statement in needed]
        for statement in found - needed:
            needed_names |= names_read_by(statement)
        needed = found


def names_imported_by(statement: ast.Import | ast.ImportFrom) -> set[str]:
    """Return the names that an import sets: "np" for `numpy as np`, and "os" for `os.path`."""
    full_names = [alias.asname or alias.name for alias in statement.names]
    return {name.partition(".")[0] for name in full_names}


def _names_set_by(statement: ast.stmt, imported_names: set[str]) -> set[str]:
    """Return the names that a statement sets or changes. To call a library does not change it."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return names_imported_by(statement)
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}

    names = set()
    for node in ast.walk(statement):  # which also looks inside loops
        is_assigned = isinstance(getattr(node, "ctx", None), ast.Store)
        is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        if is_assigned:
            match = re.match(r"(\w+)", ast.unparse(node))  # W in "W = ..." or "W[i] = ..."
        elif is_call:
            match = re.match(r"(\w+)\.", ast.unparse(node))  # W in "W.append(...)"
        else:
            continue
        if match:
            names.add(match[1])
    return names - imported_names


def names_read_by(statement: ast.stmt) -> set[str]:
    """Return the names that a statement uses, other than its own variables and parameters."""
    used_names = set()
    local_names = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.arg):
            local_names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            local_names.add(node.id)
        elif isinstance(node, ast.Name):
            used_names.add(node.id)
    return used_names - local_names
