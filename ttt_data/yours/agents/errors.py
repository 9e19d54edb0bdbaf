"""What went wrong in someone's code, and in which of their lines."""

import sysconfig
from pathlib import Path
from traceback import walk_tb

# Code that is not theirs: ours, Python's, and what has no file.
OTHERS = (str(Path(__file__).parents[2]), sysconfig.get_path("stdlib"), "<")


def describe_error(error: BaseException) -> str:
    """Such as "raised KeyError(3) in line 7 of agent.py"."""
    places = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    what = f"raised {error!r:.200}"
    if isinstance(error, SyntaxError):
        what = f"raised {type(error).__name__}({error.msg!r:.200})"
        places.append((error.filename or "<", error.lineno or 0))
    own = [f" in line {line} of {Path(file).name}" for file, line in places if _is_theirs(file)]
    where = "".join(own[-1:])
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return f"waited for input(){where}, where nobody can type"
    return what + where


def _is_theirs(file: str) -> bool:
    return not (file.startswith(OTHERS) or "-packages" in file)
