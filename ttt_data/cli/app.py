"""The Typer application that holds the commands."""

from importlib import import_module

from typer import Typer

from ttt_data.cli.move import ABOUT

# Only the module of the command in hand is imported, since training's libraries take seconds.
MODULES = {
    "train": "training",
    "sweep": "sweeping",
    "score": "judging",
    "match": "judging",
    "tournament": "judging",
    "beat": "judging",
    "play": "playing",
    "export": "playing",
    "check": "checking",
    "grade": "grading",
}
HELP = """Teach a classifier tic-tac-toe from its own games, and then prove how good it is.

Example: ttt score L"""


def run(arguments: list[str]) -> None:
    app = Typer(
        help=HELP, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    app.command("move", help=ABOUT)(lambda: None)  # only to be listed: main runs it
    wanted = [name for name in arguments[:1] if name in MODULES] or MODULES
    for module in dict.fromkeys(MODULES[name] for name in wanted):
        import_module(f"ttt_data.cli.{module}").add_commands(app, arguments)
    app(arguments, prog_name="ttt")
