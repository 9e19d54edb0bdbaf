"""Define the arguments and options that several commands share.

Typer builds a command from its function: each parameter becomes an argument or an option, as its
annotation says, and the docstring becomes the text of --help.
"""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ttt_data.opponents.names import ALL_NAMES
from ttt_data.players.conventions import INPUTS_HELP
from ttt_data.system.storage import new_folder

Command = Callable[..., None]
Options = dict[str, Any]  # the annotation of each option, by the name of its parameter

PLAYER_HELP = (
    f"A .json or .joblib file, file.py:function, or a name: {', '.join(ALL_NAMES)}. "
    "PLAYER@N searches N simulations; alphabeta@N and heuristic@N look N moves deep."
)
# What may follow a file's name in a player, as in agent.py:choose or L.json@100.
FUNCTION_AND_LOOKAHEAD = r"(:\w+)?(@\d+)?$"

PlayerName = Annotated[str, Argument(metavar="PLAYER", help=PLAYER_HELP)]
Seed = Annotated[int | None, Option(help="Makes the random choices repeatable.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, with shares as fractions of 1.")]
Out = Annotated[Path | None, Option(help="The folder to write. Default: a new one in runs/.")]
Force = Annotated[bool, Option("--force", help="Overwrite an earlier run in that folder.")]


def option(kind: type, help_text: str, *flags: str, metavar: str | None = None) -> Any:
    """Return the annotation of an option that may be left out.

    Without `flags`, Typer names it after its parameter: `count_from` becomes --count-from.
    """
    return Annotated[kind | None, Option(*flags, help=help_text, metavar=metavar)]


GAMMA_OPTION = {"gamma": option(float, "Play at this gamma: 0 is uniform, inf is greedy.")}
RANDOMNESS_OPTION = {"randomness": option(float, "Make this share of the moves at random.")}
BOARD_OPTION = {"board": option(str, "Such as 4x4x4 or 3x3x3-misere, for players of any board.")}

# How to call someone's function or model, and how to read its answer.
AGENT_OPTIONS = {
    "inputs": option(str, INPUTS_HELP),
    "count_from": option(int, "The number of an agent's first square: 0 or 1."),
    "answers": option(str, "An agent's numbers: probabilities, scores or outcome."),
}

# How to load a player. These are passed on to `load`.
PLAYER_OPTIONS = GAMMA_OPTION | RANDOMNESS_OPTION | BOARD_OPTION | AGENT_OPTIONS

# How to read a file of moves.
FILE_OPTIONS = {
    "columns": option(str, "Which column is what, like board=1-9,move=10. Names will do."),
    "marks": option(str, "The file's marks, like 1,0,-1.", metavar="X,O,EMPTY"),
    "mover": option(str, "The mark that moves in every row.", metavar="MARK"),
    "board_after": option(bool, "Each board already holds its move.", "--board-after"),
    "to_move": option(str, "Who moves where both have as many: x, o, 1 or -1.", metavar="MARK"),
    "count_from": option(int, "The number of the file's first square: 0 or 1."),
    "result_of": option(str, "Whose a bare win or loss is: x, o or mover."),
    "moves_of": option(str, "Keep one player's moves, won or not: X, O or a name.", metavar="NAME"),
}


def with_options(options: Options) -> Callable[[Command], Command]:
    """Return a decorator that gives a command these options, after its own.

    The command's last parameter must be `**keywords`. The options arrive there, as None if they
    were left out.
    """

    def add_options(command: Command) -> Command:
        parameters = list(signature(command).parameters.values())
        parameters.pop()  # the `**keywords`, whose place the options take
        for name, annotation in options.items():
            parameters.append(
                Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            )

        # Typer reads both of these.
        command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return add_options


def split_label(argument: str) -> tuple[str, str]:
    """Return the label and the value of an argument such as Grandma=easy. No label gives "".

    An = that is only a part of a file's path makes no label.
    """
    label, _, value = argument.partition("=")
    path = Path(re.sub(FUNCTION_AND_LOOKAHEAD, "", argument))
    if label and value and not path.expanduser().exists():
        return label, value
    return "", argument


def output_folder(out: Path | None, default_name: str) -> AbstractContextManager[Path]:
    """Return, for a `with` block, the folder that --out names, or else a new one in runs/."""
    if out:
        return nullcontext(out)
    return new_folder(Path("runs") / default_name)
