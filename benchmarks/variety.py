"""Does a Connect Four player repeat its games against a person with a fixed habit?

It plays each habit from the empty board, in each seat. A match against `heuristic@5` then shows
what the variety costs.
"""

import math
from argparse import ArgumentParser

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import ttt_data as ttt
from ttt_data.game.rules import CONNECT_FOUR as RULES
from ttt_data.players.models import Function
from ttt_data.policy import first_nonempty

GAMES_PER_HABIT = 40
FROM_THE_LEFT = (0, 1, 2, 3, 4, 5, 6)
FROM_THE_RIGHT = (6, 5, 4, 3, 2, 1, 0)
FROM_THE_CENTRE = (3, 2, 4, 1, 5, 0, 6)


def habit(name, columns, is_careful=False):
    """A player that takes the first of these columns with room. If careful, it wins and blocks."""
    liking = RULES.columns - np.argsort(columns)

    def weights(boards):
        allowed = RULES.legal(boards)
        if is_careful:
            allowed = first_nonempty(*RULES.wins_and_blocks(boards), allowed)
        return allowed * np.tile(liking, RULES.rows)

    return ttt.Player(name, Function(weights, RULES, deterministic=True), RULES, gamma=math.inf)


def habits():
    return [
        habit("left", FROM_THE_LEFT),
        habit("right", FROM_THE_RIGHT),
        habit("centre", FROM_THE_CENTRE),
        habit("careful left", FROM_THE_LEFT, is_careful=True),
        habit("careful centre", FROM_THE_CENTRE, is_careful=True),
    ]


def count_commonest_game(x, o, rng):
    games = ttt.play_games(x, o, GAMES_PER_HABIT, rng)
    _, counts = np.unique(games.moves, axis=0, return_counts=True)
    return counts.max()


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("player", nargs="?", default="hard")
    parser.add_argument("--games", type=int, default=200, help="per seat, against heuristic@5")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    player = ttt.load(given.player, board=RULES)
    rng = np.random.default_rng(given.seed)

    counts = {}
    for opponent in habits():
        as_x = count_commonest_game(player, opponent, rng)
        as_o = count_commonest_game(opponent, player, rng)
        counts[opponent.name] = {"as X": as_x, "as O": as_o}
    print(f"How many of {GAMES_PER_HABIT} games were the commonest one:")
    print(pd.DataFrame(counts).to_string(), flush=True)

    for openings in (0, 4):
        score = ttt.match(player, "heuristic@5", games=given.games, openings=openings, seed=rng)
        print(f"\nAfter {openings} random moves:\n{score}", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
