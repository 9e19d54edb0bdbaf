"""Run a user's .py file, with the files beside it as its own modules and nobody else's."""

import ast
import importlib
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from ttt_data.yours.agents.errors import describe_error
from ttt_data.yours.agents.notebooks import code_cells


class Script:
    def __init__(self, path: Path) -> None:
        self.path, self._folder = path, path.resolve().parent
        self._modules: dict[str, ModuleType] = {}
        beside = {
            file.stem for file in self._folder.iterdir() if file.suffix == ".py" or file.is_dir()
        }
        self._names = {name for name in beside if not _is_installed(name)}
        self._own_name = path.stem.replace(".", "_") + "_" * _is_installed(path.stem)
        self._names.add(self._own_name)

    def run(self, only: str | None = None) -> dict[str, Any]:
        """The names that it defines. With `only`, just what that name needs is run."""
        importlib.invalidate_caches()
        module = ModuleType(self._own_name)
        module.__file__ = str(self.path.resolve())
        sys.modules[self._own_name] = module  # where pickle and dataclasses look for it
        if self.path.suffix.lower() != ".ipynb":
            self._execute(self.path.read_bytes(), str(self.path), module, only)
            return vars(module)
        vars(module)["display"] = print
        for number, cell in enumerate(code_cells(self.path), start=1):
            try:
                self._execute(cell, f"code cell {number}", module)
            except ValueError as error:  # such as one that plays against a person
                warnings.warn(f"{error} The rest of that cell was skipped.", stacklevel=2)
        return vars(module)

    def _execute(
        self, code: str | bytes, name: str, module: ModuleType, only: str | None = None
    ) -> None:
        try:
            tree = ast.parse(code, name)
            tree.body = _needed_by(only, tree.body) if only else tree.body
            with _main_also_has(partial(getattr, module)):
                exec(compile(tree, name, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            guard = ' Put that part under if __name__ == "__main__".' * isinstance(error, EOFError)
            raise ValueError(f"Running {self.path} {describe_error(error)}.{guard}") from error

    @contextmanager
    def own_classes(self) -> Iterator[None]:
        """For loading a .joblib, whose classes and functions may be from a .py file beside it."""
        with self.own_modules(), _main_also_has(self._find):
            yield

    def _find(self, name: str) -> Any:
        pattern = re.compile(rf"^(class|def) {name}\b".encode(), re.MULTILINE)
        homes = [file for file in self._folder.glob("*.py") if pattern.search(file.read_bytes())]
        homes = [file for file in homes if file.stem == self.path.stem] or homes
        if len(homes) != 1:
            raise AttributeError(f"put the code of {name} in {self.path.stem}.py, beside the model")
        return Script(homes[0]).run(only=name)[name]

    @contextmanager
    def own_modules(self) -> Iterator[None]:
        """Within this, `import helpers` means the one beside this file."""
        others = self._take_out()
        sys.modules.update(self._modules)
        sys.path.insert(0, str(self._folder))
        try:
            yield
        finally:
            sys.path.remove(str(self._folder))
            self._modules = self._take_out()
            sys.modules.update(others)

    def _take_out(self) -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] in self._names]
        return {name: sys.modules.pop(name) for name in names}


@contextmanager
def _main_also_has(find: Callable[[str], Any]) -> Iterator[None]:
    """Pickle looks for what a script defined in __main__, which is now another program."""
    main, stand_in = sys.modules["__main__"], ModuleType("__main__")

    def look_up(name: str) -> Any:
        is_mains = name.startswith("__") or name in vars(main)
        return getattr(main, name) if is_mains else find(name)

    vars(stand_in)["__getattr__"] = look_up
    sys.modules["__main__"] = stand_in
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _needed_by(name: str, statements: list[ast.stmt]) -> list[ast.stmt]:
    """The definitions that `name` rests on, and not the training that the script may do."""
    wanted, kept = {name}, set[ast.stmt]()
    imports = [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]
    libraries = {name for each in imports for name in _defined_by(each)}
    defined = {statement: _defined_by(statement, libraries) for statement in statements}
    for _ in statements:  # until nothing more can be added
        for statement in statements:
            if statement not in kept and defined[statement] & (wanted | {"*"}):
                kept.add(statement)
                nodes = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
                local = {node.id for node in nodes if isinstance(node.ctx, ast.Store)}
                local |= {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
                wanted |= {node.id for node in nodes} - local
    return [statement for statement in statements if statement in kept]


def _defined_by(statement: ast.stmt, libraries: Set[str] = frozenset()) -> set[str]:
    """The names that a statement sets or changes. Calling a library does not change it."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    names = set()
    for node in ast.walk(statement):  # W = ..., W[i] = ... and W.append(...), also in a loop
        is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        if is_call or isinstance(getattr(node, "ctx", None), ast.Store):
            root = re.match(r"\w*", ast.unparse(node))
            names.add(root[0] if root and (not is_call or root.string[root.end()] == ".") else "")
    return names - libraries


def _is_installed(name: str) -> bool:
    """A library that is in use must not be swapped, even if a file beside has its name."""
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    is_library = "site-packages" in file or "dist-packages" in file
    return is_library or name in sys.stdlib_module_names or name in ("ttt_data", "__main__")
