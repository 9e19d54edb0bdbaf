"""Import the optional libraries, which only some users need and which pip installs as extras."""

from importlib import import_module
from typing import Any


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
