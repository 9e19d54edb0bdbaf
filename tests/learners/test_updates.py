"""The update rules of Q-learning and the DQNs, on cases worked by hand."""

import numpy as np
import pytest

import ttt_data as ttt
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.learners import dqn, q_learning
from ttt_data.learners.experience import Transitions, collect_transitions, q_targets
from ttt_data.learners.network_trainer import NetworkTrainer
from ttt_data.players.models import Table


def array(text):
    return np.asarray(ttt.Board(text))[None]


def transition(before, move, after, reward=0.0):
    finished = ttt.Board(after).winner is not None
    columns = ([move], [reward], array(after), [finished], [False])
    return Transitions(array(before), *map(np.array, columns))


def values(**by_cell):
    row = np.zeros((1, 9))
    for name, value in by_cell.items():
        row[0, int(name[1])] = value
    return row


AGAINST_OPPONENT = transition("XOXOX....", 5, "XOXOXO.X.")  # O moves, X replies, O is next
SELF_PLAY = transition("XOXOXO...", 7, "XOXOXO.X.")  # X moves, and O is next


def test_the_maximum_is_over_legal_moves_even_if_all_are_negative():
    assert q_targets(AGAINST_OPPONENT, values(c6=-0.5, c8=-0.8), dqn.Dqn(discount=1)) == [-0.5]
    assert q_targets(AGAINST_OPPONENT, values(c6=-0.5, c8=-0.8), dqn.Dqn(discount=0.9)) == [-0.45]


def test_an_occupied_square_with_the_top_value_is_ignored():
    assert q_targets(AGAINST_OPPONENT, values(c0=9, c6=0.2, c8=0.1), dqn.Dqn(discount=1)) == [0.2]


def test_the_other_sides_value_is_negated():
    assert q_targets(SELF_PLAY, values(c6=-0.5, c8=-0.8), dqn.Dqn(discount=1)) == [0.5]


def test_a_finished_game_does_not_bootstrap():
    assert q_targets(
        transition("XX.OO....", 2, "XXXOO....", reward=1), np.full((1, 9), 5.0), dqn.Dqn(discount=1)
    ) == [1]


def test_double_dqn_values_the_move_that_the_online_network_chooses():
    target, online = values(c6=0.9, c8=0.1), values(c0=5, c6=0.2, c8=0.3)
    assert q_targets(AGAINST_OPPONENT, target, dqn.Dqn(discount=1)) == [0.9]
    assert q_targets(AGAINST_OPPONENT, target, dqn.Dqn(discount=1), online) == [0.1]
    assert q_targets(AGAINST_OPPONENT, target, dqn.Dqn(discount=1), target) == [0.9]


def test_the_losers_last_move_goes_down_and_a_draw_ranks_above_it():
    table = Table(np.zeros((len(position_graph(TIC_TAC_TOE)), 9)), TIC_TAC_TOE, "values")
    board = "XOXXOO.X."  # O to move: 6 draws, and 8 lets X win at 6
    for transitions in [
        transition("XOXXOO.XO", 6, "XOXXOOXXO", reward=1),
        transition(board, 8, "XOXXOO.XO"),
        transition("XOXXOOOX.", 8, "XOXXOOOXX"),
        transition(board, 6, "XOXXOOOX."),
    ]:
        q_learning.update(table, transitions, q_learning.QLearning(learning_rate=0.5, discount=0.9))
    assert table.outputs(array(board))[0, [6, 8]] == pytest.approx([0, 0.5 * 0.9 * -0.5])


def test_shaping_pays_for_winning_or_blocking_only():
    boards = array("XX.OO....").repeat(3, axis=0)
    assert q_learning.wins_or_blocks(boards, np.array([2, 5, 8]), TIC_TAC_TOE).tolist() == [
        True,
        True,
        False,
    ]


def test_a_dqn_update_has_an_error_at_the_played_move_alone():
    network = ttt.load("DQN").model
    trainer = NetworkTrainer(network, 0.001, 200, alpha=0)
    transitions = transition("XX.OO....", 2, "XXXOO....", reward=-5)
    errors = dqn.update(trainer, network, transitions, dqn.Dqn())
    assert errors == pytest.approx(-5 - network.outputs(transitions.boards)[:, 2], abs=1e-5)
    change = trainer.network.layers[-1][1] - network.layers[-1][1]
    assert np.flatnonzero(change).tolist() == [2] and change[2] < 0


@pytest.mark.parametrize("opponent", [None, "U"])
def test_an_illegal_move_happens_only_if_allowed_and_loses(opponent):
    for allowed in (False, True):
        settings, rng = dqn.Dqn(illegal_moves=allowed), np.random.default_rng(0)
        rival = opponent and ttt.load(opponent)
        transitions = Transitions.concatenate(
            collect_transitions(np.zeros_like, rival, 200, 0.5, settings, rng)
        )
        illegal = transitions.boards[np.arange(len(transitions.moves)), transitions.moves] != 0
        assert illegal.any() == allowed
        assert transitions.finished[illegal].all() and (transitions.rewards[illegal] == -1).all()
        assert transitions.finished.sum() == 200


def test_misses_fall_as_it_discovers_the_rules():
    settings = {"games": 60_000, "generations": 6, "final_exploration": 0.1}
    misses = ttt.train("q-learning", illegal_moves=True, **settings).scores["misses"]
    assert misses.iloc[-1] < misses.iloc[1] / 3


def test_training_against_u_learns_both_seats():
    last = ttt.train("q-learning", opponent="U", games=50_000, generations=1).scores.iloc[-1]
    assert last["win_x"] > 0.95 and last["win_o"] > 0.8


@pytest.mark.parametrize(("replay", "ages"), [(True, {0, 1, 2}), (False, {0})])
def test_the_dqn_learns_from_its_latest_transitions(replay, ages, monkeypatch):
    moves, drawn = iter(range(6)), []
    monkeypatch.setattr(dqn, "REPLAY_BUFFER_SIZE", 150)  # three batches
    monkeypatch.setattr(
        dqn, "collect_transitions", lambda *_: [transition("." * 9, next(moves), "X........")] * 50
    )
    monkeypatch.setattr(dqn, "update", lambda *given: drawn.append(given[2].moves) or np.zeros(1))
    ttt.train("dqn", games=6 * dqn.GAMES_PER_BATCH, generations=1, replay=replay)
    assert set(5 - drawn[-1]) == ages
