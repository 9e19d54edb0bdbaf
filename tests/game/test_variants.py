"""Misere and gravity, through everything."""

import io
import math
from pathlib import Path

import numpy as np
import pytest

import ttt_data as ttt
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules
from ttt_data.game.symmetry import symmetries

MISERE, GRAVITY = "3x3x3-misere", "3x3x3-gravity"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "counts", "value", "at_random"),
    [
        (MISERE, (5478, 4520), 0, (0.288095, 0.126984, 0.667264)),
        (GRAVITY, (694, 505), 0, (0.538723, 0.191758, 0.781518)),
        ("3x4x3-gravity", (7157, 4631), 1, (0.622701, 0.044702, 0.725149)),
        ("4x4x4-gravity", (161_029, 134_289), 0, (0.280788, 0.483309, 0.768023)),
    ],
)
def test_the_known_values(board, counts, value, at_random):
    table, score = ttt.positions(board), ttt.score(ttt.load("U", board=board))
    assert (len(table), (~table["finished"]).sum()) == counts and table["value"][0] == value
    assert (score.as_x.win, score.as_x.draw, score.optimal_share) == pytest.approx(
        at_random, abs=1e-6
    )


def test_only_the_centre_holds_the_draw_in_misere():
    assert ttt.positions(MISERE)["optimal_moves"][0] == [4]


@pytest.mark.parametrize("board", [MISERE, GRAVITY, "3x4x3-gravity", "3x3x3-misere-gravity"])
def test_the_searches_agree_with_the_solver(board):
    graph = position_graph(Rules.parse(board))
    boards = graph.boards[~graph.finished]
    assert (
        ttt.load("alphabeta", board=board)(boards) == ttt.load("minimax", board=board)(boards)
    ).all()
    for row in ttt.positions(board).query("not finished")[20::40].itertuples():
        found = ttt.search(row.board, rules=board, pruning=False)
        assert np.sign(found.value) == row.value and found.move in row.optimal_moves


def test_every_symmetry_keeps_the_value_and_gravity_has_one_mirror():
    for board, count in ((MISERE, 8), (GRAVITY, 2)):
        graph, values = position_graph(Rules.parse(board)), ttt.positions(board)["value"].to_numpy()
        assert len(symmetries(graph.rules)) == count
        for order in symmetries(graph.rules):
            assert (values[graph.find(graph.boards[:, order])] == values).all()


def overconfident(board):
    """A network whose weights are all on cell 0, whether or not that is legal."""
    run = ttt.train(
        "rollout",
        board=board,
        generations=1,
        layers=2,
        epochs=1,
        width=2,
        tie_break=False,
        practice=0,
    )
    run.players["P"].network.layers[-1][1][0] = 1e4
    return run.players["P"]


def trained(recipe, **settings):
    return lambda board: ttt.train(
        recipe, board=board, games=40, generations=1, **settings
    ).generations[-1]


KINDS = {
    **{
        name: lambda board, name=name: ttt.load(name, board=board)
        for name in ("U", "simple", "minimax", "alphabeta", "medium", "hard")
    },
    "weights": lambda board: ttt.Player("k", lambda boards: np.full(boards.shape, 1 / 9), board),
    "function": lambda board: ttt.as_player(
        lambda text: range(1, len(text) + 1), board=board, answers="probabilities"
    ),
    "network": overconfident,
    "classic": trained("classic", layers=4, epochs=1, encoding="signed"),
    "logistic": trained("classic", classifier="logistic", encoding="lines"),
    "monte-carlo": trained("monte-carlo", layers=4, epochs=1, encoding="lines"),
    "coached": trained("coached", layers=4),
    "table": trained("q-learning", illegal_moves=True),
    "values": trained("dqn", layers=4, illegal_moves=True),
}


@pytest.mark.slow
@pytest.mark.parametrize("board", ["2x3x3", "3x2x2-misere", GRAVITY, "3x3x3-misere-gravity"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_player_keeps_the_contract_on_every_kind_of_rules(kind, board):
    made, graph = KINDS[kind](board), position_graph(Rules.parse(board))
    boards, illegal = graph.boards[~graph.finished], graph.children[~graph.finished] < 0
    saved = ttt.load(*ttt.export(made, "player.json"))
    assert saved.rules == graph.rules and np.allclose(saved(boards), made(boards))
    for options in ({}, {"gamma": 0}, {"gamma": math.inf}, {"gamma": 2, "randomness": 0.3}):
        chances = ttt.load(made, **options)(boards)
        assert not chances[illegal].any() and np.allclose(chances.sum(axis=1), 1)
    games = ttt.play_games(made, "U", 20)
    for moves, winner in zip(games.moves, games.winners, strict=True):
        assert ttt.Board(rules=board).play(*moves[moves >= 0]).winner == ("draw", "X", "O")[winner]
    assert ttt.weaknesses(made).unbeatable == (
        ttt.score_table([made]).filter(like="worst").sum(axis=None) == 0
    )


def test_equal_weights_are_u():
    player = ttt.Player("k", lambda boards: np.full(boards.shape, 1 / 9))
    assert ttt.score(player).as_x.win == pytest.approx(737 / 1260)


def test_a_model_that_varies_is_sampled_and_not_called_exact():
    rng = np.random.default_rng(0)
    player = ttt.Player("dice", lambda boards: rng.random(boards.shape), gamma=math.inf)
    score = ttt.match(player, "U")
    assert not score.exact and score.as_x.win == pytest.approx(737 / 1260, abs=0.02)
    assert "sampled games" in ttt.weaknesses(player).verdict()
    with pytest.raises(ValueError, match="differently each time"):
        ttt.export(player, "dice.json")


def test_rules_changed_by_a_subclass_are_never_dropped_in_silence():
    class Mine(Rules):
        def winners(self, boards):
            return -super().winners(boards)

    for make in (Mine, lambda: Mine.parse("3x3x3")):  # so no part of the package can meet one
        with pytest.raises(ValueError, match="taken for plain 3x3x3"):
            make()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("score U --board 3x3x3-gravty", "-misere or -gravity"),
        (f"play --board {MISERE} --scrabble", "plain 3x3x3"),
        (f"score L --board {MISERE}", "L plays on 3x3x3, not on 3x3x3-misere"),
        (f"move U X........ --board {GRAVITY}", "floating"),
        (f"move minimax ...X..O.. --board {GRAVITY}", "no order of turns"),
        (f"train q-learning --board {MISERE} --shaping 0.1", "nothing to pay for"),
        ("train dqn --encoding dots", "Choose from: x-o"),
    ],
)
def test_what_makes_no_sense_is_refused(command, cause, run):
    assert cause in run(*command.split(), status=2)


def test_a_board_knows_its_legal_moves():
    assert ttt.Board("XX.OO....").legal_moves == [2, 5, 6, 7, 8]
    assert ttt.Board("XXXOO....").legal_moves == []
    assert ttt.Board(rules=GRAVITY).play(7).legal_moves == [4, 6, 8]
    assert ttt.Board("XXXOO....", rules=MISERE).winner == "O"
    with pytest.raises(ValueError, match="nothing under it"):
        ttt.Board(rules=GRAVITY).play(4)
    with pytest.raises(ValueError, match="same rules"):
        ttt.load("P").move(ttt.Board(rules=MISERE))


def test_under_gravity_people_choose_columns_and_files_hold_them(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("7\n1\n1\n3\n3\n3\nn"))
    output = run("play", "simple", "--gamma=inf", "--board", GRAVITY, "--record", "games.csv")
    assert "Type a column from 1 to 3" in output and "simple at gamma inf plays column 1" in output
    assert (
        Path("games.csv").read_text().splitlines()[1]
        == "human,simple at gamma inf,1 1 1 2 3 2 3 2,O,3x3x3-gravity"
    )
    cells = ttt.read_moves("games.csv", board=GRAVITY).loc[:, "y1":"y9"].to_numpy().argmax(axis=1)
    assert cells.tolist() == [6, 3, 0, 7, 8, 4, 5, 1]
    assert run("move", "minimax", "...OO.XX.", "--board", GRAVITY) == "3\n"
    assert set(
        str(ttt.weaknesses(ttt.load("U", board=GRAVITY)).games[0]).split(".")[0][23:]
    ) <= set("123 ")


@pytest.mark.parametrize("board", [MISERE, GRAVITY])
def test_a_runs_files_read_back_under_its_rules(board):
    run = ttt.train("classic", board=board, games=100, layers=4, epochs=1, out="run")
    assert ttt.read_moves("run/data/L.csv.gz", board=board).equals(run.data["L"])
    assert str(ttt.load("run/models/L.joblib").rules) == board


def test_the_loser_of_misere_is_whoever_made_the_line():
    first = ttt.load("simple", gamma=math.inf, board=MISERE)
    assert repr(ttt.replay(first, first)).endswith("XOXOXOX..  simple (O) wins")
    kinds = {mistake.kind for mistake in ttt.weaknesses(ttt.load("U", board=MISERE), 200).mistakes}
    assert kinds == {"completes a line", "walks into a forced loss", "missed forced win"}
