"""Libraries that only some users need, and that come with an extra."""

from importlib import import_module
from typing import Any


def import_extra(module: str, extra: str) -> Any:
    """The module. An error tells one that is missing from one that is there but broken."""
    install = f'pip install ".[{extra}]"'
    try:
        return import_module(module)
    except Exception as error:  # a clash of versions can raise anything
        if isinstance(error, ModuleNotFoundError) and error.name == module:
            raise ImportError(f"This needs {module}. In a clone: {install}") from None
        raise ImportError(
            f"{module} is installed, but fails to load ({type(error).__name__}: {error}). "
            f"For versions that fit together, run this in a clone and a new environment: {install}"
        ) from error
