"""Run a user's .py file or notebook, so that it imports the files beside it and nobody else's."""

import ast
import importlib
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from ttt_data.yours.agents.errors import describe_error
from ttt_data.yours.agents.needed_statements import statements_needed_by
from ttt_data.yours.agents.notebooks import NotebookRunner, code_cells

RELATIVE_IMPORT = re.compile(rb"^\s*from +\.", re.MULTILINE)
OWN_PACKAGE = "your_package"  # its folder's own name may be one that cannot be imported


class Script:
    """A user's file, together with the modules in its folder.

    Two students may each have a helpers.py, but Python keeps one module per name. So a script's
    own modules are in `sys.modules` only while that script is in use. If it has a
    `working_folder`, that is the current directory for as long.
    """

    def __init__(self, path: Path, working_folder: Path | None = None) -> None:
        self.path = path.resolve() if working_folder else path
        self.working_folder = working_folder
        self._folder = path.resolve().parent
        self._import_folders = list(dict.fromkeys([self._folder, working_folder or self._folder]))

        self._module_name = path.stem.replace(".", "_")
        if _is_library(path.stem):
            self._module_name += "_"  # so that a file such as code.py does not replace Python's

        self._own_modules: dict[str, ModuleType] = {}  # those imported so far, kept between uses
        self.own_module_names = {self._module_name, OWN_PACKAGE}
        for folder in self._import_folders:
            self.own_module_names |= _module_names_in(folder)

        # These three tell of its latest run.
        self.seconds_to_run = 0.0  # in processor time
        self.statements: list[ast.stmt] = []
        self.doubts: list[str] = []  # a sentence for each part of a notebook that did not run

    def run(self, only: str | None = None) -> dict[str, Any]:
        """Run the file, and return the names that it defines, each with its value.

        With `only`, run just the statements of a .py file that this one name needs.
        """
        began = time.process_time()
        importlib.invalidate_caches()
        module = ModuleType(self._module_name)
        module.__file__ = str(self.path.resolve())
        sys.modules[self._module_name] = module  # where pickle and dataclasses look for it

        if self.path.suffix.lower() == ".ipynb":
            self._run_notebook(module)
        else:
            if RELATIVE_IMPORT.search(self.path.read_bytes()):
                module.__package__ = _load_package(self._folder)
            self.statements = _execute(self.path, module, only)
        self.seconds_to_run = time.process_time() - began
        return vars(module)

    def forget_own_modules(self) -> None:
        """Have the modules beside this file run anew when next imported. For use in own_modules."""
        self._pop_modules_with_own_names()

    @contextmanager
    def own_modules(self) -> Iterator[None]:
        """Make `import helpers` mean the helpers.py beside this file, within a `with` block."""
        displaced_modules = self._pop_modules_with_own_names()
        sys.modules.update(self._own_modules)
        sys.path[:0] = map(str, self._import_folders)
        try:
            with chdir(self.working_folder) if self.working_folder else nullcontext():
                yield
        finally:
            for folder in self._import_folders:
                sys.path.remove(str(folder))
            self._own_modules = self._pop_modules_with_own_names()
            sys.modules.update(displaced_modules)

    @contextmanager
    def own_classes(self) -> Iterator[None]:
        """Let a .joblib find its classes and functions in the .py files beside it, as it loads."""
        with self.own_modules(), _fallback_for_main(self._find_definition):
            yield

    def _run_notebook(self, module: ModuleType) -> None:
        """Run each code cell in the module, and then each .py file that a cell has written."""
        notebook = NotebookRunner(vars(module))
        with _fallback_for_main(partial(getattr, module)):
            for number, cell in enumerate(code_cells(self.path), start=1):
                notebook.run_cell(cell, f"code cell {number}")
        self.statements = notebook.statements
        self.doubts = notebook.doubts

        written_scripts = [file for file in notebook.written_files if file.suffix == ".py"]
        self.own_module_names |= {
            file.stem for file in written_scripts if not _is_library(file.stem)
        }
        for file in written_scripts:
            imported = sys.modules.get(file.stem)
            if getattr(imported, "__file__", None) != str(file):
                self._add_definitions(file, module)

    def _add_definitions(self, file: Path, notebook: ModuleType) -> None:
        """Give a notebook the functions of a file. One whose name is taken becomes "file.name"."""
        module = ModuleType(self._module_name)
        vars(module).update(vars(notebook), __name__=self._module_name)
        try:
            self.statements += _execute(file, module)
        except ValueError as error:
            self.doubts.append(str(error))
        for name, value in vars(module).items():
            if name not in vars(notebook):
                setattr(notebook, name, value)
            elif callable(value) and value is not getattr(notebook, name):
                setattr(notebook, f"{file.stem}.{name}", value)

    def _find_definition(self, name: str) -> Any:
        """Return the class or function of this name from the one .py file that defines it."""
        definition = re.compile(rf"^(class|def) {name}\b".encode(), re.MULTILINE)
        files = [file for file in self._folder.glob("*.py") if definition.search(file.read_bytes())]

        named_like_the_model = [file for file in files if file.stem == self.path.stem]
        if named_like_the_model:
            files = named_like_the_model
        if len(files) != 1:
            raise AttributeError(f"put the code of {name} in {self.path.stem}.py, beside the model")
        return Script(files[0]).run(only=name)[name]

    def _pop_modules_with_own_names(self) -> dict[str, ModuleType]:
        """Remove from `sys.modules`, and return, all that is named like a module of this folder."""
        popped = {}
        for name in list(sys.modules):
            top_level_name = name.partition(".")[0]
            if top_level_name in self.own_module_names:
                popped[name] = sys.modules.pop(name)
        return popped


def _execute(file: Path, module: ModuleType, only: str | None = None) -> list[ast.stmt]:
    """Run a .py file in the module, and return its statements. Any error becomes a ValueError."""
    source = file.read_bytes()
    try:
        tree = ast.parse(source, file)
        if only:
            tree.body = statements_needed_by(only, tree.body)
        with _fallback_for_main(partial(getattr, module)):
            exec(compile(tree, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        message = f"Running {file.name if file.is_absolute() else file} {describe_error(error)}."
        if isinstance(error, EOFError):  # it called input()
            message += ' Put that part under if __name__ == "__main__".'
        elif re.search("can't decode byte|null bytes|Non-UTF-8", str(error)):
            message += " Save the file as UTF-8."
        raise ValueError(message) from error
    return tree.body


def _load_package(folder: Path) -> str:
    """Make `from .helpers import rule` work in a folder. Return the name of its package."""
    top = folder
    while (top.parent / "__init__.py").is_file() and top != top.parent:
        top = top.parent
    package = ModuleType(OWN_PACKAGE)
    package.__package__ = OWN_PACKAGE
    package.__path__ = [str(top)]
    sys.modules[OWN_PACKAGE] = package
    if (top / "__init__.py").is_file():
        _execute(top / "__init__.py", package)
    return ".".join([OWN_PACKAGE, *folder.relative_to(top).parts])


@contextmanager
def _fallback_for_main(find: Callable[[str], Any]) -> Iterator[None]:
    """Within a `with` block, look up with `find` any name that the module `__main__` lacks.

    A script that pickles its own class records it as part of `__main__`. When we load that pickle,
    `__main__` is another program.
    """
    real_main = sys.modules["__main__"]

    def look_up(name: str) -> Any:
        if name.startswith("__") or name in vars(real_main):
            return getattr(real_main, name)
        return find(name)

    stand_in = ModuleType("__main__")
    vars(stand_in)["__getattr__"] = look_up
    sys.modules["__main__"] = stand_in
    try:
        yield
    finally:
        sys.modules["__main__"] = real_main


def _module_names_in(folder: Path) -> set[str]:
    """Return the names that can be imported from a folder, other than those of libraries."""
    names = {path.stem for path in folder.iterdir() if path.suffix == ".py" or path.is_dir()}
    return {name for name in names if not _is_library(name)}


def _is_library(name: str) -> bool:
    """Return whether this is a module of Python or a library in use, which must not be swapped."""
    if name in sys.stdlib_module_names or name in ("ttt_data", "__main__"):
        return True
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    return "site-packages" in file or "dist-packages" in file
