"""plot_units draws each weight in its own square, or says why it cannot."""

from itertools import pairwise

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.neural_network import MLPClassifier

import ttt_data as ttt
from ttt_data.game.encoding import count_inputs, input_names
from ttt_data.game.rules import Rules
from ttt_data.players.network import Network


def random_player(hidden=(10,), board="3x3x3", encoding="x-o", size=1):
    rules = Rules.parse(board)
    rng = np.random.default_rng(0)
    sizes = [count_inputs(encoding, rules), *hidden, rules.cells]
    layers = []
    for shape in pairwise(sizes):
        weights = size * rng.normal(size=shape).astype(np.float32)
        layers.append((weights, np.zeros(shape[1], dtype=np.float32)))
    return ttt.Player(r"$\mine$", Network(tuple(layers), rules, "tanh", encoding), rules)


def read_chart(chart):
    """As a reader does: {(the heading above a board, the label to its left): the board}."""
    chart.draw_without_rendering()
    [panel] = chart.axes
    assert panel.yaxis_inverted() and not panel.xaxis_inverted()
    headings = [text for text in panel.texts if text.get_text().startswith("unit")]

    boards = {}
    for mesh in panel.collections:
        left, top = mesh.get_coordinates()[0, 0]
        right, bottom = mesh.get_coordinates()[-1, -1]
        in_column = [text for text in headings if left < text.get_position()[0] < right]
        above = [text for text in in_column if text.get_position()[1] < top]
        labels = panel.get_yticklabels()
        [label] = [text for text in labels if top < text.get_position()[1] < bottom]
        boards[int(above[-1].get_text().split()[1]), label.get_text()] = mesh
    return boards


@pytest.mark.parametrize(("board", "shape"), [("3x3x3", (3, 3)), ("connect-four", (6, 7))])
def test_every_weight_is_in_its_square_and_0_is_white(board, shape):
    player = random_player(board=board)
    weights_in, weights_out = player.estimator.coefs_
    from_x, from_o = np.split(weights_in, 2)
    expected = {"X's marks": from_x.T, "O's marks": from_o.T, "votes": weights_out}

    boards = read_chart(ttt.plot_units(player))
    assert len(boards) == 30
    for (unit, label), mesh in boards.items():
        np.testing.assert_array_equal(mesh.get_array(), expected[label][unit].reshape(shape))
        largest = abs(weights_out if label == "votes" else weights_in).max()
        assert mesh.get_clim() == (-largest, largest)


@pytest.mark.parametrize(
    ("encoding", "label", "input_name"),
    [
        ("signed", "X is 1, O is -1", "square 2"),
        ("mover-opponent", "opponent's marks", "opponent on square 2"),
        ("lines", "opponent completes", "opponent's lines completed at square 2"),
        ("lines", "mover one short", "mover's lines left one short at square 2"),
    ],
)
def test_other_encodings_name_their_boards(encoding, label, input_name):
    player = random_player(encoding=encoding)
    row = input_names(encoding, player.rules).index(input_name)
    boards = read_chart(ttt.plot_units(player.estimator, units=7))
    assert boards[7, label].get_array()[0, 1] == player.estimator[-1].coefs_[0][row, 7]


def test_a_few_units_keep_their_order_and_have_their_weights_written():
    player = random_player()
    weights_in, weights_out = player.estimator.coefs_
    [panel] = ttt.plot_units(player, np.array([9, 2])).axes
    texts = [text.get_text() for text in panel.texts]
    assert texts[::28] == ["unit 9", "unit 2"]
    written = [float(text) for text in texts[29:]]
    assert written == pytest.approx([*weights_in[:, 2], *weights_out[2]], abs=0.005)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_fitted_mlp_a_file_and_a_search_draw_the_same_votes():
    inputs = np.eye(18)[:3]
    mlp = MLPClassifier((2,), max_iter=2, random_state=0).fit(inputs, [0, 4, 8])
    ttt.export(mlp, "mine.json")
    for player in (mlp, "mine.json", "mine.json@10"):
        votes = read_chart(ttt.plot_units(player))[1, "votes"].get_array()
        np.testing.assert_allclose(votes, np.diag(mlp.coefs_[1][1]), rtol=1e-6)


def test_weights_that_are_all_0_are_white():
    for mesh in read_chart(ttt.plot_units(random_player(size=0), 0)).values():
        assert (mesh.get_facecolor() > 0.95).all()


@pytest.mark.parametrize(
    ("player", "units", "words"),
    [
        ("Q", None, "not a plain neural network"),
        ("minimax", None, "not a plain neural network"),
        (random_player(hidden=(4, 4)), None, "2 hidden layers"),
        (random_player(hidden=()), None, "0 hidden layers"),
        (random_player(board="connect-four", encoding="lines"), None, "another encoding"),
        (random_player(hidden=(65,)), None, r"not 65. Choose some, as in units=range\(24\)"),
        (random_player(), [], "not 0"),
        *[(random_player(), wrong, "from 0 to 9") for wrong in (10, [-1], 1.5, "all", [True])],
    ],
)
def test_what_cannot_be_drawn_is_refused_before_anything_is(player, units, words):
    panel = Figure().subplots()
    with pytest.raises(ValueError, match=words):
        ttt.plot_units(player, units, ax=panel)
    assert not panel.has_data()
