"""Reading tables of moves: every layout and format, wrong rows, and what the reader says."""

import gzip
import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ttt_data as ttt
from ttt_data.datasets.frames import boards_and_moves, to_csv_gz
from ttt_data.datasets.training_sets import merge_equal_rows
from ttt_data.files import open_file
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, movers
from ttt_data.game.text import board_texts


def write(text, name="moves.csv"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def pairs(frame):
    """Each row as its board's text and its move's cell."""
    boards, cells = boards_and_moves(frame)
    return list(zip(board_texts(boards), cells.tolist(), strict=True))


def layouts(moves):
    """The same moves in each layout, and whether it can do without its header."""
    boards, cells = boards_and_moves(moves)
    squares = pd.Series(cells + 1).groupby(moves["game"]).agg(list)
    numbers = pd.DataFrame(boards, columns=[f"c{n}" for n in range(9)])
    flags = moves.filter(regex=r"^y\d")
    return {
        "dataset": moves,
        "shuffled": moves.assign(note="a b").iloc[:, ::-1],
        "bare one-hot": moves.iloc[:, 4:],
        "bare text board": pd.DataFrame({"board": board_texts(boards), "move": cells}),
        "bare letters": numbers.map(".XO".__getitem__).assign(move=cells + 1),
        "bare numbers": numbers.assign(move=cells),
        "bare flags": pd.concat([numbers, flags], axis=1),
        "mover": numbers.assign(player=np.where(moves["player"] == "X", 1, -1), move=cells),
        "bare list": pd.DataFrame({"moves": [" ".join(map(str, game)) for game in squares]}),
        "bare columns": squares.apply(pd.Series).add_prefix("move"),
    }


WAYS_TO_SAVE = {
    "clean": lambda table: table.to_csv(index=False),
    "index": lambda table: table.to_csv(),
    "tabs, CR": lambda table: table.to_csv(index=False, sep="\t", lineterminator="\r"),
    "spaces": lambda table: table.to_csv(index=False, sep=" "),
    "UTF-16": lambda table: table.to_csv(index=False, sep="\t").encode("utf-16"),
    "BOM, CRLF": lambda table: table.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig"),
    "1,0": lambda table: as_floats(table).to_csv(index=False, sep=";", decimal=","),
    "1.0, quoted": lambda table: as_floats(table).to_csv(index=False, quoting=1),
    "title": lambda table: "Class 7b, games of 2024\n\n" + table.to_csv(index=False),
    "untidy": lambda table: (
        table.to_csv(index=False).upper().replace(",", " , ").replace("\n", "\n\n,,\n")
    ),
}


def as_floats(table):
    return table.astype(dict.fromkeys(table.select_dtypes("number"), float))


@pytest.mark.slow
@pytest.mark.parametrize("save", WAYS_TO_SAVE)
def test_every_layout_reads_the_same_however_it_is_saved(save, moves):
    for name, table in layouts(moves).items():
        found = ttt.read_moves(write(WAYS_TO_SAVE[save](table)), to_move=1)
        assert pairs(found) == pairs(moves), name


@pytest.mark.parametrize("options", [{}, {"sep": " "}, {"sep": ";"}, {"index": True}])
def test_layouts_with_no_header(options, moves):
    for name, table in layouts(moves).items():
        if name.startswith("bare"):
            text = table.to_csv(header=False, **{"index": False} | options)
            assert pairs(ttt.read_moves(write(text), to_move=1)) == pairs(moves), name


@pytest.mark.slow
def test_workbooks_truth_values_and_numpy_files(moves):
    for name, table in layouts(moves).items():
        table.to_excel("moves.xlsx", startrow=2, startcol=1)
        assert pairs(ttt.read_moves("moves.xlsx", to_move=1)) == pairs(moves), name
    flags = moves.iloc[:, 4:]
    assert pairs(ttt.read_moves(write(flags.astype(bool).to_csv().upper()))) == pairs(moves)
    np.savetxt("moves.txt", flags)
    assert pairs(ttt.read_moves("moves.txt")) == pairs(moves)
    assert pairs(ttt.read_moves(write(pd.DataFrame(flags.to_numpy()).to_csv()))) == pairs(moves)


@pytest.mark.slow
@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(1, 30), st.sampled_from(["3x3x3", "4x5x3"]), st.booleans())
def test_what_we_write_reads_back_equal(tmp_path_factory, seed, games, board, folded):
    player = ttt.load("U", board=board)
    frame = ttt.to_frame(ttt.play_games(player, player, games, seed))
    frame = merge_equal_rows(frame) if folded else frame
    path = write(to_csv_gz(frame), tmp_path_factory.mktemp("data") / "moves.csv.gz")
    pd.testing.assert_frame_equal(ttt.read_moves(path, board=board), frame)


PIECES = [
    *'0159,,;\t \n\n"xo.?-',
    "-1",
    "board",
    "move",
    "moves",
    "winner",
    "win",
    "XO.......",
    "5 1 9",
]
TEXTS = st.lists(
    st.sampled_from([*PIECES, "0," * 9, "count", "player", "é", "9" * 30]), max_size=40
)


@pytest.mark.slow
@settings(max_examples=250)
@given(st.binary(max_size=60) | TEXTS.map("".join), st.sampled_from([b"", b"", b"PK\x03\x04"]))
def test_no_bytes_give_anything_but_moves_or_our_own_error(tmp_path_factory, content, start):
    content = start + (content if isinstance(content, bytes) else content.encode())
    path = write(content, tmp_path_factory.getbasetemp() / "anything.csv")
    try:
        found = ttt.read_moves(path, to_move=1, count_from=1)
    except ValueError as error:
        assert str(path) in str(error) or str(error).startswith("The table")
    else:
        assert all(board[cell] == "." for board, cell in pairs(found))


ONE_HOT = ",".join(f"x{n}" for n in range(1, 19))


@pytest.mark.parametrize(
    "text",
    [
        "5 9",
        "Round 1 2 3\nmoves\n5-9",
        "2024\nboard,move\n.........,5\n....X....,9",
        "sep=;\nmoves;winner\n5,9;",
        'moves\n"[4, 8, 0, -1]"',
        "moves\n59",
        "moves,winner\n59.0,X",
        "winner,moves\nX,5,9\nO,5,9,1",
        "board,move,turn\n.........,5,1\n....X....,9,2\n....X...O,1,3",
        "1,2,3,4,5,6,7,8,9,move\n.,.,.,.,.,.,.,.,.,5\n.,.,.,.,X,.,.,.,.,9",
        "moves\n5,9",
        "board,move\n.........,5,a remark\n....X....,9,another",
        "state,score,action\nEEEEEEEEE,7,5\nEEEEXEEEE,3,9",
        ",,,,,,,,,5\n,,,,X,,,,,9",
        f"{ONE_HOT},move\n{'0,' * 18}5\n0,0,0,0,1,{'0,' * 13}9",
    ],
)
def test_small_odd_files(text):
    assert pairs(ttt.read_moves(write(text), count_from=0 if "[" in text else None))[:2] == [
        (".........", 4),
        ("....X....", 8),
    ]


@pytest.mark.parametrize("index", [False, True])
def test_an_array_of_games_saved_by_pandas(index):
    games = ttt.play_games("U", "U", 50)
    table = pd.DataFrame(games.moves)
    for saved in (table, table.assign(winner=games.winners)):
        assert ttt.read_moves(write(saved.to_csv(index=index))).equals(ttt.to_frame(games))


def test_numeric_boards_need_to_be_told_who_moves(run):
    write("1 1 0 -1 -1 0 0 0 0 5\n1 0 1 0 -1 0 0 0 0 1\n")
    assert "--to-move" in run("check", "moves.csv", "--count-from", 0, status=2)
    assert "--count-from" in run("check", "moves.csv", "--to-move=-1", status=2)
    for mark, share in ((-1, 1), (1, 0.5)):
        report = json.loads(
            run("check", "moves.csv", f"--to-move={mark}", "--count-from=0", "--json")
        )
        assert (report["moves"], report["rejected_rows"], report["optimal_share"]) == (2, 0, share)


def test_marks_and_winner_are_swapped_where_o_began():
    frame = ttt.read_moves(write("board,player,move,winner\nO........,X,9,X\nOO.XX....,O,3,O\n"))
    assert pairs(frame) == [("X........", 8), ("XX.OO....", 2)]
    assert frame["winner"].tolist() == ["O", "X"]


def test_a_bare_result_is_used_only_when_an_option_says_whose():
    write("MOVE1,MOVE2,MOVE3,CLASS\n0,8,?,loss\n4,7,2,win\n")
    assert ttt.read_moves("moves.csv")["winner"].isna().all()
    assert len(ttt.winning_moves(ttt.read_moves("moves.csv"))) == 5
    assert ttt.read_moves("moves.csv", result_of="o")["winner"].tolist() == list("XXOOO")
    assert ttt.read_moves(write("5 1 9 X\n9 2 draw\n1 2"))["winner"].tolist()[:5] == [
        *"XXX",
        "draw",
        "draw",
    ]


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        (
            'Title\n\nboard,move,winner\n"XX.\nOO.\n...",3,X\nXXX......,9,\nX........,1,\n\n'
            "XXXOO....,9,X\nXX.OO....,3,O\nX.......,9,\n.........,10,\n.........,9,X,7\n",
            {7: "impossible", 8: "taken", 10: "after the end", 11: "contradicts"}
            | {12: "cannot be read", 13: "from 1 to 9", 14: "too many"},
        ),
        (
            "moves,winner\n5 5,\n1 4 2 5 3,X\n1 4 2 5 3 6,X\n1 4 2 5 3,draw\n9 1,\n9 x,\n",
            {2: "taken", 4: "after the end", 5: "contradicts", 7: "from 1 to 9"},
        ),
        ("5,1,9,5,1\n1,4,2,5,3\n9,4,8,5,7\n", {1: "taken"}),
        ("5,,9,3\n1,4,2,5,3\n9,4,8,5,7\n", {1: "move 2 is missing"}),
        ("5,l,9,3\n1,4,2,5,3\n9,4,8,5,7\n", {1: "from 1 to 9"}),
        ("moves,winner\n1 4 2 5 3,O\n5 1 9,X\n1 9,0\n", {2: "contradicts", 4: "cannot be read"}),
        ("board,move,player\nXX.OO....,6,O\n.........,9,O\n.........,5,0\n", {4: "which mark"}),
        ("moves,count\n1 4 2 5 3,100\n9 4 8 5 7,-3\n", {3: "count"}),
        ("1 4 2 5 3,O,2024-01-05\n9 4 8 5 7,X,2024-01-05\n", {1: "contradicts"}),
        ("XX?OO....,3\nXXOOXO...,9\n", {1: "cannot be read"}),
    ],
)
@pytest.mark.usefixtures("no_chart")
def test_wrong_rows_are_reported_by_the_files_own_lines(text, problems, run):
    report = json.loads(run("check", write(text), "--json", status=1))
    assert [problem["line"] for problem in report["problems"]] == list(problems)
    assert all(problems[problem["line"]] in problem["reason"] for problem in report["problems"])
    train = ["train", "classic", "--from", "moves.csv", "--generations=1", "--epochs=1"]
    assert "--skip-bad-rows" in run(*train, status=2)
    output = run(*train, "--skip-bad-rows")
    assert f"Skipped {len(problems)} of" in output and "moves train a model" in output


def test_finished_boards_are_verified_but_cannot_train(run):
    graph = position_graph(TIC_TAC_TOE)
    rows = [
        ",".join([*text.lower().replace(".", "b"), str(plain.winner(text) == "X")])
        for text in board_texts(graph.boards[graph.finished])
    ]
    text = "\n".join(["TL,TM,TR,ML,MM,MR,BL,BM,BR,class", *rows])
    assert "X won 626 of them, O won 316, and 16 are drawn" in run("check", write(text))
    assert "no moves" in run("train", "classic", "--from", "moves.csv", status=2)
    assert "line 2: the result" in run("check", write(text.replace("True", "False", 1)), status=1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \n,,\n", "is empty"),
        (bytes(range(256)), "binary"),
        (b"PK\x03\x04 and no more", "damaged"),
        (gzip.compress(b"5 1 9\n" * 100, mtime=0)[:20], "cut short"),
        (b'moves,note\n5 9,ok\n5 1,"nice\n1 9,ok\n', "quotation mark on line 3"),
        (b"name,age\nAda,36\n", "no rows that can be read"),
        (b"5 1 9\n" * 1000, "too large"),
        (gzip.compress(b"5 1 9\n" * 1000, mtime=0), "too large"),
    ],
)
def test_unusable_files_are_refused(content, cause, monkeypatch, run):
    monkeypatch.setattr(open_file, "MAX_TEXT_BYTES", 5000)
    assert cause in run("check", write(content), status=2)


def other_layouts(moves):
    """Plain layouts, and those that take an option, with the hint that must lead to it."""
    boards, cells = boards_and_moves(moves)
    texts = board_texts(boards)
    row, col = np.divmod(cells, 3)
    row_and_col = pd.Series([f"{r}-{c}" for r, c in zip(row, col, strict=True)])
    games = row_and_col.groupby(moves["game"]).agg(list)
    after = [plain.after(*each) for each in zip(texts, cells, strict=True)]
    lists = [[None if mark == "." else mark for mark in text] for text in texts]
    odd_marks = pd.DataFrame(np.array([0, -1, 1])[boards + 1]).add_prefix("s")
    frame = pd.DataFrame
    return [
        (frame({"board": [text.replace(".", " ") for text in texts], "move": cells}), {}, ""),
        (frame({"board": texts, "row": row + 1, "col": col + 1}), {}, ""),
        (
            frame({"board": lists, "move": list(zip(row.tolist(), col.tolist(), strict=True))}),
            {},
            "",
        ),
        (frame({"state": texts, "action": np.eye(9, dtype=int)[cells].tolist()}), {}, ""),
        (frame({"board": texts, "label": cells}), {}, ""),
        (
            games.apply(pd.Series).fillna("---").rename(columns=lambda n: f"Turn {n + 1} (r-c)"),
            {},
            "",
        ),
        (frame({"moves": games.map(" ".join)}), {}, ""),
        (frame({"board": after, "move": cells}), {"board_after": True}, "pass --board-after"),
        (odd_marks.assign(move=cells), {"marks": "1,0,-1"}, "pass --marks=1,0,-1"),
        (frame({"a": texts, "b": cells, "reward": row}), {"columns": "move=b"}, "--columns"),
        (
            frame({"state": (boards * movers(boards)[:, None]).tolist(), "move": cells}),
            {"mover": 1},
            "--mover",
        ),
    ]


@pytest.mark.parametrize("save", ["frame", "csv", "pipes", "json", "jsonl"])
def test_other_layouts_are_read_or_the_option_is_named(save, moves):
    for table, options, hint in other_layouts(moves):
        source = {
            "frame": lambda table: table,
            "csv": lambda table: write(table.to_csv(index=False)),
            "pipes": lambda table: write(table.to_csv(index=False, sep="|")),
            "json": lambda table: write(table.to_json(orient="records", indent=1)),
            "jsonl": lambda table: write(table.to_json(orient="records", lines=True)),
        }[save](table)
        assert pairs(ttt.read_moves(source, **options)) == pairs(moves), table
        if hint:
            with pytest.raises(ValueError, match=hint):
                ttt.read_moves(source)


def test_the_printed_layout_gives_the_same_reading(moves, run):
    for table in layouts(moves).values():
        first = json.loads(run("check", write(table.to_csv(index=False)), "--to-move=1", "--json"))
        assert (
            json.loads(run("check", "moves.csv", *shlex.split(first["layout"]), "--json")) == first
        )
    output = run("check", write("board,move,mood\nXX.OO....,3,glad\n.........,9,sad"))
    assert "Columns not used: mood" in output and "X X *" in output


@pytest.mark.parametrize("values", [[0, 1], [-1, 0, 1], [-10, 0, 10, 7]])
def test_a_score_or_label_is_never_the_move(values, texts, run):
    table = pd.DataFrame({"board": texts[::50], "score": np.resize(values, len(texts[::50]))})
    error = run("check", write(table.to_csv(index=False)), "--count-from=0", status=2)
    assert "no moves" in error or "not understood" in error


@pytest.mark.parametrize(
    ("text", "status", "said"),
    [
        ('board,move,count\n.........,4,"2,000"\n.........,0,"1,000"', 0, "moves: 3,000"),
        ('name,moves\n"Al,1 4 2 5 3\nBo,5 1 9\n"Cy",9 1 8\n', 2, "quotation mark on line 2"),
        ("0 1 2 3 4 5 6\n4 0 8 2 1\n3 0 8", 0, "above line 2 was taken as a header"),
        ("moves\n40813\n41382\n76408", 0, "no game begins with 0"),
        ("moves\n5-1-9-3\n2009-05-01\n9-1", 1, "made a date"),
        ("% made up\n@attribute moves string\n@data\n5-1-9\n% more\n9-1", 0, "moves: 5."),
        ("1 1 1 -1 -1 0 0 0 0 +1\n" * 4, 0, "X won 4 of them"),
        (
            "cells,result\n\"[b'x', b'x', b'x', b'o', b'o', b'b', b'b', b'b', b'b']\",O",
            1,
            "contradicts",
        ),
        ('{".........": 4, "....X....": 0}', 2, "read_moves"),
        ("5 1 9 " * 40_000, 2, "too large"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_check_says_what_is_odd_about_a_file(text, status, said, run):
    assert said in run("check", write(text), status=status)


def test_a_workbook_gives_its_visible_sheet_of_games():
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"notes": ["a long remark"] * 50}).to_excel(book, sheet_name="notes")
        pd.DataFrame({"moves": ["9 2 3"] * 9}).to_excel(book, sheet_name="old")
        pd.DataFrame({"moves": ["5 9"]}).to_excel(book, sheet_name="games")
        book.sheets["old"].sheet_state = "hidden"
    assert len(ttt.read_moves("book.xlsx")) == 2


def test_connect_four_games_are_lists_of_columns():
    frame = ttt.read_moves(write("moves\n4453\n1212121\n77"), board="connect-four")
    assert boards_and_moves(frame)[1][:4].tolist() == [38, 31, 39, 37]
    assert frame["winner"].notna().sum() == 7


@pytest.mark.parametrize(
    ("text", "options", "count"),
    [
        (
            "".join(f"Move {n}," for n in range(1, 10))
            + "Winner\n1,4,2,5,3,,,,,X\n9,1,8,2,7,,,,,X",
            {},
            10,
        ),
        ('moves\n"5-1 9-3 2-8"\n"5,1 9,3"', {}, 10),
        ("RR.YY....,3\nR........,9", {"marks": "R,Y,."}, 2),
        ("A,A,-,B,B,-,-,-,-,3\nA,-,-,-,-,-,-,-,-,9", {"marks": ("A", "B", "-")}, 2),
        ("board,move\n11.22....,3\n1........,9", {"marks": "1,2,."}, 2),
        ("board,best\nX...O...X,1\n.XX.OO...,0", {}, 2),
        ('moves\n"[np.int64(0), np.int64(4)]"', {}, 2),
        ("4453\n1122337", {"board": "connect-four"}, 11),
        ("board,move\n" + "X........,\n" * 20 + "X........,9", {"skip_bad_rows": True}, 1),
    ],
)
@pytest.mark.filterwarnings("ignore:Skipped")
def test_more_small_files(text, options, count):
    assert len(ttt.read_moves(write(text), **options)) == count


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("board,score\nXX.OO....,3\nX........,9", {}, "no moves"),
        (
            "board,move,player\nXXXOO....,3,O",
            {"board_after": True, "count_from": 1},
            "its player is not",
        ),
        ("board,move,player\nXX.OO....,9,X", {"mover": "o"}, "its player is not"),
    ],
)
def test_what_contradicts_the_reading_is_refused(text, options, cause):
    with pytest.raises(ValueError, match=cause):
        ttt.read_moves(write(text), **options)
