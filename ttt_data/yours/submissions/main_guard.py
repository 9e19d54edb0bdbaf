"""Find what an agent may lack because the code under `if __name__ == "__main__"` is not run."""

import ast
import builtins
import re

from ttt_data.yours.agents.needed_statements import names_imported_by, names_read_by

MAIN_TEST = re.compile(r"__name__ == '__main__'|'__main__' == __name__|\bargv\b")


def is_main_guard(statement: ast.stmt) -> bool:
    """Return whether a statement runs only from a command line, as the main guard does."""
    return isinstance(statement, ast.If) and bool(MAIN_TEST.search(ast.unparse(statement.test)))


def changed_under_main(function: str, statements: list[ast.stmt], own: set[str]) -> list[str]:
    """Return the variables that a function needs, and that the file's main guard may change.

    That part is not run, so an agent that is trained there stays untrained. `own` names the
    author's other modules, whose variables we cannot see.
    """
    guards = [statement for statement in statements if is_main_guard(statement)]
    rest = [statement for statement in statements if statement not in guards]
    library_names: set[str] = set()
    own_imports: set[str] = set()
    for statement in rest:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            is_own = bool(own & set(re.findall(r"\w+", ast.unparse(statement))))
            (own_imports if is_own else library_names).update(names_imported_by(statement))

    needed = _names_reached({function}, rest) - library_names - {function}
    started = {name for guard in guards for name in names_read_by(guard)}
    only_under_main = _names_reached(started - {function}, rest) - needed - {function}
    code = guards + [each for each in rest if getattr(each, "name", "") in only_under_main]

    functions = {each.name for each in rest if isinstance(each, ast.FunctionDef)}
    changed = {name for statement in code for name in _names_changed_by(statement)}
    # After `row = table[board]`, a change to row is one to table. So any use of a table counts.
    used = {name for statement in code for name in names_read_by(statement)}
    changed |= used & _names_with_state(rest)
    doubtful = (changed & needed) - functions - set(dir(builtins))
    if needed & own_imports:  # as in `from tables import TABLE, train`
        doubtful |= only_under_main & own_imports
    return sorted(doubtful)


def _names_with_state(statements: list[ast.stmt]) -> set[str]:
    """Return the classes, and the variables that start empty or are made by a call."""
    names = {each.name for each in statements if isinstance(each, ast.ClassDef)}
    for statement in statements:
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            is_empty = ast.unparse(statement.value) in ("{}", "[]")
            if is_empty or isinstance(statement.value, ast.Call | ast.DictComp):
                names |= _names_assigned_by(statement)
    return names


def _names_assigned_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.AnnAssign):
        return {_root_name(statement.target)}
    return {_root_name(target) for target in getattr(statement, "targets", [])}


def _names_reached(names: set[str], statements: list[ast.stmt]) -> set[str]:
    """Return these names, and all that their definitions use, directly or through others."""
    reached = set(names)
    while True:
        found = set(reached)
        for statement in statements:
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                defined = {statement.name}
            else:
                defined = _names_assigned_by(statement)
            if defined & reached:
                found |= names_read_by(statement)
        if found == reached:
            return reached
        reached = found


def _names_changed_by(statement: ast.stmt) -> set[str]:
    """Return the names to which code assigns, whose methods it calls, or that it passes on."""
    is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
    names = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.Global):
            names.update(node.names)
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            if not (is_definition and isinstance(node, ast.Name)):  # that one is local
                names.add(_root_name(node))
        elif isinstance(node, ast.Call):
            if isinstance(node.func, ast.Attribute):
                names.add(_root_name(node.func))
            arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
            names.update(each.id for each in arguments if isinstance(each, ast.Name))
    return names


def _root_name(node: ast.AST) -> str:
    """Return "table" for `table[board].best`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
