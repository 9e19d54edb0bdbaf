"""What a file plainly says is read: who won, where squares start, its flags and its header."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import plain
import pytest

import ttt_data as ttt
from ttt_data.datasets.frames import boards_and_moves
from ttt_data.game.text import board_texts

HEADER = "x_player,o_player,moves,winner,rules\n"
RECORD = HEADER + "Renée,U,1 4 2 5 3,X,3x3x3\nU,Renée,9 1 8 2 4 3,O,3x3x3\n"


def write(content):
    Path("f.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return "f.csv"


def random_games(board="3x3x3", seed=0):
    return ttt.to_frame(ttt.play_games("U", "U", 40, seed, board=board))


def boards_table(frame):
    """A dataset as the columns game, board and move."""
    boards, cells = boards_and_moves(frame)
    return pd.DataFrame({"game": frame["game"].array, "board": board_texts(boards), "move": cells})


def winners(source, **options):
    return ttt.read_moves(source, **options)["winner"].tolist()


@pytest.mark.parametrize("results", [["X"], ["X", "draw"], ["draw"], ["O"], ["X", "O", "draw"]])
@pytest.mark.parametrize("o_mark", [-1, 2])
def test_numbers_under_winner_are_marks_whoever_never_won(results, o_mark):
    frame = random_games().query("winner in @results")
    numbers = frame["winner"].map({"X": 1, "O": o_mark, "draw": 0}).array
    table = boards_table(frame).drop(columns="game").assign(winner=numbers)
    assert winners(table) == frame["winner"].tolist()


@pytest.mark.parametrize("lost", [0, -1])
def test_result_of_makes_the_numbers_under_winner_one_sides_results(lost):
    frame = random_games().query("winner != 'draw'")
    table = boards_table(frame).assign(winner=np.where(frame["player"] == frame["winner"], 1, lost))
    assert winners(table, result_of="mover") == frame["winner"].tolist()


@pytest.mark.parametrize("board", ["3x3x3", "3x3x3-misere", "3x4x3"])
@pytest.mark.parametrize(
    "arrange",
    [
        lambda frame: frame,
        lambda frame: frame.sample(frac=1, random_state=0),
        lambda frame: frame.sort_values("ply"),
        lambda frame: frame.assign(game="match " + frame["game"].astype(str)),
        lambda frame: frame.assign(game=frame["game"] % 7),
    ],
    ids=["in order", "shuffled", "side by side", "named", "numbers used again"],
)
def test_a_game_that_is_played_to_its_end_has_its_winner(arrange, board):
    frame = arrange(random_games(board))
    assert winners(boards_table(frame), board=board) == frame["winner"].tolist()


def test_a_game_that_stops_early_has_no_winner():
    frame = random_games()
    frame = frame[(frame["game"] > 0) | (frame["ply"] < 4)]
    found = ttt.read_moves(boards_table(frame))
    assert found["winner"][:4].isna().all()
    assert found["winner"][4:].tolist() == frame["winner"][4:].tolist()


def test_a_winner_on_the_last_row_alone_counts_for_its_whole_game():
    frame = random_games()
    last_only = frame["winner"].mask(frame["game"].duplicated(keep="last"))
    assert winners(boards_table(frame).assign(winner=last_only)) == frame["winner"].tolist()


def test_a_game_that_o_began_is_won_by_x_if_o_wins():
    frame = random_games()
    swap = str.maketrans("XO", "OX")
    table = boards_table(frame).assign(player=frame["player"].str.translate(swap))
    table["board"] = table["board"].str.translate(swap)
    assert winners(table) == frame["winner"].tolist()


def test_advised_moves_that_were_not_played_give_no_winner():
    text = "game,board,move\n1,.........,9\n1,X........,5\n1,X..O.....,2\n1,XX.OO....,3\n"
    assert ttt.read_moves(write(text))["winner"].isna().all()


def test_one_players_moves_all_train_when_they_are_read_again():
    own = ttt.read_moves(random_games(), moves_of="X")
    assert len(ttt.winning_moves(ttt.read_moves(own))) == len(own)


@pytest.mark.parametrize("board", ["3x3x3", "6x7x4-gravity"])
@pytest.mark.parametrize("first", [0, 1])
def test_a_record_counts_as_its_moves_show(first, board):
    games = ttt.play_games("U", "U", 10, board=board)
    rows = [
        f"U,U,{' '.join(map(str, cells[cells >= 0] % games.rules.choices + first))},,{board}\n"
        for cells in games.moves
    ]
    found = ttt.read_moves(write(HEADER + "".join(rows)), skip_bad_rows=True)
    assert found.equals(ttt.to_frame(games))


def test_a_record_that_counts_both_ways_is_not_trained_on():
    write(HEADER + "U,U,0 4,,3x3x3\nU,U,9 5,,3x3x3\nU,U,2 3,,3x3x3\n")
    with pytest.raises(ValueError, match="where squares start"):
        ttt.read_moves("f.csv", skip_bad_rows=True)


def test_a_records_other_games_do_not_say_how_it_counts(run):
    write(HEADER + "U,U,5 1,,3x3x3\nU,U,0 3,,connect-four\nU,U,0,,chess\n")
    report = json.loads(run("check", "f.csv", "--json", status=1))
    assert "--count-from=1" in report["layout"]
    other_board, no_board = [problem["reason"] for problem in report["problems"]]
    assert "--board" in other_board and no_board == "the rules cannot be read"


def names(prefix, first=1, count=9):
    return [f"{prefix}{first + number}" for number in range(count)]


@pytest.mark.parametrize("extra", [{}, {"turn": 3, "score": 0}])
@pytest.mark.parametrize(
    ("header", "order"),
    [
        (names("x", count=18) + names("y"), 1),
        (names("x") + names("o") + names("m"), 1),
        (names("x") + names("o") + names("y"), -1),
        (names("x", 0) + names("o", 0) + names("best", 0), -1),
        (names("in", count=18) + names("out"), 1),
    ],
)
def test_several_moves_may_be_flagged_beside_one_hot_inputs(header, order, extra, texts):
    expected = [(text, cell) for text in texts[::100] for cell in plain.free(text)[:3]]
    rows = [
        [mark == side for side in "XO" for mark in text]
        + [(text, cell) in expected for cell in range(9)]
        for text in texts[::100]
    ]
    table = pd.DataFrame(rows, columns=header).astype(int).iloc[:, ::order].assign(**extra)
    found = boards_table(ttt.read_moves(write(table.to_csv(index=False))))
    assert list(zip(found["board"], found["move"], strict=True)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_records_that_were_joined_are_read_whole(encoding, run):
    write(RECORD.encode(encoding) * 3)
    assert "Rows: 6." in run("check", "f.csv")
    assert winners("f.csv") == (["X"] * 5 + ["O"] * 6) * 3


def test_joined_tables_keep_their_games_and_their_line_numbers(run):
    frames = [random_games(seed=seed) for seed in range(2)]
    text = "".join(boards_table(frame).to_csv(index=False) for frame in frames)
    expected = pd.concat(frames)["winner"].tolist()
    assert winners(write(text)) == expected
    assert winners(pd.read_csv("f.csv")) == expected
    output = run("check", write(text + "40,X........,0\n"), status=1)
    assert f"line {len(expected) + 3}: a move to a taken square" in output


@pytest.mark.parametrize("indent", [None, 2])
def test_a_dataset_from_plain_to_json_reads_back_equal(indent):
    frame = random_games().sample(frac=0.5, random_state=0)
    found = ttt.read_moves(write(frame.to_json(indent=indent)))
    assert found.equals(frame.reset_index(drop=True))


@pytest.mark.parametrize("orient", ["index", "split", "table"])
def test_json_of_another_shape_is_told_how_to_be_saved(orient, run):
    write(random_games().to_json(orient=orient))
    assert 'to_json(orient="records")' in run("check", "f.csv", status=2)


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_a_file_in_another_encoding_is_told_so(encoding, run):
    message = run("check", write(RECORD.encode(encoding)), "--moves-of", "Renée", status=2)
    assert "not in the encoding UTF-8, as line 2 shows" in message and "CSV UTF-8" in message


def test_a_header_that_we_know_is_not_taken_for_a_title():
    """Or else each row would pass for a game of two moves."""
    with pytest.raises(ValueError, match="needs a board and a move, or a list of moves"):
        ttt.read_moves(write("game,move\n1,5\n1,9\n1,3\n2,4\n2,9\n"))


def test_full_width_digits_are_digits():
    wide = "1 4 2 5 3".translate({ord(digit): ord(digit) + 0xFEE0 for digit in "12345"})
    assert winners(write(f"moves\n{wide}\n"), count_from=1) == ["X"] * 5
