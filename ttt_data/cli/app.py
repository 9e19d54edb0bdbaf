"""Build the Typer application that holds the commands, and run it."""

from collections.abc import Collection
from importlib import import_module

from typer import Typer

from ttt_data.cli.move import MOVE_HELP

# The module of each command. There, the function of the same name is the command.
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

    for name in _names_needed(arguments[:1], COMMAND_MODULES):
        module = import_module(f"ttt_data.cli.{COMMAND_MODULES[name]}")
        if name == "train":
            recipes = _names_needed(arguments[1:2], module.RECIPES)
            app.add_typer(module.train_app(recipes), name=name)
        else:
            app.command(name)(getattr(module, name))

    app(arguments, prog_name="ttt")


def _names_needed(typed: list[str], names: Collection[str]) -> Collection[str]:
    """Return only the name that was typed, if it is one of these, or else all, for the help.

    Building a command imports its libraries, and those of a learner take seconds to load.
    """
    return typed if typed and typed[0] in names else names
