"""The entry point of the `ttt` command, which turns errors into messages and exit statuses."""

import os
import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout

from ttt_data.cli.output import PipeSafeStream
from ttt_data.system.packages import VERSION
from ttt_data.system.plain_text import printable
from ttt_data.system.signals import orderly_termination

EXIT_DONE = 0
EXIT_REJECTED_ROWS = 1  # `ttt check` found wrong rows
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130  # what shells report after Ctrl-C


def main(arguments: list[str] | None = None) -> None:
    """Run `ttt` with these arguments, or else with those of the process, and then exit."""
    if arguments is None:
        arguments = sys.argv[1:]

    # Our matrices are small. More threads gain little, and on a busy machine they lose tenfold.
    os.environ.setdefault("OMP_NUM_THREADS", "1")

    stdout = PipeSafeStream(sys.stdout)
    stderr = PipeSafeStream(sys.stderr)
    with (
        warnings.catch_warnings(),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
        orderly_termination(),
    ):
        warnings.showwarning = _show_warning
        try:
            _run_command(arguments)
        except KeyboardInterrupt:
            sys.exit(EXIT_INTERRUPTED)
        except (ValueError, ImportError, OSError) as error:
            _print_to_stderr(f"Error: {_describe_error(error)}")
            sys.exit(EXIT_BAD_INPUT)
        except MemoryError:
            advice = "Try fewer games, a smaller board or a smaller network."
            _print_to_stderr(f"Error: Out of memory. {advice}")
            sys.exit(EXIT_BAD_INPUT)
        finally:
            stdout.flush()
    sys.exit(EXIT_DONE)


def _run_command(arguments: list[str]) -> None:
    """Run the command that the arguments name. Imports are late, so that each starts quickly."""
    if arguments == ["--version"]:
        print(VERSION)
    elif arguments[:1] == ["move"]:
        from ttt_data.cli.move import move

        move(arguments[1:])
    else:
        from ttt_data.cli.app import run_app

        run_app(arguments)


def _show_warning(message: Warning | str, *_args: object, **_kwargs: object) -> None:
    """Print a warning as a plain note, without the file and line that Python would add."""
    _print_to_stderr(f"Note: {message}")


def _print_to_stderr(message: str) -> None:
    """Print a message on standard error, without any control codes that it holds."""
    print(printable(message), file=sys.stderr)


def _describe_error(error: Exception) -> str:
    """Return an error's message. One from the operating system is put as a sentence."""
    if isinstance(error, OSError) and error.strerror:
        file = error.filename or "the file"
        return f"Cannot use {file}: {error.strerror}. Mend that, or choose another place."
    return str(error)
