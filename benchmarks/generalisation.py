"""Check every 4x4x4 position, for the Bigger boards notebook: python benchmarks/generalisation.py

It takes about two minutes and 2 GB, and writes data/4x4x4-optimal-share.csv.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import ttt_data as ttt
from ttt_data.game.rules import movers
from ttt_data.policy import mask

DATA = Path(__file__).parents[1] / "data"


def win_or_block(rules):
    """Win if you can, block if you must, else move at random."""
    on_line = np.eye(rules.cells)[rules.lines].sum(axis=1)  # (lines, cells)

    def policy(boards):
        sums = (rules.line_sums(boards) * movers(boards)).T
        wins, blocks = (
            ((sums == side * (rules.line - 1)) @ on_line > 0) & (boards == 0) for side in (1, -1)
        )
        return mask(np.where(wins.any(axis=1, keepdims=True), wins, blocks), boards)

    return ttt.Player("win or block", policy, rules)


def measure():
    network = ttt.load("P-4x4x4")
    players = [network, win_or_block(network.rules), ttt.load("U", board=network.rules)]
    seen = DATA / "P-4x4x4-seen.npz"
    tables = {player.name: ttt.generalisation(player, seen) for player in players}
    return pd.concat(tables, names=["player"]).reset_index("player").reset_index(drop=True)


if __name__ == "__main__":
    measure().to_csv(DATA / "4x4x4-optimal-share.csv", index=False, float_format="%.8f")
