"""Guess which columns of a table play which role, from a sample of it.

Throughout, `free` holds the columns that no known name explains, and a guess's `fit` is the share
of the sampled values that make sense if the guess is right.
"""

import re
import string
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ttt_data.datasets.frames import input_columns, output_columns
from ttt_data.files.layout import ColumnsByRole
from ttt_data.files.parse_values import (
    could_be_move,
    is_board,
    is_data,
    is_flag,
    is_game,
    is_mark,
    is_number,
    is_result,
    parse_integer,
)
from ttt_data.files.table_sample import KNOWN_NAMES, Sample, is_index_column

_LESSER_ROLES = ("winner", "player", "game", "count", "rules")  # the header's word is enough
_NAME_OF_A_TURN = r"(move|turn|ply|step)\d+(\D+)?|m?\d+"  # move1, turn1(rc), m1 or 1

_MIN_ONE_HOT_FIT = 0.8
_MIN_MARKS_FIT = 0.85
_MAX_ROWS_OF_CHANCE_SIGNS = 3  # in so few rows, real moves may all be 0 or 1 by chance
_MAX_ROWS_OF_CHANCE_REPEATS = 20  # in so few rows, real moves may have only three values
_N_RESULTS = 3  # win, draw and loss


class Guess(NamedTuple):
    """One way to read the columns."""

    columns: ColumnsByRole
    fit: float


def guess_columns(sample: Sample, n_cells: int) -> Iterator[Guess]:
    """Yield a guess for each choice of free columns: the first of our layouts that fits them."""
    named = {
        role: [column] for role, column in sample.column_named.items() if role in _LESSER_ROLES
    }
    for free in _choices_of_free_columns(sample):
        columns, fit = (
            _guess_one_hot(sample, free, n_cells)
            or _guess_board_and_move(sample, free, n_cells)
            or _guess_games_in_one_column(sample, free, n_cells)
            or _guess_games_in_many_columns(sample, free, n_cells)
            or Guess({}, fit=-1)
        )
        yield Guess(named | columns, fit)


def _choices_of_free_columns(sample: Sample) -> list[list[int]]:
    """Return each list of columns that may hold the boards and moves, the likeliest first.

    With a header, there is one list: the columns whose names we do not know. With none, the data
    may begin after an index, after empty columns, or in the very first column.
    """
    if sample.header:
        names = enumerate(sample.names)
        return [[column for column, name in names if name and name not in KNOWN_NAMES]]

    first_filled = min(sample.filled_columns, default=0)
    starts = [first_filled, 0]
    if is_index_column(sample.rows, first_filled):
        starts = [first_filled + 1, *starts]
    return [list(range(start, sample.width)) for start in starts]


def _guess_one_hot(sample: Sample, free: list[int], n_cells: int) -> Guess | None:
    """Look for three blocks of flags: X's marks, O's marks and the move."""
    if inputs := _named_inputs(sample, n_cells):
        outputs = sample.columns_called(output_columns(n_cells))
        return Guess({"board": inputs, "move": outputs}, fit=1) if outputs else None

    # With only some of the standard names, the order of the columns cannot be assumed.
    has_standard_names = "x1" in sample.names and "y1" in sample.names
    flags = _without_spare_scores(sample, free, 3 * n_cells)
    if has_standard_names or len(flags) != 3 * n_cells:
        return None

    fit = sample.share(flags, is_flag)
    columns = {"board": flags[: 2 * n_cells], "move": flags[2 * n_cells :]}
    return Guess(columns, fit) if fit > _MIN_ONE_HOT_FIT else None


def _named_inputs(sample: Sample, n_cells: int) -> list[int]:
    """Return the columns x1 to x18; or x1 to x9 and o1 to o9, which may count from 0; or none."""
    columns = sample.columns_called(input_columns(n_cells))
    for first in (0, 1):
        names = [f"{mark}{first + cell}" for mark in "xo" for cell in range(n_cells)]
        columns = columns or sample.columns_called(names)
    return columns


def _without_spare_scores(sample: Sample, columns: list[int], n_wanted: int) -> list[int]:
    """If there are too many columns, leave out those named like a score, which may be 0 or 1."""
    if len(columns) <= n_wanted:
        return columns
    return [column for column in columns if not sample.is_named_like_a_score(column)]


def _guess_board_and_move(sample: Sample, free: list[int], n_cells: int) -> Guess | None:
    """Look for a board, and then for what stands beside it."""
    board, fit = _guess_board(sample, free, n_cells)
    if not board:
        return None

    rest = [column for column in free if column not in board]
    beside_board = _guess_move_or_result(sample, rest, n_cells)
    if beside_board is None:
        return Guess({"board": board}, fit=0)
    return Guess({"board": board} | beside_board, fit)


def _guess_board(sample: Sample, free: list[int], n_cells: int) -> tuple[list[int], float]:
    """Return the board's columns, if any, and their fit: one-hot, one, or one for each cell."""
    if inputs := _named_inputs(sample, n_cells):
        return inputs, 1

    named = sample.column_named
    is_whole_board = partial(is_board, n_cells=n_cells)

    if "board" in named:
        one_column = [named["board"]]
    else:
        # These two names usually stand over a game's moves, but may stand over a board.
        ambiguous = [
            column for column, name in enumerate(sample.names) if name in ("cells", "squares")
        ]
        one_column = sample.columns_mostly(free + ambiguous, is_whole_board)[:1]
    fit = sample.share(one_column, is_whole_board)
    if fit > 0:
        return one_column, fit

    mark_columns = sample.columns_mostly(free, is_mark) if sample.header else free
    # After the board there may be a flag for each cell, and one more column.
    if n_cells <= len(mark_columns) <= 2 * n_cells + 1:
        board = _in_numbered_order(mark_columns[:n_cells], sample.names)
        fit = sample.share(board, is_mark)
        holds_anything = sample.share(board, bool) > 0  # an empty value is a mark too
        if fit > _MIN_MARKS_FIT and holds_anything:
            return board, fit

    if "board" in named and "move" in named:
        return one_column, 0  # trust the header, although none of the boards can be read
    return [], 0


def _guess_move_or_result(sample: Sample, rest: list[int], n_cells: int) -> ColumnsByRole | None:
    """Guess what the columns beside a board hold. Return None if that is unclear.

    With no header, a guess has to account for all of them.
    """
    named = sample.column_named
    if "move" in named:
        return {"move": [named["move"]]}
    if "row" in named and "col" in named:
        return {"row": [named["row"]], "col": [named["col"]]}

    flags = _without_spare_scores(sample, sample.columns_mostly(rest, is_flag), n_cells)
    if len(flags) == n_cells and (sample.header or flags == rest):
        return {"move": _in_numbered_order(flags, sample.names)}

    numbers = sample.columns_mostly(rest, is_number)
    if numbers and not are_scores_or_labels(sample, numbers):
        is_clear = len(numbers) == 1 and (sample.header or numbers == rest)
        return {"move": numbers} if is_clear else None

    # There is no move, so these may be finished boards with their results.
    if not sample.header and len(rest) > 1:
        return None
    if "winner" in named:
        return {}
    return {"winner": sample.columns_mostly(rest, is_result)[:1]}


def are_scores_or_labels(sample: Sample, columns: list[int]) -> bool:
    """Tell scores and labels from moves: they are named so, or have fewer different values."""
    is_alone = len(columns) == 1
    is_score = is_alone and sample.is_named_like_a_score(columns[0])
    is_label = is_alone and sample.names[columns[0]] == "label"

    n_rows = len(sample.rows)
    values = {parse_integer(text) for text in sample.rows[:, columns].flat}
    are_signs = values <= {None, -1, 0, 1} and (is_label or n_rows > _MAX_ROWS_OF_CHANCE_SIGNS)
    are_results = len(values) <= _N_RESULTS and n_rows > _MAX_ROWS_OF_CHANCE_REPEATS
    return is_score or are_signs or are_results


def _guess_games_in_one_column(sample: Sample, free: list[int], n_cells: int) -> Guess | None:
    """Look for exactly one column that holds whole games, such as "5 1 9 3"."""
    could_be_game = partial(is_game, n_cells=n_cells)
    is_surely_game = partial(is_game, n_cells=n_cells, min_moves=2)
    named = sample.column_named

    named_candidates = [named[role] for role in ("moves", "move", "game") if role in named]
    game_columns = sample.columns_mostly(named_candidates + free, is_surely_game)
    if "moves" in named:
        has_some_games = sample.share([named["moves"]], could_be_game) > 0
        if has_some_games or not game_columns:
            game_columns = [named["moves"]]

    is_table_of_numbers = (
        not sample.header and len(free) > 2 and sample.share(free, is_number) > 0.5
    )
    if len(game_columns) != 1 or is_table_of_numbers:
        return None

    # Each row is a game of its own, so no column is needed to say which game it is.
    columns: ColumnsByRole = {"moves": game_columns, "game": []}
    if not sample.header:
        columns["winner"] = sample.columns_mostly(free, is_result)[-1:]
    return Guess(columns, fit=sample.share(game_columns, could_be_game))


def _guess_games_in_many_columns(sample: Sample, free: list[int], n_cells: int) -> Guess | None:
    """Look for games with a column for each move, such as move1, move2, ..."""
    if sample.header:
        candidates = [each for each in free if re.fullmatch(_NAME_OF_A_TURN, sample.names[each])]
        moves = _in_numbered_order(candidates, sample.names)
        columns = {"moves": moves}
    else:  # a result may come first, and the moves go on to the end of the longest row
        winner = sample.columns_mostly(free[:1], is_result)
        candidates = free[len(winner) :]
        moves = list(range(candidates[0], sample.rows.shape[1])) if candidates else []
        columns = {"winner": winner, "moves": moves}

    is_move = partial(could_be_move, highest=n_cells)
    begins_with_moves = len(moves) >= 2 and sample.share(moves[:2], is_move) >= 0.5
    is_too_wide = len(candidates) > n_cells + 2
    if is_too_wide or not begins_with_moves:
        return None
    return Guess(columns, fit=sample.share(moves, is_data))


def _in_numbered_order(columns: list[int], names: list[str]) -> list[int]:
    """Sort columns that are named like c1, c2, ... by number. Leave others in the file's order."""
    prefixes = {names[column].rstrip(string.digits) for column in columns}
    if len(prefixes) > 1:
        return columns
    # With zeros in front, the text of 9 sorts before that of 10.
    return sorted(columns, key=lambda column: re.sub(r"\D", "", names[column]).zfill(9))
