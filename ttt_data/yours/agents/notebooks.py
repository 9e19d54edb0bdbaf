"""Run a user's notebook without a kernel, as Run All would."""

import ast
import codeop
import json
import linecache
import re
import sys
from pathlib import Path
from typing import Any

from ttt_data.yours.agents.errors import describe_error

# These only time the Python code that follows them, or hide what it prints.
WRAPPING_MAGICS = ("time", "prun", "capture")
# These change nothing that an agent could depend on.
HARMLESS_MAGICS = ["matplotlib", "pip", "conda", "load_ext", "autoreload", "config", "pinfo"]
HARMLESS_MAGICS += ["ls", "pwd", "markdown", "html", "latex"]
HARMLESS_COMMAND = re.compile(
    r"\s*(\S+ -m |uv )?(pip|ttt(_data)? (score|match|beat|submit)|ls|pwd|nvidia-smi)\b[^;&|]*$"
)


def code_cells(path: Path) -> list[str]:
    """Return the text of each code cell."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(f"{path.name} is cut short, or is no notebook. Save it again.") from None


class NotebookRunner:
    """Runs cells in a namespace, and records all that fails or is left out.

    IPython turns a line such as `%time train()` into a call of `get_ipython().run_line_magic`.
    This class stands in for what `get_ipython()` returns.
    """

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.statements: list[ast.stmt] = []  # all that were run
        self.written_files: list[Path] = []  # by %%writefile
        self.doubts: list[str] = []
        self._cell_name = ""
        self._compile = codeop.Compile()  # remembers `from __future__ import ...`
        namespace.update(__name__="__main__", display=print, get_ipython=lambda: self)

    def run_cell(self, source: str, cell_name: str) -> None:
        """Run each statement of a cell. After one that fails, the next is still run."""
        # Imported here, since it takes half a second.
        from IPython.core.inputtransformer2 import TransformerManager

        self._cell_name = cell_name
        try:
            python = TransformerManager().transform_cell(source)  # type: ignore[no-untyped-call]
            statements = ast.parse(python, cell_name).body
        except (SyntaxError, ValueError, RuntimeError) as error:
            self.doubts.append(f"{cell_name.capitalize()} was skipped: it {describe_error(error)}.")
            return

        # `inspect.getsource` looks here.
        linecache.cache[cell_name] = (len(python), None, python.splitlines(True), cell_name)
        for statement in statements:
            self.statements.append(statement)
            try:
                module: Any = ast.Module([statement], type_ignores=[])
                exec(self._compile(module, cell_name, "exec"), self.namespace)
            except (Exception, SystemExit) as error:  # such as from playing against a person
                self.doubts.append(f"It {describe_error(error)}, and went on from there.")

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        """Carry out a cell that begins with `%%name line`."""
        if name in WRAPPING_MAGICS:
            self.run_cell(cell, self._cell_name)
        elif name in ("writefile", "file"):
            self._write_file(line, cell)
        elif name not in HARMLESS_MAGICS:
            self._skip(f"%%{name}")

    def run_line_magic(self, name: str, line: str) -> Any:
        """Carry out `%name line`, and return its value."""
        if name not in WRAPPING_MAGICS:
            if name not in HARMLESS_MAGICS:
                self._skip(f"%{name} {line}")
            return None
        statements = ast.parse(line, self._cell_name).body
        self.statements += statements
        is_expression = len(statements) == 1 and isinstance(statements[0], ast.Expr)
        code = compile(line, self._cell_name, "eval" if is_expression else "exec")
        return eval(code, self.namespace, sys._getframe(1).f_locals)

    def system(self, command: str) -> list[str]:
        """Leave out `!command`."""
        if not HARMLESS_COMMAND.match(command):
            self._skip(f"!{command}")
        return []

    getoutput = system  # for `files = !ls`

    def _write_file(self, line: str, text: str) -> None:
        option, _, rest = line.strip().partition(" ")
        appends = option in ("-a", "--append")
        name = rest if appends else line
        file = Path(name.strip().strip("\"'"))
        old_text = file.read_text("utf-8", errors="replace") if file.is_file() else ""
        new_text = old_text + text if appends else text
        if new_text != old_text:  # a file that keeps changing is not loaded anew for each game
            file.write_text(new_text, "utf-8")
        if file.resolve() not in self.written_files:
            self.written_files.append(file.resolve())

    def _skip(self, what: str) -> None:
        self.doubts.append(f"{what.strip():.60} in {self._cell_name} was not run.")
