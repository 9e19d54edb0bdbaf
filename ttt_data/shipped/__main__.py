"""Retrain the shipped players, each at its recipe's defaults and seed 0.

In a clone, run `python -m ttt_data.shipped [NAME ...]`. With no names, it retrains them all.
"""

import sys
from pathlib import Path

from ttt_data.datasets.seen import seen_file_bytes
from ttt_data.experiments.training import train
from ttt_data.opponents.names import SHIPPED_FOLDER
from ttt_data.players.json_format import to_json
from ttt_data.system.storage import write_atomically

# The name of each file -> its recipe, its board, and what that recipe calls the player.
TRAINING_RUNS = {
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
    """Retrain the players with these names, or all of them if the list is empty."""
    if any(name not in TRAINING_RUNS for name in names):
        sys.exit(f"Choose from: {', '.join(TRAINING_RUNS)}.")

    for name in names or TRAINING_RUNS:
        retrain(name)


def retrain(name: str) -> None:
    """Train one shipped player, replace its file, and print what the training took."""
    recipe, board, name_in_run = TRAINING_RUNS[name]
    run = train(recipe, board=board)

    files = {SHIPPED_FOLDER / f"{name}.json": to_json(run.players[name_in_run])}
    if name == "P-4x4x4":
        # Its generalisation is measured on the positions that it never saw, so record the rest.
        files[Path("data") / f"{name}-seen.npz"] = seen_file_bytes(run.seen)
    write_atomically(files)

    n_generations = len(run.scores) - 1  # the first row is the player before training
    n_games = run.scores["games"].iloc[-1]
    print(f"{name}: {n_generations} generations, {n_games:,} games, {run.seconds:.0f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
