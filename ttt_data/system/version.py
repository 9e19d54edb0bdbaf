"""The versions that a saved player records."""

from functools import cache

VERSION = "1.2.0"


@cache
def library_versions() -> dict[str, str]:
    from importlib.metadata import version  # slow to import, and seldom needed

    libraries = ("numpy", "pandas", "scikit-learn")
    return {"ttt_data": VERSION} | {name: version(name) for name in libraries}
