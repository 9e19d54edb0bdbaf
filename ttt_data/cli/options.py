"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ttt_data.agents.conventions import INPUTS
from ttt_data.catalog import BUILT_IN, TRAINED

PLAYER_HELP = (
    f"A .json or .joblib file, file.py:function, or a name: {', '.join([*BUILT_IN, *TRAINED])}."
)
PlayerName = Annotated[str, Argument(metavar="PLAYER", help=PLAYER_HELP)]
Gamma = Annotated[float | None, Option(help="Play at this gamma: 0 is uniform, inf is greedy.")]
Randomness = Annotated[float | None, Option(help="Make this share of the moves at random.")]
BoardSize = Annotated[
    str | None,
    Option("--board", help="Such as 4x4x4 or 3x3x3-misere, for players of any board."),
]
Seed = Annotated[int | None, Option(help="Makes the random choices repeatable.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, with shares as fractions of 1.")]
Out = Annotated[Path | None, Option(help="The folder to write. Default: a new one in runs/.")]
Force = Annotated[bool, Option("--force", help="Overwrite an earlier run in that folder.")]

# How to read someone's function or model.
AgentInputs = Annotated[
    str | None, Option(help=f"How an agent takes a board: {', '.join(INPUTS)}.")
]
AgentCountFrom = Annotated[
    int | None, Option(help="The number of an agent's first square: 0 or 1.")
]
AgentAnswers = Annotated[
    str | None, Option(help="scores, if an agent's numbers are no probabilities.")
]

# How to read a file of moves.
ToMove = Annotated[
    str | None,
    Option(metavar="MARK", help="The mark that moves where both have as many: x, o, 1 or -1."),
]
CountFrom = Annotated[int | None, Option(help="The number of the file's first square: 0 or 1.")]
ResultOf = Annotated[str | None, Option(help="Whose a bare win or loss is: x, o or mover.")]
Columns = Annotated[
    str | None, Option(help="Which column is what, like board=1-9,move=10. Names will do.")
]
Marks = Annotated[str | None, Option(metavar="X,O,EMPTY", help="The file's marks, like 1,0,-1.")]
Mover = Annotated[str | None, Option(metavar="MARK", help="The mark that moves in every row.")]
BoardAfter = Annotated[bool, Option("--board-after", help="Each board already holds its move.")]
