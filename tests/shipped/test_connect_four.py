import io
from pathlib import Path

import numpy as np
import pytest

import ttt_data as ttt
from ttt_data.game.encoding import position_codes
from ttt_data.game.rules import Rules
from ttt_data.game.symmetry import unique_boards
from ttt_data.judge.tactics import tactics_per_board, urgent_moves
from ttt_data.learners.coached import recipe
from ttt_data.learners.coached.examples import DISCOUNT, TACTICS_GAMES, TD_LAMBDA, lambda_return
from ttt_data.learners.coached.games import evaluate_moves
from ttt_data.learners.generation import random_network
from ttt_data.players.lookahead import move_values
from ttt_data.selfplay.games import random_positions

NAME = "P-connect-four"


def test_the_shipped_player_beats_alphabeta_with_no_search():
    player, rival = ttt.load(NAME), ttt.load("alphabeta", board="connect-four")
    result = ttt.match(player, rival, games=8)
    assert result.as_x.win + result.as_o.win > 2 * 0.7
    assert player.network.holds == "logits" and not player.model.searches


def test_it_plays_by_column(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join("1111" * 2)))
    output = run("play", "--board", "connect-four", "--as", "o")
    assert f"{NAME} plays column 4." in output
    assert run("move", NAME, "." * 28 + "OOO...." + "XXX....") == "4\n"


def test_two_boards_with_one_hash_stay_apart():
    digits, rest = [], 2**64
    for _ in range(42):
        digits.append((rest + 1) % 3 - 1)
        rest = (rest - digits[-1]) // 3
    boards = np.array([digits, [0] * 42, digits], dtype=np.int8)
    assert len(set(position_codes(boards))) == 1
    different, places = unique_boards(boards)
    assert len(different) == 2 and (different[places] == boards).all()


@pytest.mark.parametrize(("board", "value"), [("3x3x3-gravity", 1), ("3x3x3-misere-gravity", -1)])
def test_a_move_that_ends_the_game_needs_no_guess(board, value):
    network = random_network(
        Rules.parse(board), "lines", (4, 1), np.random.default_rng(0), "values"
    )
    boards = np.asarray(ttt.Board("...OO.XX.", rules=board))[None]
    [values] = move_values(network, boards, network.rules.legal(boards))
    assert values[8] == value and (abs(values[:2]) < 1).all()
    assert evaluate_moves(network, boards)[0, 2] == value


@pytest.mark.slow
def test_the_classifier_alone_takes_its_wins_in_positions_of_random_play():
    player = ttt.load(NAME)
    boards = random_positions(player.rules, 2000)
    passed, offered, *_ = tactics_per_board(urgent_moves(boards, player.rules), player(boards)).sum(
        axis=0
    )
    assert offered > 5000 and passed / offered < 0.002
    assert player.move(".....................OOX...OXOX..XOOOX.XXX") % 7 + 1 == 2


def test_the_lambda_return_corrects_only_after_a_good_move():
    values, next_targets = np.array([[0.2, -0.5]] * 3), np.array([-0.6, -0.6, np.nan])
    expected = [0.2 + TD_LAMBDA * (DISCOUNT * 0.6 - 0.2), 0.2, 0.2]
    assert lambda_return(values, np.array([0, 1, 0]), next_targets) == pytest.approx(expected)


@pytest.mark.slow
def test_the_value_network_is_saved_so_that_training_can_go_on():
    player = ttt.load(NAME)
    again = ttt.train("coached", resume=NAME, games=4, generations=1).players["P"]
    assert np.allclose(
        again.network.value_network.layers[0][0],
        player.network.value_network.layers[0][0],
        atol=0.01,
    )
    assert ttt.match(again, "U", games=50).as_o.win > 0.95
    [module] = ttt.export(NAME, "player.mjs")
    assert b'coach\\":null' in Path(module).read_bytes()


@pytest.mark.slow
def test_coaching_teaches_a_small_game():
    settings = {"games": 20_000, "generations": 60, "layers": 32, "randomness": 0.3}
    run = ttt.train("coached", board="3x3x3-gravity", **settings)
    assert run.scores["optimal_share"].iloc[-1] > 0.95


@pytest.mark.slow
def test_fine_tuning_teaches_wins_and_blocks_and_counts_its_games(monkeypatch):
    def trained():
        settings = {"games": 40, "generations": 1, "layers": 32, "learning_rate": 0.02}
        return ttt.train("coached", board="3x3x3-gravity", **settings).players["P"]

    monkeypatch.setattr(recipe, "GAMES_PER_BATCH", 20)
    plain = trained()
    monkeypatch.setattr(recipe, "FINE_TUNING_GAMES_SHARE", 5)
    fine_tuned = trained()
    assert fine_tuned.origin["games"] == 40 + 10 * (20 + TACTICS_GAMES)
    assert ttt.score(fine_tuned).wins_passed_up < ttt.score(plain).wins_passed_up / 4
