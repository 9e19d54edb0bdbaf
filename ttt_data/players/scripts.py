"""Run a user's .py file, with the files beside it as its own modules and nobody else's."""

import importlib
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any


class Script:
    def __init__(self, path: Path) -> None:
        self.path, self._folder = path, path.resolve().parent
        self._modules: dict[str, ModuleType] = {}
        beside = {
            file.stem for file in self._folder.iterdir() if file.suffix == ".py" or file.is_dir()
        }
        self._names = {name for name in beside if not _is_installed(name)}

    def run(self) -> dict[str, Any]:
        """The names that it defines."""
        importlib.invalidate_caches()
        try:
            return runpy.run_path(str(self.path), run_name=self.path.stem)
        except (Exception, SystemExit) as error:
            raise ValueError(f"Running {self.path} raised {error!r}.") from error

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


def _is_installed(name: str) -> bool:
    """A library that is in use must not be swapped, even if a file beside has its name."""
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    is_library = "site-packages" in file or "dist-packages" in file
    return is_library or name in sys.stdlib_module_names or name in ("ttt_data", "__main__")
