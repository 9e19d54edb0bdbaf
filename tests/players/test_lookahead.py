import json
import math
import runpy
from pathlib import Path

import numpy as np
import plain
import pytest
from common import FORMATS, ROOT

import ttt_data as ttt
from ttt_data.judge.tactics import urgent_moves
from ttt_data.selfplay.games import random_positions


@pytest.mark.slow
def test_l_with_search_is_unbeatable():
    assert ttt.weaknesses("L@600").unbeatable and not ttt.weaknesses("L").unbeatable


@pytest.mark.slow
def test_more_search_errs_less_and_is_scored_exactly():
    scores = [ttt.score(ttt.load("S", gamma=math.inf, lookahead=n)) for n in (0, 10, 30)]
    assert all(score.exact for score in scores)
    assert scores[0].optimal_share < scores[1].optimal_share < scores[2].optimal_share


@pytest.mark.parametrize("name", ["S", "Q", "DQN", "U", "P-3x4x3", "P-connect-four"])
def test_one_simulation_passes_up_no_win(name):
    player = ttt.load(f"{name}@1", gamma=1)
    boards = random_positions(player.rules, 40)
    wins, _ = urgent_moves(boards, player.rules)
    offered = wins.any(axis=1)
    assert offered.sum() > 20 and not player(boards)[offered][~wins[offered]].any()


def test_a_search_to_the_end_is_minimax(texts):
    late = [text for text in texts if text.count(".") == 4][::20]
    for text, chances in zip(late, ttt.load("U@200").probabilities(late), strict=True):
        for cell in np.flatnonzero(chances):
            assert np.sign(-plain.value(plain.after(text, cell))) == np.sign(plain.value(text))


@pytest.mark.parametrize("board", ["3x3x3-misere", "3x3x3-gravity", "3x3x3-misere-gravity"])
def test_it_knows_the_variants(board):
    table = ttt.positions(board)
    late = table[~table["finished"] & (table["board"].str.count(r"\.") <= 4)]
    chances = ttt.load("U@200", board=board).probabilities(late["board"])
    for row, optimal in zip(chances, late["optimal_moves"], strict=True):
        assert set(np.flatnonzero(row)) <= set(optimal)


@pytest.mark.parametrize("name", ["P-3x4x3@20", "P-connect-four@20"])
def test_a_board_gets_the_same_move_alone_as_in_a_batch(name):
    boards = random_positions(ttt.load(name).rules, 1)[:8]
    alone = [ttt.load(name)(board[None])[0] for board in boards]
    assert np.array_equal(ttt.load(name)(boards), alone)


@pytest.mark.parametrize("name", ["L@30", "Q@5", "medium@5", "P-connect-four@5"])
def test_it_is_saved_with_its_search(name):
    player = ttt.load(name)
    boards = random_positions(player.rules, 2)
    [file] = ttt.export(name, "player.json")
    again = ttt.load(file)
    assert (again.name, again.gamma) == (name, math.inf)
    assert np.array_equal(again(boards), player(boards))
    assert ttt.load(f"{file}@7").name == name.split("@")[0] + "@7"
    [alone] = ttt.export(f"{file}@0", "alone.json")
    assert json.loads(file.read_text())["lookahead"] == player.lookahead
    assert "lookahead" not in json.loads(alone.read_text())


def test_a_version_3_player_still_opens():
    expected = json.loads((FORMATS / "3" / "expected.json").read_text())
    player = ttt.load(FORMATS / "3" / "lookahead.json")
    assert np.allclose(player.probabilities(list(expected)), list(expected.values()), atol=1e-5)


def test_the_value_network_gives_the_move_values():
    for name in ("P-connect-four", "P-connect-four@5"):
        [win] = ttt.load(name).values(["121212"])
        [threat] = ttt.load(name).values(["12121"])
        assert win[14] == 1 and np.isnan(win).sum() == 42 - 7
        assert np.nanargmax(threat) == 14 and np.sort(threat)[5] < -0.8


def test_training_goes_on_from_the_network_alone():
    run = ttt.train("q-learning", resume="Q@10", games=10, generations=1)
    assert ttt.score(run.players["Q"]).optimal_share == 1


def test_a_version_4_player_still_opens_and_keeps_its_margin():
    expected = json.loads((FORMATS / "4" / "margin-expected.json").read_text())
    player = ttt.load(FORMATS / "4" / "margin.json")
    [copy] = ttt.export(player, "copy.json")
    assert json.loads(copy.read_text())["version"] == 4
    for opened in (player, ttt.load(copy)):
        assert np.allclose(opened.probabilities(list(expected)), list(expected.values()), atol=1e-5)

    [plain_search] = ttt.export(ttt.load(player, lookahead=8), "plain.json")
    assert "margin" not in json.loads(plain_search.read_text())


@pytest.mark.parametrize("margin", [-1, 3, math.nan, "wide", None])
def test_a_senseless_margin_is_refused(margin, tmp_path):
    document = json.loads((FORMATS / "4" / "margin.json").read_text())
    (tmp_path / "odd.json").write_text(json.dumps(document | {"margin": margin}))
    with pytest.raises(ValueError, match="damaged"):
        ttt.load("odd.json")


@pytest.mark.slow
def test_hard_has_no_favourite_game_against_a_habit():
    """Follow every game whose chance is over 35%: 21 of 40 is then rare. None may reach its end."""
    hard = ttt.load("hard", board="connect-four")
    rules = hard.rules
    habits = runpy.run_path(ROOT / "benchmarks" / "variety.py")["habits"]()
    games = [(habit, seat, rules.empty(1), 1.0) for habit in habits for seat in (0, 1)]
    for ply in range(rules.cells):
        # One search of all the boards is much quicker than a search of each.
        to_answer = [board[0] for _, seat, board, _ in games if seat == ply % 2]
        answers = iter(hard(np.int8(to_answer).reshape(-1, rules.cells)))
        likely = []
        for habit, seat, board, chance in games:
            chances = chance * (next(answers) if seat == ply % 2 else habit(board)[0])
            for cell in np.flatnonzero(chances > 0.35):
                after = board.copy()
                _, [is_over] = rules.advance(after, np.array([cell]), ply)
                assert not is_over, habit.name
                likely.append((habit, seat, after, chances[cell]))
        games = likely
        if not games:
            break


@pytest.mark.slow
def test_hard_still_beats_a_search_of_depth_5():
    hard = ttt.load("hard", board="connect-four")
    assert ttt.match(hard, "heuristic@5", games=20, openings=0).points >= 0.9


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("move L@10001 .........", "from 1 to 10,000"),
        ("move mcts@5@5 .........", "no player file"),
        ("export L@5 l.joblib", "as .json"),
    ],
)
def test_what_cannot_be_done_is_refused(arguments, cause, run):
    assert cause in run(*arguments.split(), status=2)


@pytest.mark.parametrize(("name", "count"), [("mcts", 5), ("L", -1), ("L", 2.5), ("L", "many")])
def test_a_wrong_lookahead_is_refused(name, count):
    with pytest.raises(ValueError, match="search"):
        ttt.load(name, lookahead=count)


@pytest.mark.parametrize("gamma", [3, 0.5, math.inf])
def test_taking_the_search_away_gives_the_player_its_gamma_back(gamma, boards):
    alone = ttt.load("L", gamma=gamma)
    searching = ttt.load(alone, lookahead=10)
    [file] = ttt.export(searching, "player.json")
    for source in (searching, ttt.load(searching, lookahead=5, gamma=2), file):
        again = ttt.load(source, lookahead=0)
        assert (again.name, again.gamma) == ("L", gamma)
        assert np.array_equal(again(boards), alone(boards))


def test_a_path_is_a_file_even_with_a_number_of_simulations():
    for name in ("L@5", "mcts@5"):
        with pytest.raises(FileNotFoundError):
            ttt.load(Path(name))
    ttt.export("S", "mine.json")
    assert ttt.load(Path("mine.json@5")).name == "S@5"
