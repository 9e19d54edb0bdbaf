"""A ConnectX agent in a file begins each game with no memory of the last."""

from pathlib import Path

import numpy as np
import pytest

import ttt_data as ttt

FOUR = "connect-four"
PICK = """
def pick(obs, number):
    free = [column for column in range(7) if obs.board[column] == 0]
    return free[number % len(free)]
"""
NO_MEMORY = "def agent(obs, config):\n    return pick(obs, obs.step // 2)\n"
COUNTS = """
turns = []
def agent(obs, config):
    turns.append(obs.step)
    return pick(obs, len(turns) - 1)
"""


def load(name, source):
    Path(f"{name}.py").write_text(PICK + source)
    return ttt.load(f"{name}.py:agent", board=FOUR)


def plays_as_with_no_memory(player):
    """Counting its turns must come to the same as reading the step."""
    games = ttt.play_games(player, "U", 5)
    expected = ttt.play_games(load("no_memory", NO_MEMORY), "U", 5)
    return np.array_equal(games.moves, expected.moves)


@pytest.mark.slow
def test_a_module_beside_it_forgets_too():
    Path("memory.py").write_text("turns = []")
    assert plays_as_with_no_memory(
        load("mine", COUNTS.replace("turns = []", "from memory import turns"))
    )


@pytest.mark.programs
def test_a_file_that_is_too_slow_to_load_for_each_game_is_told_so():
    training = "import time\nend = time.process_time() + 2.1\nwhile time.process_time() < end: pass"
    with pytest.raises(ValueError, match=r"mine\.py is too slow to load"):
        load("mine", training + COUNTS)


@pytest.mark.slow
def test_editing_the_file_does_not_change_a_player_that_is_loaded():
    player = load("mine", COUNTS)
    Path("mine.py").write_text("def agent(obs, config):\n    return 0\n")
    assert plays_as_with_no_memory(player)


@pytest.mark.parametrize("last", ["class Node: pass", "from math import sqrt", "f = lambda x: x"])
def test_a_warning_names_the_callable_that_kaggle_would_take(last):
    with pytest.warns(UserWarning, match="Kaggle would call (Node|sqrt|f)"):
        load("mine", NO_MEMORY + last)


REUSES_A_TREE = """
played = None
def agent(obs, config):
    global played
    assert played is None or obs.board[played] == obs.mark, "my last move was not played"
    column = pick(obs, obs.step // 2)
    played = max(index for index in range(column, 42, 7) if obs.board[index] == 0)
    return column
"""
SETS_UP_ON_ITS_FIRST_BOARD = """
def agent(obs, config):
    global divisor
    if obs.step < 2:
        divisor = 2
    return pick(obs, obs.step // divisor)
"""


@pytest.mark.slow
@pytest.mark.parametrize("source", [REUSES_A_TREE, SETS_UP_ON_ITS_FIRST_BOARD], ids=["tree", "set"])
def test_a_random_opening_does_not_mislead_it(source):
    score = ttt.match(load("mine", source), "U", games=10, openings=4)
    expected = ttt.match(load("no_memory", NO_MEMORY), "U", games=10, openings=4)
    assert score.points == expected.points


def test_a_function_of_text_may_call_its_argument_obs():
    player = load("mine", "def agent(obs):\n    return obs.index('.', 2)\n")
    assert player.move("4") == 37


def test_columns_counted_from_one_are_played_as_they_are_and_noted():
    Path("mine.py").write_text(PICK + "def agent(obs, config):\n    return pick(obs, 0) + 1\n")
    with pytest.warns(UserWarning, match="In ConnectX they count from 0"):
        player = ttt.load("mine.py", board=FOUR, allow_failures=True)
    assert player.move("4") == 36
