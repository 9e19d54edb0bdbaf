"""The command `ttt move`, which prints one move.

Scripts call it once per move, so it uses argparse: Typer takes too long to load.
"""

from argparse import ArgumentParser

from ttt_data.front.loading import load
from ttt_data.players.conventions import INPUTS_HELP

MOVE_HELP = "Print the square (under gravity, the column) that a player chooses, counted from 1."


def move(arguments: list[str]) -> None:
    """Print the move that a player chooses, given the arguments that follow `ttt move`."""
    parser = _make_parser()

    # The board is whatever the parser leaves over, because one like --X-O---- looks like an option.
    words = [word for word in arguments if word != "--"]
    options, left_over = parser.parse_known_args(words)
    if len(left_over) != 1:
        parser.error(f"give one board, like XX.OO...., and only the options in --help: {left_over}")
    board = left_over[0]

    player = load(
        options.player,
        gamma=options.gamma,
        randomness=options.randomness,
        board=options.board,
        inputs=options.inputs,
        count_from=options.count_from,
        answers=options.answers,
        seed=options.seed,
    )
    cell = player.move(board, to_move=options.to_move, seed=options.seed)
    print(player.rules.number_of(cell))


def _make_parser() -> ArgumentParser:
    """Return the parser of every argument but the board."""
    parser = ArgumentParser(
        prog="ttt move",
        usage="ttt move PLAYER BOARD [options]",
        description=f"{MOVE_HELP} BOARD goes row by row, or lists the columns played: 4453.",
        epilog="Example: ttt move P XX.OO....",
        allow_abbrev=False,
    )
    parser.add_argument("player", metavar="PLAYER", help="A file, or a name such as L or P.")
    parser.add_argument("--to-move", metavar="x|o", help="Who moves, where the counts are equal.")
    parser.add_argument("--seed", type=int, help="Makes the random choice repeatable.")
    parser.add_argument("--gamma", type=float, help="0 is uniform, inf is greedy.")
    parser.add_argument("--randomness", type=float, help="The share of random moves.")
    parser.add_argument("--board", help="Rows x columns x line, for players of any board.")
    parser.add_argument("--inputs", help=INPUTS_HELP)
    parser.add_argument("--count-from", type=int, help="The number of an agent's first square.")
    parser.add_argument("--answers", help="An agent's numbers: probabilities, scores or outcome.")
    return parser
