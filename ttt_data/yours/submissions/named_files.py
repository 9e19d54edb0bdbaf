"""Find the files that some code names, by reading its text. Nothing is run."""

import os
import re
from pathlib import Path

from ttt_data.yours.agents.notebooks import code_cells
from ttt_data.yours.submissions.archives import is_archive, is_visible

CODE_SUFFIXES = (".py", ".ipynb")
# Text between two quotes. A quote may end one text and begin the next: we would rather find more.
QUOTED = re.compile(r"""(?<=["'])[^"'\n]{1,200}(?=["'])""")
FROM_IMPORT = re.compile(r"^[ \t]*from +(\.*)([\w.]*) +import +(\([^)]*|.*)", re.MULTILINE)
PLAIN_IMPORT = re.compile(r"^[ \t]*import +([\w., ]+)", re.MULTILINE)


def is_code(file: Path) -> bool:
    """Return whether a file is a .py or a notebook."""
    return file.suffix.lower() in CODE_SUFFIXES


def split_function_name(location: str) -> tuple[str, str]:
    """Split "agent.py:choose" into its file and "choose". With no function, the name is ""."""
    file, _, function = location.rpartition(":")
    if is_code(Path(file)) or is_archive(Path(file)):
        return file, function
    return location, ""


def source_of(file: Path) -> str:
    """Return the code in a .py or a notebook, or "" if there is none to be read."""
    try:
        if file.suffix.lower() == ".ipynb":
            return "\n".join(code_cells(file))
        if file.suffix.lower() == ".py":
            return file.read_text("utf-8-sig", errors="replace")
    except (OSError, ValueError):  # running it will say why
        pass
    return ""


def paths_named_by(file: Path) -> set[str]:
    """Return the relative paths that a file's code may import or open."""
    source = source_of(file)
    paths = {text for text in QUOTED.findall(source) if _may_be_relative_path(text)}

    for modules in PLAIN_IMPORT.findall(source):
        for module in re.findall(r"[\w.]+", modules):
            paths |= _paths_of_module(module)
    for dots, package, names in FROM_IMPORT.findall(source):
        upward = "../" * (len(dots) - 1)
        modules = [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
        for module in modules:
            paths |= {upward + path for path in _paths_of_module(module)}
        if dots:
            paths.add(f"{upward}__init__.py")
    return paths


def files_needed_by(file: Path, working_folder: Path) -> list[Path]:
    """Return the files and folders that some code names, directly or through other code."""
    found = [file]
    for known in found:  # the list grows as we go through it
        for path in sorted(paths_named_by(known)):
            for folder in (known.parent, file.parent, working_folder):
                named = Path(os.path.normpath(folder / path))
                if named not in found and _exists(named):
                    found.append(named)
    return found[1:]


def find_working_folder(file: Path, root: Path) -> Path:
    """Return the folder from which a file is meant to be run.

    That is its own, unless more of what it names is found from a folder above it, up to `root`.
    """

    def n_found(folder: Path) -> int:
        found = files_needed_by(file, folder)
        return len({path.name for path in found if path.is_file()} - {"__init__.py"})

    folders = [folder for folder in file.parents if folder.is_relative_to(root)]
    return max(folders, key=n_found)


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (Path.exists raises if any text is too long a name)


def _may_be_relative_path(text: str) -> bool:
    parts = [part for part in re.split(r"[/\\]", text) if part not in ("", ".", "..")]
    is_absolute = text.startswith(("/", "\\")) or ":" in text
    return bool(parts) and not is_absolute and all(is_visible(part) for part in parts)


def _paths_of_module(module: str) -> set[str]:
    """Return the files that `import a.b` may run: a.py, a/__init__.py, a/b.py and so on."""
    parts = [part for part in module.split(".") if part]
    paths = set()
    for length in range(1, len(parts) + 1):
        path = "/".join(parts[:length])
        paths |= {f"{path}.py", f"{path}/__init__.py"}
    return paths
