"""The versions of this package and its libraries, and the optional libraries: the extras."""

from functools import cache
from importlib import import_module
from typing import Any

VERSION = "1.3.0"


@cache
def library_versions() -> dict[str, str]:
    """Return the versions of this package and of the libraries that train a player, by name."""
    from importlib.metadata import version  # slow to import, and seldom needed

    versions = {"ttt_data": VERSION}
    for library in ("numpy", "pandas", "scikit-learn"):
        versions[library] = version(library)
    return versions


def import_extra(module: str, extra: str) -> Any:
    """Import and return a module that the extra named `extra` installs.

    If that fails, the ImportError says whether the module is missing, or installed but broken.
    """
    install = f'pip install ".[{extra}]"'
    try:
        return import_module(module)
    except Exception as error:  # a clash of versions can raise anything
        is_missing = isinstance(error, ModuleNotFoundError) and error.name == module
        if is_missing:
            raise ImportError(f"This needs {module}. In a clone: {install}") from None
        raise ImportError(
            f"{module} is installed, but fails to load ({type(error).__name__}: {error}). "
            f"For versions that fit together, run this in a clone and a new environment: {install}"
        ) from error
