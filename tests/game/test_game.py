from itertools import combinations

import numpy as np
import plain
import pytest

import ttt_data as ttt
from ttt_data.game.encoding import from_one_hot, one_hot
from ttt_data.game.graph import position_graph
from ttt_data.game.number_scrabble import CARDS
from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.game.symmetry import canonical, unique_boards
from ttt_data.game.text import board_texts, parse_positions

GRAPH = position_graph(TIC_TAC_TOE)


def test_the_known_counts_of_positions(boards):
    assert (len(GRAPH), len(boards)) == (5478, 4520)
    assert np.bincount(GRAPH.winners[GRAPH.finished] + 1).tolist() == [316, 16, 626]
    assert len(unique_boards(canonical(GRAPH.boards, TIC_TAC_TOE))[0]) == 765
    assert len(unique_boards(canonical(boards, TIC_TAC_TOE))[0]) == 627


@pytest.mark.slow
def test_rules_agree_with_plain_ones_everywhere():
    texts = board_texts(GRAPH.boards)
    for text, children in zip(texts, GRAPH.children, strict=True):
        assert ttt.Board(text).winner == plain.winner(text)
        expected = [] if plain.winner(text) else [plain.after(text, c) for c in plain.free(text)]
        assert [texts[child] for child in children if child >= 0] == expected


@pytest.mark.slow
def test_number_scrabble_by_sums_alone_is_the_same_game():
    seen = set()

    def visit(first, second):
        if (first, second) in seen:
            return
        seen.add((first, second))
        won = [any(sum(three) == 15 for three in combinations(h, 3)) for h in (first, second)]
        table = set(range(1, 10)) - first - second
        expected = "X" if won[0] else "O" if won[1] else None if table else "draw"
        board = ["X" if card in first else "O" if card in second else "." for card in CARDS]
        assert ttt.Board(board).winner == expected
        for card in table if expected is None else ():
            visit(*((first | {card}, second) if len(table) % 2 else (first, second | {card})))

    visit(frozenset(), frozenset())
    assert len(seen) == 5478


def test_one_hot_has_x_first_and_reads_back(boards):
    inputs = one_hot(parse_positions(["X.......O"], TIC_TAC_TOE))
    assert np.flatnonzero(inputs).tolist() == [0, 17]
    assert (from_one_hot(one_hot(boards)) == boards).all()


@pytest.mark.parametrize(
    "board",
    [
        "xx.oo....",
        "XXE/OOb/-_.",
        "XX.|OO.|...",
        "X X .\r\nO O .\n. . .\n",
        list("XX.OO...."),
        [["X", "X", ""], ["o", "o", None], [" ", ".", "."]],
        ["XX.", "OO.", "..."],
        np.array([[1, 1, 0], [-1, -1, 0], [0, 0, 0]]),
    ],
)
def test_boards_as_people_write_them(board):
    assert board_texts(parse_positions([board], TIC_TAC_TOE)) == ["XX.OO...."]


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ("XO", "has 2 squares"),
        ("XO?......", "unknown mark"),
        ("XXX.O....", "differ by one"),
        ("XXXOO....", "already won by X"),
        ("OOOXX....", "already won by O"),
        ("XOXXOOOXX", "full"),
        ("XXXOOO...", "both X and O"),
        ("XXXOO.O.O", "went on"),
        ("XX/.OO./...", "Each row"),
        (7, "A board is text"),
    ],
)
def test_bad_boards_are_refused(board, cause):
    with pytest.raises(ValueError, match=cause):
        ttt.load("U").move(board)


def test_the_last_square_can_win():
    assert ttt.Board("XOOXOX.XO").play(6).winner == "X"
    assert ttt.load("L").move("XOOXOX.XO") == 6


def test_o_may_begin():
    player = ttt.load("L")
    assert ttt.Board("O........").to_move == "X"
    assert (player.probabilities(["O........"]) == player.probabilities(["X........"])).all()
    assert ttt.load("P").move("XX.OO....", to_move="o") == 5
    assert ttt.load("P").move(ttt.Board(to_move="o").play(3, 0, 4, 1)) == 5
    with pytest.raises(ValueError, match="just moved"):
        player.move("X........", to_move="x")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [((4, 4), "taken"), ((9,), "0 to 8"), ((-1,), "0 to 8"), ((0, 3, 1, 4, 2, 5), "is over")],
)
def test_illegal_moves_are_refused(cells, cause):
    with pytest.raises(ValueError, match=cause):
        ttt.Board().play(*cells)


@pytest.mark.parametrize("text", ["3x3x5", "0x3x3", "3x3", "9x9x5", "3x3x1", "big"])
def test_senseless_sizes_are_refused(text):
    with pytest.raises(ValueError, match=r"[Bb]oard"):
        Rules.parse(text)
