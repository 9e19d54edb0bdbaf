"""Arguments and options that several commands share."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ttt_data.opponents.catalog import BUILT_IN, TRAINED
from ttt_data.yours.agents.conventions import INPUTS

PLAYER_HELP = (
    f"A .json or .joblib file, file.py:function, or a name: {', '.join([*BUILT_IN, *TRAINED])}. "
    "PLAYER@N searches N simulations; alphabeta@N and heuristic@N look N moves deep."
)
PlayerName = Annotated[str, Argument(metavar="PLAYER", help=PLAYER_HELP)]
Seed = Annotated[int | None, Option(help="Makes the random choices repeatable.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, with shares as fractions of 1.")]
Out = Annotated[Path | None, Option(help="The folder to write. Default: a new one in runs/.")]
Force = Annotated[bool, Option("--force", help="Overwrite an earlier run in that folder.")]

Command = Callable[..., None]
Options = dict[str, Any]


def option(kind: type, about: str, *names: str, metavar: str | None = None) -> Any:
    """One that may be left out."""
    return Annotated[kind | None, Option(*names, help=about, metavar=metavar)]


GAMMA = {"gamma": option(float, "Play at this gamma: 0 is uniform, inf is greedy.")}
BOARD = {"board": option(str, "Such as 4x4x4 or 3x3x3-misere, for players of any board.")}
# How to read someone's function or model.
AGENT = {
    "inputs": option(str, f"How an agent takes a board: {', '.join(INPUTS)}."),
    "count_from": option(int, "The number of an agent's first square: 0 or 1."),
    "answers": option(str, "scores, if an agent's numbers are no probabilities."),
}
# All that `load` takes.
PLAYER = GAMMA | {"randomness": option(float, "Make this share of the moves at random.")}
PLAYER |= BOARD | AGENT
# How to read a file of moves.
FILE = {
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
    """Give a command these options too. It gets them in its **keywords, None if left out."""

    def extend(command: Command) -> Command:
        *own, _ = signature(command).parameters.values()
        more = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for name, annotation in options.items()
        ]
        vars(command).update(__signature__=Signature([*own, *more]))
        command.__annotations__ = {each.name: each.annotation for each in (*own, *more)}
        return command

    return extend
