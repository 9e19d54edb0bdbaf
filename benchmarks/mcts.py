"""A trained player against OpenSpiel's MCTS: python benchmarks/mcts.py PLAYER [GAMES]

Each opening of two random moves is played twice, once in each seat.
"""

import sys
import time
from collections import Counter

import numpy as np
import pyspiel
from scipy.stats import t
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import ttt_data as ttt

SIMULATIONS = 1000


def mcts_bot(game, seed):
    """The C++ MCTS with the settings of OpenSpiel's own example, its solver on."""
    evaluator = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed)
    return pyspiel.MCTSBot(game, evaluator, 2, SIMULATIONS, 1000, True, seed, False)


def main(path, n_games=200):
    player = ttt.load(path)
    game, rng = ttt.openspiel_game(player.rules), np.random.default_rng(0)
    bots = {player.name: ttt.openspiel_bot(player, seed=0), "MCTS": mcts_bot(game, seed=0)}
    seconds, points = {name: [] for name in bots}, {"X": [], "O": []}
    for _ in tqdm(range(int(n_games) // 2), disable=None):
        opening = rng.choice(player.rules.choices, 2, replace=player.rules.gravity)
        for seat, mark in enumerate("XO"):
            state = game.new_initial_state()
            for cell in opening:
                state.apply_action(cell)
            while not state.is_terminal():
                name = player.name if state.current_player() == seat else "MCTS"
                start = time.perf_counter()
                action = bots[name].step(state)
                seconds[name].append(time.perf_counter() - start)
                state.apply_action(action)
            points[mark].append((state.returns()[seat] + 1) / 2)

    for mark, results in points.items():
        tally = Counter(results)
        print(f"as {mark}: {tally[1]} won, {tally[0.5]} drawn, {tally[0]} lost")
    pairs = np.mean(list(points.values()), axis=0)
    margin = t.ppf(0.975, len(pairs) - 1) * pairs.std(ddof=1) / len(pairs) ** 0.5
    print(f"points: {pairs.mean():.1%} +- {margin:.1%} (95% interval)")
    for name, times in seconds.items():
        print(f"{name}: {1000 * np.mean(times):.2f} ms a move")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
