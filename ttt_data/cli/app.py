"""Build the Typer application that holds the commands, and run it."""

from importlib import import_module

from typer import Typer

from ttt_data.cli.move import MOVE_HELP

# The module of each command. Each has a function `add_commands(app, arguments)`.
COMMAND_MODULES = {
    "train": "training",
    "sweep": "sweeping",
    "score": "judging",
    "match": "judging",
    "tournament": "judging",
    "beat": "judging",
    "play": "playing",
    "export": "exporting",
    "check": "checking",
    "submit": "grading",
    "grade": "grading",
}
HELP = """Teach a classifier tic-tac-toe from its own games, and then prove how good it is.

Example: ttt score L"""


def run_app(arguments: list[str]) -> None:
    """Let Typer parse the arguments and run their command."""
    app = Typer(
        help=HELP, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    # `main` runs `ttt move` without Typer. This stand-in only lists it in the help.
    app.command("move", help=MOVE_HELP)(lambda: None)

    for name in _modules_needed(arguments):
        module = import_module(f"ttt_data.cli.{name}")
        module.add_commands(app, arguments)

    app(arguments, prog_name="ttt")


def _modules_needed(arguments: list[str]) -> list[str]:
    """Return the module of the command that the arguments name, or else all, for the help.

    We import no more than that, since training's libraries take seconds to load.
    """
    if arguments and arguments[0] in COMMAND_MODULES:
        return [COMMAND_MODULES[arguments[0]]]
    return list(dict.fromkeys(COMMAND_MODULES.values()))  # each once, in order
