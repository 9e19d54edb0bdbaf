"""Read a table in which each row is a game: its moves in one column, or in a column each."""

from functools import partial

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import UNKNOWN_WINNER, to_frame
from ttt_data.files.check_rows import check_winners, replay_games
from ttt_data.files.column_reader import ColumnReader
from ttt_data.files.parse_values import (
    BAD,
    BLANK,
    is_date,
    is_number,
    parse_game,
    parse_result,
)
from ttt_data.game.rules import Integers, X
from ttt_data.game.sizes import has_single_digits
from ttt_data.selfplay.finished_games import Games

_SPREADSHEET_ADVICE = (
    "Format that column as text before entering the games, or put spaces between the moves"
)


def read_games(reader: ColumnReader) -> pd.DataFrame:
    """Return the moves of the valid games as the standard dataset, with the table row as `game`."""
    rules = reader.rules
    if reader.layout.result_of == "mover":
        raise ValueError("A whole game has no one mover. Use --result-of x or o.")

    results = reader.read_results()
    if len(reader.columns["moves"]) == 1:
        numbers = _read_games_in_one_column(reader)
    else:
        numbers = reader.read_move_numbers("moves")
        if not reader.sample.header and "winner" not in reader.columns:
            results = _take_results_from_row_ends(reader, numbers)

    stated_winners = reader.to_winners(results, movers=X)
    moves = reader.to_choices(numbers)
    last_boards = replay_games(moves, rules, reader.rejections)
    winners = check_winners(last_boards, stated_winners, rules, reader.rejections)
    del last_boards  # which take much memory in a large file

    # Games has exactly one column for each cell, and the table may have more or fewer.
    rows = np.flatnonzero(reader.rejections.is_accepted)
    padded_moves = np.full((len(rows), rules.cells), BLANK, dtype=np.int8)
    padded_moves[:, : moves.shape[1]] = moves[rows, : rules.cells]

    frame = to_frame(Games(padded_moves, winners[rows].astype(np.int8), rules))
    frame["game"] = rows[frame["game"].to_numpy()]
    return frame


def _read_games_in_one_column(reader: ColumnReader) -> Integers:
    """Return the move numbers, of shape (games, cells + 1). Look for a spreadsheet's damage too."""
    rules = reader.rules
    columns = reader.columns["moves"]
    parse = partial(parse_game, n_cells=rules.cells, digits_are_moves=has_single_digits(rules))
    numbers = reader.read(columns, parse, np.int16)

    # A spreadsheet turns 5-1-9 into a date.
    if (numbers > rules.cells).any() or (numbers == BAD).any():
        holds_date = reader.read(columns, is_date, dtype=bool)[:, 0]
        reason = f"a spreadsheet has made a date of the moves. {_SPREADSHEET_ADVICE}"
        reader.rejections.add(holds_date, reason)

    # It also turns 0413 into 413, which is another valid game. So we can only warn.
    games_are_numbers = reader.sample.share(columns, is_number) > 0.5
    if games_are_numbers and (numbers == 0).any() and not (numbers[:, 0] == 0).any():
        reader.notes.append(
            f"Beware: no game begins with 0, which a spreadsheet drops. {_SPREADSHEET_ADVICE}."
        )
    return numbers


def _take_results_from_row_ends(reader: ColumnReader, numbers: Integers) -> Integers:
    """Return the result at the end of each row, or UNKNOWN_WINNER, and blank it out of `numbers`.

    With no header, rows such as "5 1 9 X" differ in length, so no one column holds the results.
    """
    n_rows, n_columns = numbers.shape
    blanks_at_end = (numbers != BLANK)[:, ::-1].argmax(axis=1)
    last_columns = n_columns - 1 - blanks_at_end
    values_as_results = reader.read(reader.columns["moves"], parse_result)
    results: Integers = values_as_results[np.arange(n_rows), last_columns]

    has_result = results != BAD
    numbers[has_result, last_columns[has_result]] = BLANK
    results[~has_result] = UNKNOWN_WINNER
    return results
