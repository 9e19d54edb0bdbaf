"""Users paste what we advise. So advice must lead to the right result, or leave them the choice."""

import json
import re
import shlex
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ttt_data as ttt
from ttt_data.datasets.frames import boards_and_moves
from ttt_data.game.rules import movers
from ttt_data.game.text import board_texts

HEADER = "x_player,o_player,moves,winner,rules\n"


@pytest.fixture(scope="module")
def perfect():
    """Boards, moves and movers of perfect play, with the marks swapped in every second game."""
    frame = ttt.to_frame(ttt.play_games("minimax", "minimax", 30))
    boards, cells = boards_and_moves(frame)
    signs = np.where(frame["game"] % 2 == 0, 1, -1)
    return boards * signs[:, None], cells, movers(boards) * signs


def save(**columns):
    pd.DataFrame(columns).to_csv("f.csv", index=False)


def advised_columns(message):
    return shlex.split(re.search(r"--columns \S+\d", message)[0])


def test_several_columns_that_could_be_the_move_are_listed_and_none_is_advised(perfect, run):
    boards, cells, _ = perfect
    save(board=board_texts(boards), First_Free=(boards == 0).argmax(axis=1), Target=cells)
    message = run("check", "f.csv", status=2)
    assert "First_Free (column 2), Target (column 3)" in message
    assert not re.search(r"move=\d", message)


def test_a_column_is_listed_although_it_needs_another_option_too(perfect, run):
    boards, cells, players = perfect
    after = boards.copy()
    after[np.arange(len(cells)), cells] = players
    goes_on = (after == 0).any(axis=1)
    after = after[goes_on]
    save(board=board_texts(after), free=(after == 0).argmax(axis=1), last=cells[goes_on])
    assert "free (column 2), last (column 3)" in run("check", "f.csv", status=2)


def test_following_the_advice_step_by_step_gives_the_true_result(perfect, run):
    boards, cells, players = perfect
    save(state=(boards % 3).tolist(), WhoPlays=players % 3, target=cells, reward=cells % 2)
    options = advised_columns(run("check", "f.csv", status=2))
    message = run("check", "f.csv", *options, status=2)
    assert "WhoPlays" in message and "--to-move=" not in message

    report = json.loads(run("check", "f.csv", *advised_columns(message), "--json"))
    assert (report["moves"], report["optimal_share"]) == (len(cells), 1)


def test_several_columns_that_could_be_the_player_are_listed(perfect, run):
    boards, cells, players = perfect
    save(state=boards.tolist(), move=cells, began=-players, active=players)
    message = run("check", "f.csv", status=2)
    assert "began (column 3), active (column 4)" in message
    assert not re.search(r"(player|move|mover)=-?\d", message)


@pytest.mark.parametrize("heading", ["colour", "player"])
def test_a_player_column_in_other_words_is_pointed_out(heading, perfect, run):
    boards, cells, players = perfect
    save(state=boards.tolist(), move=cells, **{heading: np.where(players == 1, "red", "blue")})
    assert f"If {heading} (column 3) says so, rewrite it" in run("check", "f.csv", status=2)


@pytest.mark.filterwarnings("error::UserWarning")
def test_an_unused_player_column_gets_a_warning_only_if_it_disagrees(perfect):
    boards, cells, players = perfect
    letters = np.where(players == 1, "X", "O")
    table = pd.DataFrame({"board": board_texts(boards), "move": cells, "whose": letters})
    n_misread = ((boards.sum(axis=1) == 0) & (players == -1)).sum()
    with pytest.warns(UserWarning, match=f"whose .* {n_misread} of the rows .* player=3"):
        ttt.read_moves(table)

    x_began = (boards.sum(axis=1) == 1) | ((boards.sum(axis=1) == 0) & (players == 1))
    ttt.read_moves(table[x_began])
    ttt.read_moves(table.assign(whose="O"))  # which cannot be the player where O is ahead


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "game"),
    [("6x7x4-gravity", "4 4 5 5 6 6 7"), ("4x4x3", "16 1 15 2 14"), ("3x3x3-misere", "5 1")],
)
def test_saved_games_are_read_by_the_rules_that_they_name(rules, game, run):
    Path("f.csv").write_text(HEADER + f"me,U,{game},,{rules}\n" * 3)
    assert ttt.read_moves("f.csv").equals(ttt.read_moves("f.csv", board=rules))
    assert json.loads(run("check", "f.csv", "--json"))["moves"] == 3 * len(game.split())
    with pytest.raises(ValueError, match="not a 3x3x3 game"):
        ttt.read_moves("f.csv", board="3x3x3")


def test_training_takes_its_board_from_saved_games(run):
    Path("f.csv").write_text(HEADER + "me,U,5 1 9 3,,3x3x3-misere\n")
    run("train", "classic", "--from", "f.csv", "--moves-of", "me", "--epochs", 1, "--out", "me")
    assert str(ttt.load("me/models/S.json").rules) == "3x3x3-misere"
    trained = ttt.train("classic", data="f.csv", generations=1, epochs=1)
    assert str(trained.players["S"].rules) == "3x3x3-misere"


def test_saved_games_of_several_boards_need_a_choice(run):
    Path("f.csv").write_text(HEADER + "me,U,4 4,,connect-four\nme,U,16 1 2,,4x4x3\n")
    assert "4x4x3, 6x7x4-gravity. Choose one" in run("check", "f.csv", status=2)
    assert "Accepted moves: 2." in run("check", "f.csv", "--board", "connect-four", status=1)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_name_matches_in_any_unicode_form(form):
    one, other = (unicodedata.normalize(each, "Zoë") for each in ("NFC", "NFD"))
    text = HEADER + f"{one},U,5 1 9,,3x3x3\nU,{other},5 1 9,,3x3x3\n"
    Path("f.csv").write_text(text, encoding="utf-8")
    moves = ttt.read_moves("f.csv", moves_of=unicodedata.normalize(form, "ZOË"))
    assert moves["player"].tolist() == ["X", "X", "O"]


def test_count_from_may_be_text():
    table = pd.DataFrame({"moves": ["5 1 2"]})
    assert ttt.read_moves(table, count_from="1").equals(ttt.read_moves(table, count_from=1))


@pytest.mark.parametrize("option", ["--count-from=1", "--inputs=grid"])
def test_the_options_of_an_agent_ask_for_an_opponent(option, run):
    assert "need --opponent" in run("train", "q-learning", option, status=2)
