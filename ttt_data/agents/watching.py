"""Record what someone's code opens, looks for and imports while it runs.

The hooks stay for good, so this is only for an agent's own process.
"""

import importlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import FrameType
from typing import Any

from ttt_data.agents.archives import absolute
from ttt_data.agents.faults import is_installed, is_user_code
from ttt_data.agents.job import Job, Seen

# What any program may touch: the system, Python, and this process's own temporary folder.
SYSTEM_FOLDERS = ("/dev", "/etc", "/proc", "/sys", "/usr", os.environ.get("WINDIR", "/usr"))
# What these modules look for is their own business, whoever called them.
LOOKS_FOR_ITSELF = ("importlib", "linecache", "inspect", "ttt_data.players.json_format")
MAX_LISTED_BYTES = 50_000_000  # a larger file is not lent just because its folder is listed
# The audit events whose first argument is a path, and what each does with it.
ACTIONS = {
    "sqlite3.connect": "read",
    "os.chdir": "read",
    "os.mkdir": "write",
    "os.listdir": "list",
    "os.scandir": "list",
}


class Watcher:
    """Fills in `seen`. If the job has a lender, it also fetches each file just before its use."""

    def __init__(self, job: Job, seen: Seen) -> None:
        self._job = job
        self._seen = seen
        self._is_busy = False  # since looking at a file would set off the hooks again
        self._common_folders = [*SYSTEM_FOLDERS, sys.prefix, sys.base_prefix, tempfile.gettempdir()]

    def start(self) -> None:
        """Install the hooks."""
        sys.addaudithook(self._on_event)
        sys.meta_path.append(self)
        # No audit event tells of a test for a file. On Windows, the last two do not call the first.
        for module, name in ((os, "stat"), (os.path, "exists"), (os.path, "isfile")):
            setattr(module, name, self._watched(getattr(module, name)))

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        """Note an import that is about to fail. The last finder is asked about no other."""
        if self._job.lender:
            last_part = name.rpartition(".")[2]
            for folder in list(path or sys.path):
                for ending in (".py", "/__init__.py", ""):
                    self._note(Path(folder, last_part + ending), "fetch")
            importlib.invalidate_caches()
            if spec := PathFinder.find_spec(name, path):
                return spec

        frame: Any = sys._getframe(1)
        while frame.f_globals.get("__name__", "").startswith("importlib"):
            frame = frame.f_back
        is_for_a_pickle = frame.f_code.co_name == "find_class"
        is_wanted = is_user_code(frame.f_code.co_filename) or is_for_a_pickle
        if is_wanted and name not in sys.stdlib_module_names:
            self._seen.missing_modules.add(name)
        return None

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = arguments
            self._note(path, "write" if flags & (os.O_WRONLY | os.O_TRUNC) else "read")
        elif event == "exec":  # a module that is imported from its .pyc is never opened
            self._note(getattr(arguments[0], "co_filename", None), "run")
        elif event in ACTIONS:
            self._note(arguments[0] or ".", ACTIONS[event])

    def _watched(self, test: Callable[..., Any]) -> Callable[..., Any]:
        def watched_test(path: Any, *arguments: Any, **options: Any) -> Any:
            self._note(path, "look")
            return test(path, *arguments, **options)

        return watched_test

    def _note(self, name: Any, action: str) -> None:
        """Record one use of a path, unless it is a library's or the system's."""
        if self._is_busy or not isinstance(name, str | os.PathLike):
            return
        self._is_busy = True
        with suppress(OSError, ValueError, TypeError):  # it is no path, as the code will find out
            path = absolute(name)
            if is_user_code(str(path)):
                self._record(path, action)
        self._is_busy = False

    def _record(self, path: Path, action: str) -> None:
        seen = self._seen
        is_inside = path.is_relative_to(self._job.root)
        is_wanted = _is_wanted_by_user_code(sys._getframe(), path, is_inside, action)
        if is_inside and self._job.lender and (is_wanted or action != "list"):
            self._fetch(path, self._job.lender, with_content=action == "list")
        if not is_inside and any(map(path.is_relative_to, self._common_folders)):
            return

        if action == "write":
            seen.written[path] = None
        elif action in ("read", "run") and path.is_file():
            is_own = is_inside or is_wanted or action == "run"
            if is_own and path not in seen.written and path.suffix != ".pyc":
                seen.read.add(path)
        elif action != "run" and is_wanted and not path.exists():
            seen.looked_for.add(path)
            if action == "read":
                seen.failed_to_read.add(path)

    def _fetch(self, path: Path, lender: Path, with_content: bool = False) -> None:
        """Copy a file from the lender. A folder is made empty, or with what lies directly in it."""
        original = lender / path.relative_to(self._job.root)
        if original.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
        if original.is_dir():
            path.mkdir(exist_ok=True)
            for entry in original.iterdir() if with_content else []:
                if entry.stat().st_size < MAX_LISTED_BYTES:
                    self._fetch(path / entry.name, lender)
        elif original.is_file() and not path.exists() and path not in self._seen.borrowed:
            shutil.copyfile(original, path)
            self._seen.borrowed.add(path)


def _is_wanted_by_user_code(
    frame: FrameType | None, path: Path, is_inside: bool, action: str
) -> bool:
    """Return whether the user's code asked for a path, by itself or as in `np.load(path)`."""
    is_direct = True
    while frame and not is_user_code(frame.f_code.co_filename):
        if frame.f_globals.get("__name__", "").startswith(LOOKS_FOR_ITSELF):
            return False
        if frame.f_code.co_name == "rmtree":  # its names do not start from the current folder
            return False
        is_direct = is_direct and not is_installed(frame.f_code.co_filename)
        frame = frame.f_back
    if frame is None:
        return False

    # A library also looks for its own settings and caches, in ~/.cache and in many other places.
    is_hidden = str(path).startswith(f"{Path.home()}{os.sep}.")
    return is_direct or is_inside or (action == "read" and not is_hidden)
