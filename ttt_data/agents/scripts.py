"""Run a user's .py file. This changes `sys.modules`, so it is only for an agent's own process."""

import ast
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from ttt_data.agents.faults import fault_of
from ttt_data.agents.needed_statements import statements_needed_by

Names = dict[str, Any]  # what a file defines


def run_script(file: Path, *, as_main: bool = False, given: Names | None = None) -> Names:
    """Import a file, or run it as the main program. It begins with the names that are `given`."""
    module = _new_module(file)
    vars(module).update((given or {}) | vars(module))
    if as_main:
        module.__name__ = "__main__"
    # A script that pickles its own class records it as part of `__main__`.
    sys.modules["__main__"] = module
    return _execute(file, module)


def find_definitions_beside(model: Path) -> None:
    """Let a saved model find its own classes and functions in the .py files beside it."""

    def find(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        # Its own script is tried alone at first, since `ttt submit` packs every file that is read.
        own_script = model.with_suffix(".py")
        scripts = _defining(name, [own_script]) or _defining(name, model.parent.glob("*.py"))
        if len(scripts) != 1:
            raise AttributeError(f"put the code of {name} in {own_script.name}, beside the model")
        return _execute(scripts[0], _new_module(scripts[0]), only=name)[name]

    main = ModuleType("__main__")
    vars(main)["__getattr__"] = find
    sys.modules["__main__"] = main


def _defining(name: str, scripts: Iterable[Path]) -> list[Path]:
    """Return those of the scripts that define a class or a function of this name."""
    definition = re.compile(rf"^(class|def) {name}\b".encode(), re.MULTILINE)
    return [file for file in scripts if file.is_file() and definition.search(file.read_bytes())]


def _new_module(file: Path) -> ModuleType:
    """Return an empty module for a file, in which `from .helpers import rule` will work."""
    top = file.parent
    while (top.parent / "__init__.py").is_file() and top != top.parent:
        top = top.parent
    if str(top.parent) not in sys.path:
        sys.path.append(str(top.parent))

    name = file.stem.replace(".", "_")
    module = ModuleType(name)
    module.__file__ = str(file)
    module.__package__ = ".".join(file.parent.relative_to(top.parent).parts)
    module.__spec__ = ModuleSpec(f"{module.__package__}.{name}", loader=None)
    if name in sys.stdlib_module_names:  # a file such as code.py must not replace Python's
        module.__name__ += "_"
    sys.modules[module.__name__] = module  # where pickle and dataclasses look for it
    return module


@cache
def _first_content(file: Path) -> bytes:
    """Read a file once, so that editing it does not change an agent that is run for each game."""
    return file.read_bytes()


def _execute(file: Path, module: ModuleType, only: str | None = None) -> Names:
    """Run a file in the module, or with `only`, just the statements that this name needs."""
    try:
        tree = ast.parse(_first_content(file), file)
        if only:
            tree.body = statements_needed_by(only, tree.body)
        exec(compile(tree, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        if module.__name__ == "__main__" and isinstance(error, SystemExit) and not error.code:
            return vars(module)  # a program may end so
        message = f"Running {file.name} {fault_of(error)}."
        if isinstance(error, EOFError) and module.__name__ != "__main__":  # it called input()
            message += ' Put that part under if __name__ == "__main__".'
        elif re.search("can't decode byte|null bytes|Non-UTF-8", str(error)):
            message += " Save the file as UTF-8."
        raise ValueError(message) from error
    return vars(module)
