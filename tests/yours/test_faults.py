"""How a function's faults are worded, and when its scores count as proved."""

import random

import numpy as np
import plain
import pytest

import ttt_data as ttt
from ttt_data.game.rules import Rules
from ttt_data.yours.agents.conventions import Convention
from ttt_data.yours.agents.faults import cell_of_fault, group_faults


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
        ("3x3x3-gravity", ".X..O..X.", 0, 4, "index 4, which is square 5, is taken", 4),
        ("3x3x3-gravity", ".X..O..X.", 0, 5, "index 5, which is square 6, has nothing under it", 5),
    ],
)
def test_an_illegal_move_is_named_as_code_and_as_people_count(
    rules, board, count_from, answer, words, cell
):
    rules = Rules.parse(rules)
    legal = rules.legal(np.array([ttt.Board(board, rules=rules)]))[0]
    with pytest.raises(ValueError, match=f"^{words}$") as error:
        Convention(count_from=count_from).read_answer(answer, legal, rules)
    assert cell_of_fault(f"returned {answer}: {error.value}") == cell


def test_faults_are_grouped_by_kind_and_line():
    faults = {
        "a": "returned None: no",
        "b": "raised KeyError('b') in line 7 of a.py",
        "c": "raised KeyError('c in line 1 of x') in line 7 of a.py",
        "d": "raised KeyError('d') in line 7 of a.py",
        "e": "raised KeyError('e') in line 9 of a.py",
        "f": "returned 3: index 3, which is square 4, is taken",
        "g": "returned 0: index 0, which is square 1, is taken",
        "h": "returned {1: 'x'}: no",
    }
    assert group_faults(list(faults), faults) == [
        ("raised KeyError in line 7 of a.py", ["b", "c", "d"]),
        ("chose a square that is taken", ["f", "g"]),
        (faults["a"], ["a"]),
        (faults["e"], ["e"]),
        (faults["h"], ["h"]),
    ]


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
