"""Say what went wrong in a user's code, and in which of their lines."""

import sysconfig
from pathlib import Path
from traceback import walk_tb

# A file name that starts with one of these is not the user's code.
OTHER_CODE_PREFIXES = (
    str(Path(__file__).parents[2]),  # this package
    sysconfig.get_path("stdlib"),
    "<",  # code with no file, such as <string>
)


def describe_error(error: BaseException) -> str:
    """Return words such as "raised KeyError(3) in line 7 of agent.py"."""
    location = _location_in_user_code(error)
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return f"waited for input(){location}, where nobody can type"
    if isinstance(error, SyntaxError):
        return f"raised {type(error).__name__}({error.msg!r:.200}){location}"
    if isinstance(error, FileNotFoundError) and error.filename:  # its repr leaves out the name
        return f"raised FileNotFoundError({str(error.filename)!r:.200}){location}"
    return f"raised {error!r:.200}{location}"


def _location_in_user_code(error: BaseException) -> str:
    """Return " in line 7 of agent.py" for the user's innermost line, or "" if there is none."""
    locations = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):  # its line never ran, and so is not in the traceback
        locations.append((error.filename or "<unknown>", error.lineno or 0))

    for file, line in reversed(locations):
        if is_user_code(file):
            return f" in line {line} of {Path(file).name}"
    return ""


def is_user_code(file: str) -> bool:
    """Return whether a file is the user's own, and no part of Python or of a library."""
    is_library = "-packages" in file  # site-packages or dist-packages
    return not (is_library or file.startswith(OTHER_CODE_PREFIXES))
