"""Pick the statements of a script that one of its definitions needs.

A saved model may use a function from the script that trained it. To load the model, we must run
that function's definition, but not the training.
"""

import ast
import re


def statements_needed_by(name: str, statements: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements, in order, that set `name` or anything that it depends on."""
    imported_names = {each for statement in statements for each in _names_imported_by(statement)}
    names_set = {statement: _names_set_by(statement, imported_names) for statement in statements}

    # A needed statement reads more names, which need more statements, until nothing is added.
    needed_names = {name, "*"}  # "from module import *" may set any name
    needed: set[ast.stmt] = set()
    while True:
        found = {statement for statement in statements if names_set[statement] & needed_names}
        if found == needed:
            return [statement for statement in statements if statement in needed]
        for statement in found - needed:
            needed_names |= _names_read_by(statement)
        needed = found


def _names_imported_by(statement: ast.stmt) -> set[str]:
    """Return the names that an import sets: "np" for `numpy as np`, and "os" for `os.path`."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return set()
    return {alias.asname or alias.name.partition(".")[0] for alias in statement.names}


def _names_set_by(statement: ast.stmt, imported_names: set[str]) -> set[str]:
    """Return the names that a statement sets or changes. To call a library does not change it."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}

    names = []
    for node in ast.walk(statement):  # which also looks inside loops
        if isinstance(getattr(node, "ctx", None), ast.Store):
            names += re.findall(r"^\w+", ast.unparse(node))  # W in "W = ..." or "W[i] = ..."
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            names += re.findall(r"^(\w+)\.", ast.unparse(node))  # W in "W.append(...)"
    return _names_imported_by(statement) or set(names) - imported_names


def _names_read_by(statement: ast.stmt) -> set[str]:
    """Return the names that a statement uses, other than its own variables and parameters."""
    variables = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    assigned = {node.id for node in variables if isinstance(node.ctx, ast.Store)}
    parameters = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    return {node.id for node in variables} - assigned - parameters
