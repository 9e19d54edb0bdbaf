"""The `ttt` command."""

import os
import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout

from ttt_data.cli.output import Forgiving
from ttt_data.system.plain_text import printable
from ttt_data.system.signals import orderly_termination
from ttt_data.system.version import VERSION


def main(arguments: list[str] | None = None) -> None:
    """Exits with 0 when done, 1 if `check` rejected rows, 2 on bad input and 130 on Ctrl-C."""
    # Our matrices are small. More threads gain little, and on a busy machine they lose tenfold.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    out, err = Forgiving(sys.stdout), Forgiving(sys.stderr)
    with (
        warnings.catch_warnings(),
        redirect_stdout(out),
        redirect_stderr(err),
        orderly_termination(),
    ):
        warnings.showwarning = lambda message, *_, **__: _tell(f"Note: {message}")
        try:
            _run(sys.argv[1:] if arguments is None else arguments)
        except KeyboardInterrupt:
            sys.exit(130)
        except (ValueError, ImportError, OSError) as error:
            _tell(f"Error: {_describe(error)}")
            sys.exit(2)
        except MemoryError:
            _tell("Error: Out of memory. Try fewer games, a smaller board or a smaller network.")
            sys.exit(2)
        finally:
            out.flush()
    sys.exit(0)


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _run(arguments: list[str]) -> None:
    if arguments == ["--version"]:
        print(VERSION)
    elif arguments[:1] == ["move"]:
        from ttt_data.cli.move import move

        move(arguments[1:])
    else:
        from ttt_data.cli.app import run

        run(arguments)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        where = error.filename or "the file"
        return f"Cannot use {where}: {error.strerror}. Mend that, or choose another place."
    return str(error)
