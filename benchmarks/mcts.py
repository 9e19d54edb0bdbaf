"""A player against OpenSpiel's MCTS.

Each opening of two random moves is played twice, once in each seat. The games go side by side, so
the player is asked about many boards at once.
"""

import time
from argparse import ArgumentParser
from collections import Counter

import numpy as np
import pyspiel
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import ttt_data as ttt
from ttt_data.game.rules import place
from ttt_data.judge.intervals import Sample
from ttt_data.policy import sample

SIMULATIONS = 1000
ALONE = 30  # boards on which the player is timed once more, one at a time


def mcts_bot(game, seed):
    """The C++ MCTS with the settings of OpenSpiel's own example, its solver on."""
    evaluator = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed)
    return pyspiel.MCTSBot(game, evaluator, 2, SIMULATIONS, 1000, True, seed, False)


def play(player, seat, openings, rng, seconds, asked):
    """The player's points in each game. Adds to the `seconds` and the boards `asked` by side."""
    rules, game = player.rules, ttt.openspiel_game(player.rules)
    bot, states = mcts_bot(game, seed=seat), [game.new_initial_state() for _ in openings]
    live, boards = states, rules.empty(len(states))
    for ply in tqdm(range(rules.cells), f"As {'XO'[seat]}", disable=None):
        if ply < openings.shape[1]:
            choices = openings[:, ply]
        else:
            side, start = "the player" if ply % 2 == seat else "MCTS", time.perf_counter()
            if side == "MCTS":
                choices = np.array([bot.step(state) for state in live])
            else:
                choices = rules.choice_of(sample(player(boards), rng))
            seconds[side] += time.perf_counter() - start
            asked[side] += list(boards)
        for state, choice in zip(live, choices, strict=True):
            state.apply_action(choice)
        boards = place(boards, rules.landing_cells(rules.legal(boards), choices))
        boards = boards[[not state.is_terminal() for state in live]]
        if not (live := [state for state in live if not state.is_terminal()]):
            break
    return [(state.returns()[seat] + 1) / 2 for state in states]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("player")
    parser.add_argument("games", type=int, nargs="?", default=200)
    parser.add_argument("--board", help="for a player that can play on any")
    given = parser.parse_args()
    player, rng = ttt.load(given.player, board=given.board), np.random.default_rng(0)
    rules, seconds, asked = player.rules, Counter(), {"the player": [], "MCTS": []}
    openings = np.array(
        [rng.choice(rules.choices, 2, replace=rules.gravity) for _ in range(given.games // 2)]
    )
    points = [play(player, seat, openings, rng, seconds, asked) for seat in (0, 1)]

    for mark, tally in zip("XO", map(Counter, points), strict=True):
        print(f"as {mark}: {tally[1]} won, {tally[0.5]} drawn, {tally[0]} lost")
    as_x, as_o = (2 - 2 * np.array(points)).astype(int)  # 0 won, 1 drawn, 2 lost
    pairs = np.bincount(3 * as_x + as_o, minlength=9).reshape(3, 3)
    share, (low, high) = Sample(pairs, given.games, len(openings), 2).points()
    print(f"points: {share:.1%} (95% interval {low:.1%} to {high:.1%})")
    for side, boards in asked.items():
        print(f"{side}: {1000 * seconds[side] / len(boards):.2f} ms a move")
    alone = []
    for board in rng.permutation(asked["the player"])[:ALONE]:
        start = time.perf_counter()
        player(board[None])
        alone.append(1000 * (time.perf_counter() - start))
    print(f"the player, alone: {np.mean(alone):.2f} ms a move, and {max(alone):.2f} at most")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
