"""Extract a table's valid moves as the standard dataset, and reject its other rows."""

import numpy as np
import pandas as pd

from ttt_data.files.column_reader import ColumnReader
from ttt_data.files.layout import all_columns
from ttt_data.files.parse_values import parse_count, parse_number
from ttt_data.files.read_board_rows import check_finished_boards, read_boards_and_moves
from ttt_data.files.read_game_rows import read_games
from ttt_data.files.saved_games import apply_record_format, keep_one_player
from ttt_data.game.rules import Integers


def extract_moves(reader: ColumnReader) -> pd.DataFrame | None:
    """Return the moves of the valid rows, or None if the table holds finished boards."""
    columns = reader.columns
    _reject_overlong_rows(reader)
    counts = _read_counts(reader) if "count" in columns else None

    if "moves" in columns:
        apply_record_format(reader)
        moves = read_games(reader)
    elif "move" in columns or "row" in columns:
        moves = read_boards_and_moves(reader)
    else:
        check_finished_boards(reader)
        return None

    if reader.layout.moves_of is not None and len(moves) > 0:
        moves = keep_one_player(reader, moves)

    # So far, `game` holds the table row that each move came from.
    rows = moves["game"].to_numpy()
    reader.move_lines = reader.table.index.to_numpy()[rows]
    if "game" in columns and "moves" not in columns:
        game_numbers = reader.read(columns["game"], parse_number, np.int64)[rows, 0]
        moves["game"] = game_numbers if (game_numbers >= 0).all() else rows

    if counts is not None:
        moves = moves.assign(count=counts[rows])
    return moves


def _reject_overlong_rows(reader: ColumnReader) -> None:
    """Reject the rows that have values beyond the table's usual width."""
    last_used_column = max(all_columns(reader.columns))
    width = max(last_used_column + 1, reader.sample.width)
    extra_columns = list(range(width, reader.table.shape[1]))
    if extra_columns:
        is_filled = reader.read(extra_columns, parse=bool, dtype=bool)
        reader.rejections.add(is_filled.any(axis=1), "too many values")


def _read_counts(reader: ColumnReader) -> Integers:
    """Return how many equal rows each row stands for."""
    columns = reader.columns["count"]
    # "2.000" is two thousand, unless every count ends that way.
    has_decimals = reader.sample.share(columns, lambda text: text.endswith(".000")) == 1
    parse = parse_number if has_decimals else parse_count

    counts = reader.read(columns, parse, np.int64)[:, 0]
    reader.rejections.add(counts < 1, "the count is not a whole number from 1 up")
    return counts
