"""The `ttt` command."""

import os
import sys
import warnings

from ttt_data.version import VERSION


def main(arguments: list[str] | None = None) -> None:
    """Exits with 0 when done, 1 if `check` rejected rows, 2 on bad input and 130 on Ctrl-C."""
    # Our matrices are small. More threads gain little, and on a busy machine they lose tenfold.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"Note: {message}", file=sys.stderr)
        try:
            _run(sys.argv[1:] if arguments is None else arguments)
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:  # the reader of our output has gone, as `head` does
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (ValueError, ImportError, OSError) as error:
            print(f"Error: {_describe(error)}", file=sys.stderr)
            sys.exit(2)
    sys.exit(0)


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
