"""Check every 4x4x4 position, for the Bigger boards notebook: python benchmarks/generalisation.py

It takes about two minutes and 2 GB, and writes data/4x4x4-optimal-share.csv.
"""

from pathlib import Path

import numpy as np
import pandas as pd

import ttt_data as ttt

DATA = Path(__file__).parents[1] / "data"


def win_or_block(rules):
    """Win if you can, block if you must, else move at random."""

    def weigh(boards):
        wins, blocks = rules.wins_and_blocks(boards)
        return np.where(wins.any(axis=1, keepdims=True), wins, blocks)  # all 0 means any move

    return ttt.Player("win or block", weigh, rules)


def measure():
    network = ttt.load("P-4x4x4")
    players = [network, win_or_block(network.rules), ttt.load("U", board=network.rules)]
    seen = DATA / "P-4x4x4-seen.npz"
    tables = {player.name: ttt.generalisation(player, seen) for player in players}
    return pd.concat(tables, names=["player"]).reset_index("player").reset_index(drop=True)


if __name__ == "__main__":
    measure().to_csv(DATA / "4x4x4-optimal-share.csv", index=False, float_format="%.8f")
