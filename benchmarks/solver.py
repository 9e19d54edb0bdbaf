"""Connect Four players against a perfect solver, which only judges: no player ever sees it.

The solver is Markus Thill's bitbully, in the peers' environment. With no players named, the
shipped one's errors are saved for the Connect Four notebook.
"""

import json
import subprocess
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import ttt_data as ttt
from ttt_data.game.rules import CONNECT_FOUR as RULES
from ttt_data.policy import first_nonempty, sample

PLAYERS = ["P-connect-four@600", "P-connect-four", "heuristic@5", "alphabeta@5", "U"]
BASELINE = "heuristic@5"
PHASES = {"opening": range(14), "middle": range(14, 28), "end": range(28, 42)}  # discs played
PER_PHASE = 1000
GAMES, VARIED = 200, 12  # of Thill's test; and the moves in which its solver varies
SOLVE = """
import json, sys, bitbully
solver = bitbully.BitBully()
for line in sys.stdin:
    scores = solver.score_all_moves(bitbully.Board(json.loads(line)))
    print(json.dumps([scores.get(column) for column in range(7)]), flush=True)
"""


def solve(solver, columns):
    """Each column's score after these moves: above 0 wins, and NaN is full."""
    print(json.dumps(columns), file=solver.stdin, flush=True)
    return np.array(json.loads(solver.stdout.readline()), dtype=float)


def positions(seed):
    """From games of `medium`, which wins and blocks. No two are the same, or from one game."""
    rng, player = np.random.default_rng(seed), ttt.load("medium", board=RULES, randomness=0.1)
    for phase, plies in PHASES.items():
        games, found = ttt.play_games(player, player, 30 * PER_PHASE, rng), {}
        for moves, boards in zip(games.moves, games.boards(), strict=True):
            ply = rng.choice(plies)
            if moves[ply] >= 0 and len(found) < PER_PHASE:
                found[boards[ply].tobytes()] = phase, boards[ply], (moves[:ply] % 7).tolist()
        yield from found.values()


def errors(solver, players, seed):
    """How often each player throws away a win or a draw."""
    phases, boards, games = zip(*positions(seed), strict=True)
    results = np.sign([solve(solver, game) for game in tqdm(games, "Solving", disable=None)])
    is_error = results < np.nanmax(results, axis=1, keepdims=True)
    found = pd.DataFrame(index=pd.Index(phases, name="phase"))
    for name in tqdm(players, disable=None):
        chances = ttt.load(name, board=RULES)(np.array(boards))
        found[name] = (RULES.per_choice(chances) * is_error).sum(axis=1)
    table = found.groupby("phase", sort=False).mean()
    table.loc["all"] = found.mean()
    print(table.map("{:.1%}".format).to_string())
    for name in found.columns.drop(BASELINE) if BASELINE in found else []:
        lead = found[BASELINE] - found[name]
        print(f"{name}'s lead on {BASELINE}: {lead.mean():.1%} +- {1.96 * lead.sem():.1%}")
    return table


def thills_test(solver, name, seed):
    """The player begins, and so could always win. The solver takes any chance that it is given.

    While it is lost, it at first only blocks, and else plays at random. Later it holds out for as
    long as it can.
    """
    rng, player = np.random.default_rng(seed), ttt.load(name, board=RULES)
    columns, boards, winners = np.zeros((GAMES, 0), int), RULES.empty(GAMES), []
    for ply in tqdm(range(RULES.cells), name, disable=None):
        if ply % 2:
            scores = np.array([solve(solver, game) for game in columns.tolist()])
            best = np.nanmax(scores, axis=1, keepdims=True)
            varied = first_nonempty(RULES.wins_and_blocks(boards)[1], RULES.legal(boards))
            is_varying = (best < 0) & (ply < VARIED)
            chances = np.where(is_varying, RULES.per_choice(varied), scores == best)
        else:
            chances = RULES.per_choice(player(boards))
        choices = sample(chances, rng)
        results, is_over = RULES.advance(
            boards, RULES.landing_cells(RULES.legal(boards), choices), ply
        )
        winners += results[is_over].tolist()
        columns, boards = np.column_stack([columns, choices])[~is_over], boards[~is_over]
        if is_over.all():
            break
    points = (pd.Series(winners) + 1) / 2
    tally = "{} won, {} drawn, {} lost".format(*map(winners.count, (1, 0, -1)))
    print(f"{name} in Thill's test: {points.mean():.1%} +- {1.96 * points.sem():.1%}; {tally}")


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("peers_python")
    parser.add_argument("players", nargs="*")
    parser.add_argument("--seed", type=int, default=2026, help="of the positions and games")
    given = parser.parse_args()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([given.peers_python, "-c", SOLVE], **pipes) as solver:
        table = errors(solver, given.players or PLAYERS, given.seed)
        for name in given.players or PLAYERS[:3]:
            thills_test(solver, name, given.seed)
    if not given.players:
        table.round(5).to_csv(Path(__file__).parents[1] / "data" / "connect-four-errors.csv")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
