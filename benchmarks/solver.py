"""How often Connect Four players throw away a win or a draw, by a perfect solver.

Usage: python benchmarks/solver.py PEERS_PYTHON [PLAYER]

The solver is Markus Thill's bitbully, in the peers' environment. It only judges: no player ever
sees it. Without a PLAYER, the shipped one's results are saved for the Bigger boards notebook.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import ttt_data as ttt
from ttt_data.game.rules import Rules

RULES = Rules.parse("connect-four")
PHASES = {"opening": range(14), "middle": range(14, 28), "end": range(28, 42)}  # discs played
PER_PHASE, SEED = 1000, 0
SOLVE = """
import json, sys, bitbully
solver = bitbully.BitBully()
scores = [solver.score_all_moves(bitbully.Board(game)) for game in json.load(sys.stdin)]
print(json.dumps([[each.get(column) for column in range(7)] for each in scores]))
"""


def positions():
    """From games of `medium`, which wins and blocks. No two are the same, or from one game."""
    rng, player = np.random.default_rng(SEED), ttt.load("medium", board=RULES, randomness=0.1)
    for phase, plies in PHASES.items():
        games, found = ttt.play_games(player, player, 30 * PER_PHASE, rng), {}
        for moves, boards in zip(games.moves, games.boards(), strict=True):
            ply = rng.choice(plies)
            if moves[ply] >= 0 and len(found) < PER_PHASE:
                found[boards[ply].tobytes()] = phase, boards[ply], (moves[:ply] % 7).tolist()
        yield from found.values()


def main(peers_python, name=None):
    phases, boards, games = zip(*positions(), strict=True)
    print(f"Solving {len(boards):,} positions.", file=sys.stderr)
    solved = subprocess.check_output([peers_python, "-c", SOLVE], input=json.dumps(games).encode())
    results = np.sign(np.array(json.loads(solved), dtype=float))  # NaN for a full column
    is_error = results < np.nanmax(results, axis=1, keepdims=True)
    players = {"network": name or "P-connect-four", "alpha-beta, depth 5": "alphabeta", "U": "U"}
    errors = pd.DataFrame(index=pd.Index(phases, name="phase"))
    for label, player in players.items():
        by_cell = ttt.load(player, board=RULES)(np.array(boards))
        errors[label] = (by_cell.reshape(-1, 6, 7).sum(axis=1) * is_error).sum(axis=1)
    table = errors.groupby("phase", sort=False).mean()
    table.loc["all"] = errors.mean()
    print(table.map("{:.1%}".format))
    lead = errors.iloc[:, 1] - errors.iloc[:, 0]
    print(f"The network's lead on alpha-beta: {lead.mean():.1%} +- {1.96 * lead.sem():.1%}")
    if name is None:
        table.round(5).to_csv(Path(__file__).parents[1] / "data" / "connect-four-errors.csv")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
