"""The `ttt` command."""

import os
import sys
import warnings
from importlib import import_module

import typer

from ttt_data.version import VERSION

# Only the module of the command in hand is imported, so that `ttt move` starts quickly.
MODULES = {
    "train": "training",
    "sweep": "training",
    "score": "judging",
    "match": "judging",
    "beat": "judging",
    "move": "playing",
    "play": "playing",
    "export": "playing",
    "check": "checking",
}
HELP = """Teach a classifier tic-tac-toe from its own games, and then prove how good it is.

Example: ttt score L"""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments == ["--version"]:
        print(VERSION)
        return
    app = typer.Typer(
        help=HELP, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    app.callback()(lambda: None)  # or an app of one command would drop that command's name
    wanted = [name for name in arguments[:1] if name in MODULES] or MODULES
    for module in dict.fromkeys(MODULES[name] for name in wanted):
        import_module(f"ttt_data.cli.{module}").add_commands(app)
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"Note: {message}", file=sys.stderr)
        try:
            app(arguments, prog_name="ttt")
        except BrokenPipeError:  # the reader of our output has gone, as `head` does
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (ValueError, ImportError, OSError) as error:
            print(f"Error: {_describe(error)}", file=sys.stderr)
            sys.exit(2)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        where = error.filename or "the file"
        return f"Cannot use {where}: {error.strerror}. Mend that, or choose another place."
    return str(error)
