import numpy as np
import plain
import pytest

import ttt_data as ttt
from ttt_data.game.graph import position_graph
from ttt_data.game.rollouts import random_winners
from ttt_data.game.rules import Rules, movers, place
from ttt_data.opponents.heuristic import evaluate, search_move_values
from ttt_data.opponents.solver import optimal_moves
from ttt_data.selfplay.games import random_positions

BOARDS = ["3x3x3", "3x3x3-misere", "3x4x3-gravity", "3x3x3-misere-gravity"]


@pytest.mark.parametrize("board", BOARDS)
def test_random_winners_are_those_of_random_games(board):
    rules = Rules.parse(board)
    winners = random_winners(rules.empty(100_000), rules, np.random.default_rng(0))
    exact = ttt.score(ttt.load("U", board=board)).as_x
    shares = [(winners == side).mean() for side in (1, 0, -1)]
    assert shares == pytest.approx([exact.win, exact.draw, exact.loss], abs=0.006)


def test_random_winners_go_on_from_the_position():
    boards = np.array([ttt.Board("X.O.X....")] * 50_000)
    winners = random_winners(boards, Rules(), np.random.default_rng(0))
    assert (winners == 1).mean() == pytest.approx(plain.random_wins("X.O.X....", "X"), abs=0.01)


@pytest.mark.parametrize("board", ["connect-four", "4x4x3-misere"])
def test_the_heuristic_search_is_plain_minimax_on_its_evaluation(board):
    rules = Rules.parse(board)

    def value(one, depth):
        if not depth or rules.finished(one)[0]:
            return evaluate(one, rules)[0]
        cells = np.flatnonzero(rules.legal(one))
        return max(-value(place(one, cell), depth - 1) for cell in cells)

    boards = random_positions(rules, 1)[-4:]
    expected = [value(one[None], 3) for one in boards]
    assert search_move_values(boards, 3, rules).max(axis=1) == pytest.approx(expected)


def test_the_heuristic_counts_open_lines_and_begins_in_the_centre():
    centre = np.array([ttt.Board("....X....")])
    corner = np.array([ttt.Board("X........")])
    assert evaluate(centre, Rules()) / evaluate(corner, Rules()) == pytest.approx(4 / 3)
    assert evaluate(centre, Rules()) * movers(centre) > 0
    assert ttt.load("heuristic@1", board="connect-four").move("." * 42) == 38


@pytest.mark.slow
@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("name", ["alphabeta@12", "heuristic@12", "mcts@2000"])
def test_with_enough_search_each_baseline_plays_optimally(name, board):
    player = ttt.load(name, board=board)
    rules = Rules.parse(board)
    boards = random_positions(rules, 6, first_ply=3)
    optimal = optimal_moves(position_graph(rules).find(boards), rules)
    assert (player(boards, np.random.default_rng(0)) * ~optimal).sum() == 0
    assert player.name == name


@pytest.mark.slow
def test_more_search_is_stronger():
    assert ttt.match("alphabeta@4", "alphabeta@1").points > 0.7
    strong = ttt.load("mcts@100", board="4x5x4-gravity")
    weak = ttt.load("mcts@5", board="4x5x4-gravity")
    assert ttt.match(strong, weak, games=20).points_interval[0] > 0.5


@pytest.mark.slow
def test_the_seed_decides_the_random_games_of_mcts():
    player = ttt.load("mcts@10")

    def moves(seed):
        game = ttt.play_games(player, player, 1, seed).moves[0].tolist()
        replay = repr(ttt.replay(player, player, seed))
        return player.move(".........", seed=seed), tuple(game), replay

    by_seed = [moves(seed) for seed in range(10)]
    assert by_seed == [moves(seed) for seed in range(10)]
    for same_kind in zip(*by_seed, strict=True):
        assert len(set(same_kind)) > 2
