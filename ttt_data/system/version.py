"""The version of this package, and of the libraries that a saved player records."""

from functools import cache

VERSION = "1.3.0"


@cache
def library_versions() -> dict[str, str]:
    """Return the versions of this package and of the libraries that train a player, by name."""
    from importlib.metadata import version  # slow to import, and seldom needed

    versions = {"ttt_data": VERSION}
    for library in ("numpy", "pandas", "scikit-learn"):
        versions[library] = version(library)
    return versions
