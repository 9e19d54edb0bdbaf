import numpy as np
import pandas as pd
import plain
import pytest

import ttt_data as ttt
from ttt_data.datasets import frames, training_sets
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.game.text import board_texts


def test_rows_agree_with_a_plain_replay():
    games = ttt.play_games("U", "U", 50, seed=0)
    rows = []
    for number, moves in enumerate(games.moves.tolist()):
        moves, board = [cell for cell in moves if cell >= 0], plain.EMPTY
        winner = plain.winner(plain.after(board, *moves))
        for ply, cell in enumerate(moves):
            flags = [mark == side for side in "XO" for mark in board] + [
                c == cell for c in range(9)
            ]
            rows.append([number, ply, plain.mover(board), winner, *flags])
            board = plain.after(board, cell)
    frame = ttt.to_frame(games)
    assert frame.to_numpy().tolist() == rows
    assert list(frame)[:5] == ["game", "ply", "player", "winner", "x1"]
    assert list(frame)[21:] == ["x18", *(f"y{n}" for n in range(1, 10))]
    assert ttt.winning_moves(frame).to_numpy().tolist() == [row for row in rows if row[2] == row[3]]
    assert len(ttt.winning_moves(frame, True)) == sum(row[3] in (row[2], "draw") for row in rows)


def test_a_dataset_read_back_by_pandas_gives_the_same_training_set(moves, tmp_path):
    (tmp_path / "moves.csv.gz").write_bytes(frames.to_csv_gz(moves))
    again = pd.read_csv("moves.csv.gz")
    sets = (ttt.training_set(ttt.winning_moves(frame)) for frame in (moves, again))
    assert all((first == second).all() for first, second in zip(*sets, strict=True))


def test_folding_keeps_every_count(moves):
    folded = training_sets.merge_equal_rows(
        pd.concat([training_sets.merge_equal_rows(moves), moves])
    )
    expected = 2 * moves.groupby(list(moves)[1:], observed=True).size()
    assert folded.set_index(list(moves)[1:])["count"].to_dict() == expected.to_dict()
    assert ttt.training_set(folded)[2].tolist() == folded["count"].tolist()


def test_a_training_set_has_the_datasets_rows_as_they_are(moves):
    inputs, cells, weights = ttt.training_set(moves)
    assert np.array_equal(inputs, moves.loc[:, "x1":"x18"])
    assert np.array_equal(np.eye(9)[cells], moves.loc[:, "y1":"y9"])
    assert weights.tolist() == [1] * len(moves)


def test_to_frame_refuses_a_table_past_its_limit(monkeypatch):
    games = ttt.play_games("minimax", "minimax", 100)
    bytes_per_row = ttt.to_frame(games).memory_usage(index=False).sum() // 900
    monkeypatch.setattr(frames, "MAX_FRAME_BYTES", 454 * bytes_per_row)
    with pytest.raises(ValueError, match=r"900 rows or more.* 454 rows on this board"):
        ttt.to_frame(games)


def test_symmetries_turn_the_move_with_the_board():
    last = ttt.to_frame(ttt.play_games("P", "U", 1, seed=0)).tail(1)
    boards, cells = frames.boards_and_moves(training_sets.with_symmetries(last, TIC_TAC_TOE))
    ends = [plain.after(*pair) for pair in zip(board_texts(boards), cells, strict=True)]
    assert [plain.winner(end) for end in ends] == ["X"] * 8
    assert len(set(ends)) >= 4


def test_best_moves_go_by_the_mean_and_not_by_how_often_a_move_was_played():
    def rows(cell, **results):
        winners = np.array(
            [{"won": 1, "drawn": 0, "lost": -1, "open": 2}[name] for name in results]
        )
        frame = frames.build_frame(
            winners * 0, TIC_TAC_TOE.empty(len(winners)), winners * 0 + cell, winners
        )
        return frame.assign(count=list(results.values()))

    def best(*parts):
        return frames.boards_and_moves(ttt.best_moves(pd.concat(parts)))[1].tolist()

    popular = rows(0, won=60, lost=40)
    steady = rows(4, won=3, drawn=7)
    assert best(popular, steady) == [4, 4]
    assert best(rows(1, lost=1), rows(2, drawn=1)) == [2]
    assert best(rows(1, won=1, lost=1), rows(2, drawn=5)) == [1, 1, 2]
    assert best(steady, rows(5, open=99)) == [4, 4]
    assert best(rows(5, open=1), rows(6, open=9)) == [5, 6]
