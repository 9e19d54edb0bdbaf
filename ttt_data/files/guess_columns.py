"""Guess which columns of a table play which role, from a sample of it.

Throughout, `free` holds the columns that no known name explains, and a guess's `fit` is the share
of the sampled values that make sense if the guess is right.
"""

import re
from functools import partial
from typing import NamedTuple

from ttt_data.datasets.frames import input_columns, output_columns
from ttt_data.files.layout import MOVE_ROLES, ColumnsByRole
from ttt_data.files.parse_values import (
    could_be_pair,
    is_board,
    is_data,
    is_flag,
    is_game,
    is_mark,
    is_number,
    is_result,
    parse_integer,
    parse_number,
)
from ttt_data.files.table_sample import Sample

_MIN_ONE_HOT_FIT = 0.8
_MIN_MARKS_FIT = 0.85
_MAX_ROWS_OF_CHANCE_SIGNS = 3  # in so few rows, real moves may all be 0 or 1 by chance
_MAX_ROWS_OF_CHANCE_REPEATS = 20  # in so few rows, real moves may have only three values
_N_RESULTS = 3  # win, draw and loss


class Guess(NamedTuple):
    """One way to read the columns."""

    columns: ColumnsByRole
    fit: float


class Evidence(NamedTuple):
    """What speaks for a guess. Tuples compare field by field, so the weightiest comes first."""

    has_known_header: bool  # a header that we understand is surer than values that happen to fit
    has_moves: bool
    fit: float
    is_not_games: bool  # almost any numbers fit a list of moves, so such a guess loses a tie


def guess_columns(sample: Sample, n_cells: int) -> tuple[ColumnsByRole, Evidence]:
    """Return the likeliest columns for each role, and the evidence, by which samples compare."""
    guesses = [_guess(sample, free, n_cells) for free in sample.choices_of_free_columns()]
    best = max(
        (guess for guess in guesses if guess is not None),
        key=partial(_evidence, sample),
        default=Guess({}, fit=-1),
    )

    # For the lesser roles, such as the winner, the header's word is enough.
    lesser_roles = set(sample.column_named) - MOVE_ROLES - {"board", "ignored"}
    named = {role: [sample.column_named[role]] for role in sorted(lesser_roles)}
    combined = named | best.columns
    filled = {role: columns for role, columns in combined.items() if columns}
    return filled, _evidence(sample, best)


def _evidence(sample: Sample, guess: Guess) -> Evidence:
    """Return what speaks for a guess."""
    has_moves = any(role in MOVE_ROLES for role in guess.columns)
    return Evidence(
        has_known_header=bool(sample.column_named) and (guess.fit > 0 or has_moves),
        has_moves=has_moves,
        fit=guess.fit,
        is_not_games="moves" not in guess.columns,
    )


def _guess(sample: Sample, free: list[int], n_cells: int) -> Guess | None:
    """Try the one-hot layout, then a board and a move, and then whole games."""
    inputs = _columns_called(sample, input_columns(n_cells)) or _x_and_o_columns(sample, n_cells)
    outputs = _columns_called(sample, output_columns(n_cells))
    if inputs and outputs:
        return Guess({"board": inputs, "move": outputs}, fit=1)

    flags = _without_spare_scores(sample, free, 3 * n_cells)
    if not inputs and len(flags) == 3 * n_cells:  # perhaps X's flags, O's and the move's
        fit = sample.share(flags, is_flag)
        if fit > _MIN_ONE_HOT_FIT:
            if "x1" in sample.names and "y1" in sample.names:
                return None  # with only some of the standard names, their order cannot be assumed
            return Guess({"board": flags[: 2 * n_cells], "move": flags[2 * n_cells :]}, fit)

    board, fit = (inputs, 1.0) if inputs else _guess_board(sample, free, n_cells)
    if board:
        rest = [column for column in free if column not in board]
        beside_board = _guess_move_or_result(sample, rest, n_cells)
        if beside_board is None:
            return Guess({"board": board}, fit=0)
        return Guess({"board": board} | beside_board, fit)

    in_one_column = _guess_games_in_one_column(sample, free, n_cells)
    return in_one_column or _guess_games_in_many_columns(sample, free, n_cells)


def _columns_called(sample: Sample, names: list[str]) -> list[int]:
    """Return the columns with these names, or an empty list if the header lacks any of them."""
    if not set(names) <= set(sample.names):
        return []
    return [sample.names.index(name) for name in names]


def _x_and_o_columns(sample: Sample, n_cells: int) -> list[int]:
    """Return the columns x1, x2, ... and o1, o2, ..., which may also count from 0; or none."""
    for first in (0, 1):
        names = [f"{mark}{first + cell}" for mark in "xo" for cell in range(n_cells)]
        if columns := _columns_called(sample, names):
            return columns
    return []


def _without_spare_scores(sample: Sample, columns: list[int], n_wanted: int) -> list[int]:
    """If there are too many columns, leave out those named like a score, which may be 0 or 1."""
    if len(columns) <= n_wanted:
        return columns
    return [column for column in columns if not sample.is_named_like_a_score(column)]


def _guess_board(sample: Sample, free: list[int], n_cells: int) -> tuple[list[int], float]:
    """Return the board's columns, if any, and their fit: one column, or one for each cell."""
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

    mark_columns = sample.columns_mostly(free, is_mark) if sample.names else free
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

    has_header = bool(sample.names)
    flags = _without_spare_scores(sample, sample.columns_mostly(rest, is_flag), n_cells)
    if len(flags) == n_cells and (has_header or flags == rest):
        return {"move": _in_numbered_order(flags, sample.names)}

    numbers = sample.columns_mostly(rest, is_number)
    could_be_moves = bool(numbers) and not are_scores_or_labels(sample, numbers)
    if could_be_moves:
        if len(numbers) == 1 and (has_header or numbers == rest):
            return {"move": numbers}
        return None

    # There is no move, so these may be finished boards with their results.
    if not has_header and len(rest) > 1:
        return None
    if "winner" in named:
        return {}
    return {"winner": sample.columns_mostly(rest, is_result)[:1]}


def are_scores_or_labels(sample: Sample, columns: list[int]) -> bool:
    """Tell scores and labels from moves: they are named so, or have fewer different values."""
    if len(columns) == 1 and sample.is_named_like_a_score(columns[0]):
        return True

    heading = " ".join(sample.names[column] for column in columns) if sample.names else ""
    n_rows = len(sample.rows)
    values = {parse_integer(row[column]) for row in sample.rows for column in columns}
    are_signs = values <= {None, -1, 0, 1}
    if are_signs and (n_rows > _MAX_ROWS_OF_CHANCE_SIGNS or heading == "label"):
        return True
    return len(values) <= _N_RESULTS and n_rows > _MAX_ROWS_OF_CHANCE_REPEATS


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

    is_table_of_numbers = not sample.names and len(free) > 2 and sample.share(free, is_number) > 0.5
    if len(game_columns) != 1 or is_table_of_numbers:
        return None

    # Each row is a game of its own, so no column is needed to say which game it is.
    columns: ColumnsByRole = {"moves": game_columns, "game": []}
    if not sample.names:
        columns["winner"] = sample.columns_mostly(free, is_result)[-1:]
    return Guess(columns, fit=sample.share(game_columns, could_be_game))


def _guess_games_in_many_columns(sample: Sample, free: list[int], n_cells: int) -> Guess | None:
    """Look for games with a column for each move, such as move1, move2, ..."""
    if sample.names:
        candidates = [column for column in free if _is_name_of_a_turn(sample.names[column])]
        moves = _in_numbered_order(candidates, sample.names)
        columns = {"moves": moves}
    else:  # a result may come first, and the moves go on to the end of the longest row
        winner = sample.columns_mostly(free[:1], is_result)
        candidates = free[len(winner) :]
        moves = list(range(candidates[0], len(sample.rows[0]))) if candidates else []
        columns = {"winner": winner, "moves": moves}

    def is_move(text: str) -> bool:
        return 0 <= parse_number(text) <= n_cells or could_be_pair(text)

    begins_with_moves = len(moves) >= 2 and sample.share(moves[:2], is_move) >= 0.5
    is_too_wide = len(candidates) > n_cells + 2
    if is_too_wide or not begins_with_moves:
        return None
    return Guess(columns, fit=sample.share(moves, is_data))


def _is_name_of_a_turn(name: str) -> bool:
    """Return whether a column's name is like move1, turn1(rc), m1 or 1."""
    return re.fullmatch(r"(move|turn|ply|step)\d+(\D+)?|m?\d+", name) is not None


def _in_numbered_order(columns: list[int], names: list[str]) -> list[int]:
    """Sort columns that are named like c1, c2, ... by number. Leave others in the file's order."""
    if not names:
        return columns

    prefixes = set()
    numbered_columns = []
    for column in columns:
        match = re.fullmatch(r"(\D*)(\d{1,3})", names[column])
        if not match:
            return columns
        prefixes.add(match[1])
        numbered_columns.append((int(match[2]), column))

    if len(prefixes) != 1:
        return columns
    return [column for _, column in sorted(numbered_columns)]
