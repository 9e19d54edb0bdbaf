"""Decide which function of a file plays, and name the others that might have been meant."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ttt_data.yours.agents.kaggle import kaggle_function_name
from ttt_data.yours.agents.needed_statements import names_imported_by, names_read_by
from ttt_data.yours.agents.scripts import Script


@dataclass(frozen=True)
class FunctionChoice:
    """The name that plays, and why that may be the wrong one. `doubt` is "" if it is certain."""

    name: str
    doubt: str = ""


def choose_function(
    script: Script, namespace: Mapping[str, Any], named: str, usual_name: str, allows_kaggle: bool
) -> FunctionChoice:
    """Return the function that was `named`, or else `usual_name`, or else a Kaggle agent."""
    if named and named not in namespace:
        raise ValueError(f"{script.path.name} defines no {named}.")
    if named:
        return FunctionChoice(named)

    functions = [each for each in script.statements if isinstance(each, ast.FunctionDef)]
    helpers = _names_used_by_definitions(script.statements)
    # What no other function calls, and gives an answer, may be an agent.
    unused = [each for each in functions if each.name not in helpers and _returns_a_value(each)]
    unused = [each for each in unused if each.name in namespace]

    kaggle_agents = []
    last_of_two_arguments = None
    if allows_kaggle:
        kaggle_agents = [each.name for each in unused if _first_parameter(each).startswith("obs")]
        last_of_two_arguments = kaggle_function_name(namespace)

    serves_a_kaggle_agent = bool(kaggle_agents) and usual_name in helpers
    if usual_name in namespace and not serves_a_kaggle_agent:
        name = usual_name
        others = kaggle_agents + _look_alikes(name, functions, unused)
    elif kaggle_agents:
        name = kaggle_agents[-1]
        others = [*kaggle_agents, usual_name, last_of_two_arguments or name]
    elif last_of_two_arguments:
        name = last_of_two_arguments
        others = [each.name for each in unused if len(each.args.args) == 2]
    else:
        raise ValueError(
            f"{script.path.name} defines no {usual_name}. Give the function that name, "
            f"or say which one plays, as in {script.path.name}:my_agent."
        )

    others += [other for other in namespace if other.endswith(f".{name}")]  # from %%writefile
    others = [other for other in dict.fromkeys(others) if other != name and other in namespace]
    if others:
        return FunctionChoice(
            name, f"{name} played, but the file also defines {', '.join(others[:5])}."
        )
    return FunctionChoice(name)


def _look_alikes(
    name: str, functions: list[ast.FunctionDef], unused: list[ast.FunctionDef]
) -> list[str]:
    """Return the unused functions that take what this one takes. Beside a starter, any may."""
    own = [function for function in functions if function.name == name]
    if own and _is_starter(own[-1]):
        return [function.name for function in unused + functions if _first_parameter(function)]
    parameter = _first_parameter(own[-1]) if own else "board"
    return [function.name for function in unused if _first_parameter(function) == parameter]


def _is_starter(function: ast.FunctionDef) -> bool:
    body = function.body[1:] if ast.get_docstring(function) else function.body
    starter = f"return {_first_parameter(function)}.index('.')"
    return [ast.unparse(statement) for statement in body] == [starter]


def _names_used_by_definitions(statements: list[ast.stmt]) -> set[str]:
    """Return the names that some function or class uses, other than its own."""
    names: set[str] = set()
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names |= names_read_by(statement) - {statement.name}
    return names


def count_definitions(name: str, statements: list[ast.stmt]) -> int:
    """Count how often a name is set anew. `choose = cache(choose)` only wraps what was there."""
    count = 0
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            count += statement.name == name
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            count += name in names_imported_by(statement)
        elif isinstance(statement, ast.Assign):
            is_target = name in [ast.unparse(target) for target in statement.targets]
            is_wrapped = name in names_read_by(ast.Expr(statement.value))
            count += is_target and not is_wrapped
        else:  # such as `try: from best import choose`, with a stand-in under `except`
            children = ast.iter_child_nodes(statement)
            inner = [each for each in children if isinstance(each, ast.stmt | ast.ExceptHandler)]
            count += count_definitions(name, inner)  # type: ignore[arg-type]
    return count


def _first_parameter(function: ast.FunctionDef) -> str:
    parameters = function.args.posonlyargs + function.args.args
    return parameters[0].arg if parameters else ""


def _returns_a_value(function: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))
