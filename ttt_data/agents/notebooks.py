"""Run a user's notebook in IPython, as Run All would, but going on after an error."""

import re
import sys
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from ttt_data.agents.candidates import code_cells
from ttt_data.agents.faults import fault_of
from ttt_data.agents.job import Seen
from ttt_data.agents.scripts import Names

# The cell magics that hand the cell to another program.
OTHER_PROGRAMS = ("bash", "cmd", "perl", "pypy", "python", "python3", "ruby", "script", "sh")


class Shell(InteractiveShell):
    """IPython's shell, which records each error, and lists shell commands without running them."""

    seen: Seen
    cell_name = ""

    def system(self, command: str) -> SList:
        """Leave out `!command`. The magics `%pip` and `%ls` come through here too."""
        shown = command.replace(sys.executable, "python").strip()
        note = f"The shell command in {self.cell_name} was not run: {shown:.80}"
        if re.match(r"python3? \S+\.py", shown):  # its own program, which may do the training
            self.seen.doubts[shown] = note + "."
        else:
            self.seen.notes.append(note + ".")
        return SList()

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList:
        """Leave out `files = !ls`."""
        return self.system(cmd)

    def showtraceback(self, exc_tuple: Any = None, *arguments: Any, **options: Any) -> None:
        """Record an error. IPython calls this for one in a cell, and for one under `%run`."""
        error: Any = (exc_tuple or sys.exc_info())[1]
        doubt = f"{self.cell_name.capitalize()} failed, and the rest was run: it {fault_of(error)}."
        self.seen.doubts.setdefault(self.cell_name, doubt)

    def showsyntaxerror(self, *arguments: Any, **options: Any) -> None:
        """Record a syntax error."""
        self.showtraceback()

    showindentationerror = showsyntaxerror

    async def run_code(self, *arguments: Any, **options: Any) -> bool:
        """Run one statement, and say that it did not fail, so that the rest of its cell is run."""
        await super().run_code(*arguments, **options)  # type: ignore[no-untyped-call]
        return False

    def enable_gui(self, gui: Any = None) -> None:
        """Do nothing, since there is no window. `%matplotlib` calls this."""


def run_notebook(file: Path, seen: Seen) -> Names:
    """Run each code cell, in a new namespace, and return the names that they define."""
    shell: Any = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.seen = seen
    shell.init_create_namespaces()
    shell.init_user_ns()
    shell.init_sys_modules()  # its namespace becomes that of `__main__`, as in Jupyter
    shell.compile.get_code_name = lambda *_: shell.cell_name  # which errors show as their file
    for name in OTHER_PROGRAMS:
        shell.register_magic_function(lambda line, cell: shell.system(cell), "cell", name)

    for number, cell in enumerate(code_cells(file), start=1):
        shell.cell_name = f"code cell {number}"
        shell.run_cell(cell, silent=True)
    names: Names = shell.user_ns
    return names
