"""Extract a table's valid moves as the standard dataset, and reject its other rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ttt_data.game.rules import Integers
from ttt_data.yours.files.column_reader import ColumnReader
from ttt_data.yours.files.layout import all_columns
from ttt_data.yours.files.parse_values import parse_count, parse_number, tidy
from ttt_data.yours.files.read_board_rows import check_finished_boards, read_boards_and_moves
from ttt_data.yours.files.read_game_rows import read_games
from ttt_data.yours.files.table_sample import normalise_names

RECORD_HEADER = ["x_player", "o_player", "moves", "winner", "rules"]  # of ttt play --record
PLAYER_NAME_COLUMNS = normalise_names(["x_player", "o_player"])
_MAX_LISTED_NAMES = 12


def extract_moves(reader: ColumnReader) -> pd.DataFrame | None:
    """Return the moves of the valid rows, or None if the table holds finished boards."""
    columns = reader.columns
    _reject_overlong_rows(reader)
    counts = _read_counts(reader) if "count" in columns else None

    if "moves" in columns:
        _apply_record_format(reader)
        moves = read_games(reader)
    elif "move" in columns or "row" in columns:
        moves = read_boards_and_moves(reader)
    else:
        check_finished_boards(reader)
        return None

    if reader.layout.moves_of is not None and len(moves) > 0:
        moves = _keep_one_player(reader, moves)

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


def _apply_record_format(reader: ColumnReader) -> None:
    """If `ttt play --record` wrote the table, count from 1, and reject games of other rules."""
    if not set(normalise_names(RECORD_HEADER)) <= set(reader.sample.names):
        return

    rules = str(reader.rules)
    rules_column = reader.sample.column_named["rules"]
    has_other_rules = reader.read([rules_column], lambda text: text != rules, dtype=bool)[:, 0]
    reader.rejections.add(has_other_rules, f"not a {rules} game: choose its board with --board")

    if reader.layout.count_from is None:
        reader.layout = replace(reader.layout, count_from=1)


def _keep_one_player(reader: ColumnReader, moves: pd.DataFrame) -> pd.DataFrame:
    """Return the moves of the player that --moves-of gives: by name, or else by seat."""
    wanted = tidy(str(reader.layout.moves_of), reader.rules.cells)
    moved_by = moves["player"].str.lower().to_numpy()
    choices = {"X", "O"}

    header = reader.sample.names
    if set(PLAYER_NAME_COLUMNS) <= set(header):
        name_columns = [header.index(name) for name in PLAYER_NAME_COLUMNS]
        names = reader.read(name_columns, parse=str, dtype=object)  # (games, 2): X's and O's
        choices |= set(names.ravel())
        if wanted in names:
            seats = np.where(moves["player"] == "X", 0, 1)
            moved_by = names[moves["game"], seats]

    if wanted not in moved_by:
        listed = ", ".join(sorted(choices)[:_MAX_LISTED_NAMES])
        raise ValueError(f"No sound row has a move of {wanted!r}. --moves-of can be: {listed}.")
    kept: pd.DataFrame = moves[moved_by == wanted].reset_index(drop=True)

    # Forget who won, so that no filter for the winners' moves drops any of these.
    every_row = np.ones(len(kept), dtype=bool)
    return kept.assign(winner=kept["winner"].mask(every_row))
