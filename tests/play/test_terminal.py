import io
from dataclasses import replace
from pathlib import Path

import pytest

import ttt_data as ttt


@pytest.fixture
def play(run, monkeypatch):
    """Play against an agent that takes the first empty square."""
    ttt.export(replace(ttt.load("simple", gamma=float("inf")), name="=First"), "first.json")

    def play(typed, *options, player="first.json", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed.replace(" ", "\n")))
        return run("play", player, *options, status=status)

    return play


def test_wrong_entries_ask_again_and_games_repeat(play):
    output = play("five 0 10  ² 5 5 1 3 7 y 9 8 6 n")
    assert output.count("Type a square from 1 to 9") == 5
    assert output.count("is taken") == 2
    assert "You win!" in output and "=First wins!" in output
    assert "Score: you 1, =First 1, draws 0" in output
    assert "\x1b" not in output


def test_number_scrabble_shows_the_book_and_records_squares(play):
    output = play("5 2 8 n", "--scrabble", "--record", "games.csv")
    assert "=First takes card 4" in output and "You win with 2 + 5 + 8 = 15!" in output
    assert Path("games.csv").read_text().splitlines()[1] == "human,'=First,5 1 3 2 7,X,3x3x3"


@pytest.mark.parametrize("typed", ["", "q", "5 Q"])
def test_leaving_is_clean(play, typed):
    assert play(typed, "--as", "o").endswith("Bye.\n")


def test_ctrl_c_leaves_cleanly(run, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    assert run("play").endswith("Bye.\n")


def test_probabilities_values_and_larger_boards(play):
    output = play("5", "--show", player="Q")
    assert "Q's probabilities  1: 25%" in output and "2: -0.7" in output
    assert "P-3x4x3 wins!" in play("1 2 3 4 5 6 7 8 9 10 11 12", "--as=o", player="P-3x4x3")


def test_a_record_grows_and_reads_back(play):
    play("5 3 7 n", "--record", "games.csv")
    before = Path("games.csv").read_bytes().rstrip()
    Path("games.csv").write_bytes(before)  # as an editor may leave it
    play("5 q", "--as", "o", "--record", "games.csv")
    assert Path("games.csv").read_bytes().startswith(before + b"\n")
    moves = ttt.read_moves("games.csv")
    assert moves["game"].tolist() == [0] * 5 + [1] * 3
    assert moves["winner"].isna().tolist() == [False] * 5 + [True] * 3


@pytest.mark.parametrize(
    ("option", "name"),
    [("--gamma=0", "hard at gamma 0"), ("--randomness=0.5", "hard with randomness 0.5")],
)
def test_an_opponent_that_an_option_changes_is_recorded_so(option, name, play):
    play("5 q", option, "--record", "games.csv", player="hard")
    assert Path("games.csv").read_text().splitlines()[1].startswith(f"human,{name},")


def test_another_kind_of_file_is_left_alone(play):
    Path("notes.csv").write_text("my,notes")
    assert "other than recorded games" in play("5", "--record", "notes.csv", status=2)
    assert Path("notes.csv").read_text() == "my,notes"
