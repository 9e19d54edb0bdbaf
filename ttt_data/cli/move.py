"""ttt move. Scripts call it once per move, so it uses argparse: Typer takes too long to load."""

from argparse import ArgumentParser

from ttt_data.opponents.catalog import load
from ttt_data.yours.agents.conventions import INPUTS

ABOUT = "Print the square (under gravity, the column) that a player chooses, counted from 1."


def move(arguments: list[str]) -> None:
    parser = ArgumentParser(
        "ttt move",
        usage="ttt move PLAYER BOARD [options]",
        description=f"{ABOUT} BOARD goes row by row, or lists the columns played: 4453.",
        epilog="Example: ttt move P XX.OO....",
        allow_abbrev=False,
    )
    parser.add_argument("player", metavar="PLAYER", help="A file, or a name such as L or P.")
    parser.add_argument("--to-move", metavar="x|o", help="Who moves, where the counts are equal.")
    parser.add_argument("--seed", type=int, help="Makes the random choice repeatable.")
    parser.add_argument("--gamma", type=float, help="0 is uniform, inf is greedy.")
    parser.add_argument("--randomness", type=float, help="The share of random moves.")
    parser.add_argument("--board", help="Rows x columns x line, for players of any board.")
    parser.add_argument("--inputs", help=f"How an agent takes a board: {', '.join(INPUTS)}.")
    parser.add_argument("--count-from", type=int, help="The number of an agent's first square.")
    parser.add_argument("--answers", help="scores, if an agent's numbers are no probabilities.")
    # The board is what is left over, because one like --X-O---- looks like an option.
    given, boards = parser.parse_known_args([word for word in arguments if word != "--"])
    if len(boards) != 1:
        parser.error(f"give one board, like XX.OO...., and only the options in --help: {boards}")
    loading = vars(given)
    name, to_move, seed = (loading.pop(key) for key in ("player", "to_move", "seed"))
    player = load(name, **loading)
    print(player.rules.number_of(player.move(boards[0], to_move, seed)))
