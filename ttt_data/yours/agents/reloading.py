"""Give a function as it is when its file has just been loaded, as Kaggle does for each game.

The sure way is to run the file again. Where that is too slow, as when the file trains a model, its
global variables are put back instead. That misses what is kept elsewhere, so a note says so.
"""

import copy
import gc
import random
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from ttt_data.yours.agents.printed_output import OutputCapture
from ttt_data.yours.agents.scripts import Script

# Both are in processor time. The first run also imports libraries, which later ones need not do.
MAX_RELOAD_SECONDS = 0.25
MAX_FIRST_LOAD_SECONDS = 10  # past this, a second run is not even tried

MAX_COPIED_BYTES = 1_000_000  # of one global. A larger one is more likely a model than a memory.

Namespace = dict[str, Any]


@dataclass
class LoadedFunction:
    """A function, with the globals of the modules that were run for it alone."""

    function: Callable[..., Any]
    namespaces: list[Namespace] = field(default_factory=list)

    def discard(self) -> None:
        """Free its memory now. The garbage collector might let many games' tables pile up first."""
        for namespace in self.namespaces:
            namespace.clear()


class AgentFile:
    """The file in which a function is defined. Use it within `script.own_modules()`.

    `namespace` is what `script.run()` gave, before the function `name` was ever called.
    """

    def __init__(self, script: Script, namespace: Namespace, name: str) -> None:
        self.script = script
        self._name = name
        self._first_namespace = namespace
        self._first_globals = _copy_globals(namespace)
        self._stamps = {file: _stamp(file) for file in _files_named_in(script.path)}
        self._has_been_timed = False

        self.obstacle = ""  # why it is no longer run again, in words that follow its name
        if script.seconds_to_run > MAX_FIRST_LOAD_SECONDS:
            self.obstacle = "is slow to load"

    def load_anew(self) -> LoadedFunction:
        """Return the function, with no memory of any game."""
        if any(_stamp(file) != stamp for file, stamp in self._stamps.items()):
            self.obstacle = self.obstacle or "or a file that it names has changed since it loaded"
        if not self.obstacle:
            try:
                return self._run_again()
            except (ValueError, KeyError, OSError):
                self.obstacle = "fails when it is run again"

        self._first_namespace.clear()
        self._first_namespace.update(_copy_globals(self._first_globals))
        return LoadedFunction(self._first_namespace[self._name])

    def _run_again(self) -> LoadedFunction:
        """Run the file, and the modules beside it that it imports."""
        self.script.forget_own_modules()
        modules_before = set(sys.modules)
        # What it prints or warns of as it loads has been shown once.
        with OutputCapture().capturing(), warnings.catch_warnings(action="ignore"):
            namespace = self.script.run()

        if self.script.seconds_to_run > MAX_RELOAD_SECONDS and not self._has_been_timed:
            self.obstacle = "is slow to load"
        self._has_been_timed = True

        new_modules = [sys.modules[name] for name in set(sys.modules) - modules_before]
        helpers = [vars(module) for module in new_modules if self._lies_beside(module)]
        return LoadedFunction(namespace[self._name], [namespace, *helpers])

    def _lies_beside(self, module: ModuleType) -> bool:
        file = Path(getattr(module, "__file__", None) or "")
        return file.suffix == ".py" and file.parent == self.script.path.resolve().parent


def _files_named_in(path: Path) -> list[Path]:
    """Return a file, and those beside it that it may read, such as its helpers and its weights."""
    source = path.read_bytes().decode(errors="replace")
    named = [path]
    for file in path.parent.iterdir():
        name = f"import {file.stem}" if file.suffix == ".py" else file.name
        if file.is_file() and (name in source or f"from {file.stem} import" in source):
            named.append(file)
    return named


def _stamp(file: Path) -> tuple[int, int] | None:
    """Return what changes when a file is written, or None if it is gone."""
    with suppress(OSError):
        status = file.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _copy_globals(namespace: Namespace) -> Namespace:
    """Return a deep copy of a module's globals. What is large or cannot be copied is shared."""
    names = [name for name in namespace if not name.startswith("__")]
    # deepcopy takes whatever is in this dict as copied already.
    copies = {id(part): part for name in names for part in _parts_to_share(namespace[name])}

    copied = dict(namespace)
    for name in names:
        with suppress(Exception):  # such as a module, or an open file
            more_copies = dict(copies)  # so that a failure leaves no half-made copy behind
            copied[name] = copy.deepcopy(namespace[name], more_copies)
            copies = more_copies
    return copied


def _parts_to_share(value: Any) -> list[Any]:
    """Return the value if it is large, and else its random generators, which must not repeat."""
    generators = []
    pending = [value]
    seen = set()
    size = 0
    while pending:
        part = pending.pop()
        if id(part) in seen or isinstance(part, type | ModuleType | FunctionType):
            continue
        seen.add(id(part))
        if isinstance(part, random.Random | np.random.Generator | np.random.RandomState):
            generators.append(part)
            continue
        size += sys.getsizeof(part)
        if size > MAX_COPIED_BYTES:
            return [value]
        pending += gc.get_referents(part)
    return generators
