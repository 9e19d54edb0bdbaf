"""How a function's faults are worded, and when its scores count as proved."""

import random

import numpy as np
import plain
import pytest

import ttt_data as ttt
from ttt_data.agents.answers import NoMove, read_answer
from ttt_data.agents.faults import Fault, group_faults
from ttt_data.game.rules import Rules
from ttt_data.players.conventions import Convention


@pytest.mark.parametrize(
    ("rules", "board", "count_from", "answer", "words", "cell"),
    [
        ("3x3x3", "...X.....", 0, 3, "index 3, which is square 4, is taken", 3),
        ("3x3x3", "...X.....", 0, (1, 0), "index 3, which is square 4, is taken", 3),
        ("3x3x3", "...X.....", 1, 4, "square 4 is taken", 3),
        ("3x3x3", "...X.....", 0, -1, "indexes run from 0 to 8", None),
        ("3x3x3", "...X.....", 1, 0, "squares run from 1 to 9", None),
        ("3x3x3-gravity", ".X..O..X.", 0, 1, "index 1, which is column 2, is full", 1),
        ("3x3x3-gravity", ".X..O..X.", 1, 2, "column 2 is full", 1),
        ("3x3x3-gravity", ".X..O..X.", 0, 4, "columns run from 0 to 2", None),
        ("3x3x3-gravity", ".X..O..X.", 0, 3, "columns run from 0 to 2", None),
    ],
)
def test_an_illegal_move_is_named_as_code_and_as_people_count(
    rules, board, count_from, answer, words, cell
):
    rules = Rules.parse(rules)
    legal = rules.legal(np.array([ttt.Board(board, rules=rules)]))[0]
    with pytest.raises(NoMove, match=f"^{words}$") as error:
        read_answer(answer, legal, rules, Convention(count_from=count_from))
    assert error.value.cell == cell


def test_faults_are_grouped_by_kind():
    faults = {
        "a": Fault("returned None"),
        "b": Fault("raised KeyError('b') in line 7", kind="raised KeyError in line 7"),
        "c": Fault("raised KeyError('c') in line 7", kind="raised KeyError in line 7"),
        "d": Fault("raised KeyError('d') in line 9", kind="raised KeyError in line 9"),
    }
    assert group_faults(list(faults), faults) == [
        ("raised KeyError in line 7", ["b", "c"]),
        (faults["a"], ["a"]),
        (faults["d"], ["d"]),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "make_generator",
    [lambda: random, random.Random, np.random.default_rng, np.random.RandomState],
)
def test_a_slip_too_rare_to_be_seen_leaves_nothing_proved(make_generator):
    generator = make_generator()

    def best(board):
        return min(plain.free(board), key=lambda cell: plain.value(plain.after(board, cell)))

    def slips(board):
        return board.index(".") if generator.random() < 1e-15 else best(board)

    assert ttt.weaknesses(ttt.as_player(best)).unbeatable
    player = ttt.as_player(slips)
    found = ttt.weaknesses(player)
    assert not ttt.score(player).exact and not found.games
    assert not found.unbeatable and "no proof" in found.verdict()
