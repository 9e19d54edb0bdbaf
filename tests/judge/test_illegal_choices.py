"""What a score says beside the wins: illegal first choices, and missed wins and blocks."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor

import ttt_data as ttt

CENTRE = [1, 1, 1, 1, 2, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("agent", "answers"),
    [
        (lambda board: CENTRE, "scores"),
        (lambda board: np.array(CENTRE) / 10, None),
        (DummyRegressor().fit(np.zeros((1, 18)), [CENTRE]), None),
        (DummyClassifier().fit(np.zeros((10, 18)), [*range(9), 4]), None),
    ],
)
def test_a_score_counts_the_boards_on_which_the_first_choice_is_taken(agent, answers, texts):
    result = ttt.score(ttt.as_player(agent, answers=answers))
    taken = sum(text[4] != "." for text in texts)
    assert (result.illegal_choices, result.boards_checked) == (taken, 4520)
    assert f"taken square, or otherwise illegal, on {taken:,} of 4,520 boards" in str(result)


@pytest.mark.parametrize("name", ["U", "minimax", "easy"])
def test_a_player_that_prefers_no_taken_square_gets_no_such_line(name):
    assert "taken" not in str(ttt.score(name))


def test_a_sampled_score_counts_the_mistakes_of_each_match_apart():
    result = ttt.score("S", games=50, seed=3)
    # Each seat's moves against U are at most five a game.
    assert 0 < result.wins_offered < result.boards_checked <= 2 * 50 * 5
    assert result.against_search.blocks_needed > 0

    games = [ttt.play_games("S", "U", 4000), ttt.play_games("U", "S", 4000)]
    missed = needed = 0
    for each, seat in zip(games, (1, -1), strict=True):
        boards, moves = each.turns(seat, 0)
        wins, blocks = ttt.load("S").rules.wins_and_blocks(boards)
        must_block = blocks.any(axis=1) & ~wins.any(axis=1)
        needed += must_block.sum()
        missed += (must_block & ~blocks[np.arange(len(moves)), moves]).sum()
    result = ttt.score("S", games=4000)
    assert result.blocks_missed / result.blocks_needed == pytest.approx(missed / needed, abs=0.03)
