"""Retrain shipped players at their defaults and seed 0: python -m ttt_data.shipped [NAME ...]"""

import sys
from pathlib import Path

from ttt_data.datasets.seen import seen_file
from ttt_data.experiments.training import train
from ttt_data.opponents.catalog import SHIPPED
from ttt_data.players.json_format import to_json
from ttt_data.system.storage import write_atomically

# The file's name: its recipe, its board, and the player's name in that run.
SOURCES = {
    "S": ("classic", "3x3x3", "S"),
    "L": ("classic", "3x3x3", "L"),
    "M": ("monte-carlo", "3x3x3", "M"),
    "P": ("rollout", "3x3x3", "P"),
    "Q": ("q-learning", "3x3x3", "Q"),
    "DQN": ("dqn", "3x3x3", "DQN"),
    "DDQN": ("double-dqn", "3x3x3", "DDQN"),
    "P-3x4x3": ("rollout", "3x4x3", "P"),
    "P-4x4x4": ("rollout", "4x4x4", "P"),
    "P-connect-four": ("coached", "connect-four", "P"),
}


def main(names: list[str]) -> None:
    if not set(names) <= set(SOURCES):
        sys.exit(f"Choose from: {', '.join(SOURCES)}.")
    for name in names or SOURCES:
        recipe, board, player = SOURCES[name]
        run = train(recipe, board=board)
        files = {SHIPPED / f"{name}.json": to_json(run.players[player])}
        if name == "P-4x4x4":  # the one player that does not see every position
            files[Path("data") / f"{name}-seen.npz"] = seen_file(run.seen)
        write_atomically(files)
        games, generations = run.scores["games"].iloc[-1], len(run.scores) - 1
        print(f"{name}: {generations} generations, {games:,} games, {run.seconds:.0f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
