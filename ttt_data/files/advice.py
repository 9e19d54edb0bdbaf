"""Work out what to tell the owner of a table that cannot be read.

An option is advised only after it has been tried on the top rows. Throughout, `given` is the
layout that the reader started from, before the table settled any more of it. Each explanation
follows the table's name in a message, so it begins with a verb.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.files.check_rows import with_x_first
from ttt_data.files.choose_table import choose_table
from ttt_data.files.column_reader import ColumnReader
from ttt_data.files.extract_moves import extract_moves
from ttt_data.files.layout import Layout, all_columns, has_usable_roles
from ttt_data.files.parse_values import is_number
from ttt_data.files.table_sample import SAMPLE_LINES
from ttt_data.files.unused_columns import columns_option, name_columns, possible_move_columns
from ttt_data.game.rules import CONNECT_FOUR, TIC_TAC_TOE, Boards, Rules
from ttt_data.game.validity import impossible_boards
from ttt_data.system.storage import PathLike

# When so many rows are wrong, our layout is likelier to be at fault than the table.
_MIN_WRONG_ROWS = 3
_MAX_WRONG_SHARE = 0.5
_MAX_WRONG_SHARE_IF_MOVE_GUESSED = 0.3  # lower, as any numbers are legal moves half of the time
_MIN_WRONG_ROWS_OF_A_PATTERN = 10  # fewer may be assorted slips

_MIN_FITTING_SHARE = 0.9  # of the top rows, before an explanation is offered
_SEE_THE_DOCS = (
    'The docs show a few lines of pandas for that, under "Other layouts" in your-data.md'
)
_UCI_ORDER = "column by column from the bottom, as in the UCI data"
# Each piece of advice, and the change to the layout that it stands for.
_COMMON_FIXES: dict[str, dict[str, Any]] = {
    "each board already holds its move: pass --board-after": {"board_after": True},
    "it counts from 0: pass --count-from 0": {"count_from": 0},
    "it counts from 1: pass --count-from 1": {"count_from": 1},
    "-1 is an empty square: pass --marks=1,0,-1": {"marks": "1,0,-1"},
    "2 is an empty square: pass --marks=1,0,2": {"marks": "1,0,2"},
}


def explain_no_usable_roles(source: PathLike | pd.DataFrame, rules: Rules, given: Layout) -> str:
    """Say what to do about a table in which neither boards nor games were found."""
    if rules == TIC_TAC_TOE and _has_connect_four_boards(source, given):
        return "has boards of 42 cells, and not of 9: pass --board connect-four"
    return (
        f"has no rows that can be read as {rules} moves. It needs a board and a move, or a list of "
        "moves. Say where they are with --columns, or give its rules with --board, or reshape it "
        "in pandas and give that to read_moves"
    )


def _has_connect_four_boards(source: PathLike | pd.DataFrame, given: Layout) -> bool:
    """Return whether boards are found when the source is read again, as Connect Four."""
    try:
        chosen = choose_table(
            source,
            name="",  # only for messages, which nobody will see
            rules=CONNECT_FOUR,
            columns_option=None,
            custom_marks=given.custom_marks,
        )
    except ValueError:
        return False
    return "board" in chosen.columns and has_usable_roles(chosen.columns, CONNECT_FOUR.cells)


def explain_misreading(reader: ColumnReader, given: Layout, skip_bad_rows: bool) -> str:
    """Say that the layout was not understood, if the wrong rows suggest so; or return ""."""
    n_rows = len(reader.table)
    n_wrong = len(reader.rejections)
    has_one_move_column = len(reader.columns.get("move", [])) == 1
    move_is_guessed = has_one_move_column and "move" not in reader.sample.column_named
    max_wrong_share = _MAX_WRONG_SHARE_IF_MOVE_GUESSED if move_is_guessed else _MAX_WRONG_SHARE
    if n_wrong < _MIN_WRONG_ROWS or n_wrong <= n_rows * max_wrong_share:
        return ""

    # No other layout would supply missing moves, or mend games that state their own rules.
    reason, n_with_reason = reader.rejections.most_common()
    if reason == "no move is given" or "rules" in reader.columns:
        return ""

    # With --skip-bad-rows, wrong rows are expected. But doubt remains if every row is wrong, or
    # if the header gives our move column a name that we do not know.
    move_has_unknown_name = move_is_guessed and bool(reader.sample.names)
    if skip_bad_rows and n_wrong < n_rows and not move_has_unknown_name:
        return ""

    advice = _suggest_option(reader, given)
    if not advice:
        is_pattern = n_with_reason > n_rows / 2 or n_wrong >= _MIN_WRONG_ROWS_OF_A_PATTERN
        if not is_pattern:
            return ""
        advice = "Try --columns, --marks or --board, or give read_moves a DataFrame"
    return (
        f"was not understood. Read as {reader.layout.options()}, "
        f"{n_wrong:,} of its {n_rows:,} rows fail, mostly so: {reason}. {advice}"
    )


def _suggest_option(reader: ColumnReader, given: Layout) -> str:
    """Return advice on each option that makes most top rows valid; "" if none does."""
    fixes = dict(_COMMON_FIXES)
    upright = _upright_columns(reader)
    if upright:
        option = Layout(columns={"board": upright}).options()
        advice = f"its cells run {_UCI_ORDER}: pass {option}"
        fixes[advice] = {"columns": given.columns | {"board": upright}}

    helpful = [advice for advice, change in fixes.items() if _change_helps(reader, given, change)]
    if len(helpful) > 1:
        return f"Either {'; or '.join(helpful)}. Choose the one that is true of it"
    return f"Probably {helpful[0]}" if helpful else ""


def explain_boards_without_moves(reader: ColumnReader, given: Layout, typed_columns: str) -> str:
    """Say what else a table of unfinished boards holds, and how to get moves from it."""
    top_boards = _reader_of_top_rows(reader, given).read_boards()
    used = all_columns(given.columns)
    unused = [column for column in range(reader.sample.width) if column not in used]

    scores = _explain_scores(reader, unused)
    moves = _explain_overlooked_moves(reader, given, typed_columns)
    if scores and moves:
        return f"can be read in two ways. Either it {moves}. Or it {scores}"

    return (
        _explain_uci_order(reader, given, top_boards)
        or scores
        or moves
        or _explain_runs_of_boards(reader, top_boards)
        or (
            f"holds {len(reader.table):,} boards but no moves. Name a column of moves with "
            f"--columns, or let a player choose them. {_SEE_THE_DOCS}"
        )
    )


def _explain_uci_order(reader: ColumnReader, given: Layout, top_boards: Boards) -> str:
    """Explain boards that are possible only once they are turned upright; or return ""."""
    upright = _upright_columns(reader)
    if not upright or _share_possible(top_boards, reader.rules) >= _MIN_FITTING_SHARE:
        return ""

    upright_layout = replace(given, columns=given.columns | {"board": upright})
    upright_boards = _reader_of_top_rows(reader, upright_layout).read_boards()
    share = _share_possible(upright_boards, reader.rules)
    if share < _MIN_FITTING_SHARE:
        return ""

    n_rows = len(reader.table)
    all_were_checked = n_rows == len(upright_boards)
    boards = "legal boards" if share == 1 and all_were_checked else "boards"
    return (
        f"holds {n_rows:,} {boards} without moves, {_UCI_ORDER}. To learn from them, "
        f"turn them upright and let a player choose the moves. {_SEE_THE_DOCS}"
    )


def _explain_scores(reader: ColumnReader, unused: list[int]) -> str:
    """Explain a table with a score for each move, in a list or in a column each; or return ""."""
    sample = reader.sample
    n_choices = reader.rules.choices
    lists = sample.columns_mostly(unused, lambda text: text.count(",") == n_choices - 1)
    decimals = sample.columns_mostly(unused, lambda text: is_number(text.replace(".", "", 1)))

    if lists:
        place = f"column {lists[0] + 1}"
    elif len(decimals) == n_choices:
        place = f"columns {decimals[0] + 1} to {decimals[-1] + 1}"
    else:
        return ""
    return (
        f"holds {len(reader.table):,} boards without moves, and in {place} a score for each "
        f"{reader.rules.noun}. The best scored can be the move. {_SEE_THE_DOCS}"
    )


def _explain_overlooked_moves(reader: ColumnReader, given: Layout, typed_columns: str) -> str:
    """Name the unused columns that could be the moves, if any of them works; or return ""."""

    def works(column: int) -> bool:
        columns = given.columns | {"move": [column]}
        changes = [{"columns": columns, "count_from": count_from} for count_from in (0, 1)]
        return any(_change_helps(reader, given, change) for change in changes)

    # Those that do not work are named too. The true one may only need another option as well.
    columns = possible_move_columns(reader)
    if not any(map(works, columns)):
        return ""

    names = name_columns(reader.sample, columns)
    if len(columns) == 1:
        option = columns_option(typed_columns, f"move={columns[0] + 1}")
        return f"holds boards, and perhaps moves. If {names} is the move, pass {option}"
    return (
        f"holds boards, and several columns that could be the move: {names}. If one is, pass "
        f"{columns_option(typed_columns, 'move=N')}, with its number for N"
    )


def _explain_runs_of_boards(reader: ColumnReader, top_boards: Boards) -> str:
    """Explain a table in which each row adds one mark to the row above; or return ""."""
    n_marks = np.count_nonzero(top_boards, axis=1)

    # Compare each row, from the second on, with the row above it.
    n_changed_cells = np.count_nonzero(np.diff(top_boards, axis=0), axis=1)
    continues_game = (n_changed_cells == 1) & (np.diff(n_marks) == 1)
    starts_game = n_marks[1:] <= 1
    if not continues_game.any() or (continues_game | starts_game).mean() < _MIN_FITTING_SHARE:
        return ""

    shows_move = np.append(False, continues_game) | (n_marks == 1)
    n_moves = shows_move.sum()
    n_games = 1 + (~continues_game).sum()
    is_whole_table = len(top_boards) == len(reader.table)
    where = "" if is_whole_table else f" in its first {len(top_boards)} rows"
    return (
        f"holds runs of boards without moves: {n_games:,} games with {n_moves:,} moves{where}. "
        f"Each row adds a mark to the last, and that mark is the move. {_SEE_THE_DOCS}"
    )


def _reader_of_top_rows(reader: ColumnReader, layout: Layout) -> ColumnReader:
    """Return a fresh reader of only the top rows, on which a layout is quick to try."""
    top_rows = reader.table[:SAMPLE_LINES]
    top_rows = top_rows.apply(lambda column: column.cat.remove_unused_categories())
    return ColumnReader(top_rows, reader.sample, layout, reader.rules)


def _change_helps(reader: ColumnReader, given: Layout, change: dict[str, Any]) -> bool:
    """Return whether most of the top rows are valid after this change to the layout."""
    try:
        trial = _reader_of_top_rows(reader, replace(given, moves_of=None, **change))
        extract_moves(trial)
    except ValueError:  # the user's own options may rule the change out
        return False
    return bool(trial.rejections.is_accepted.mean() >= _MIN_FITTING_SHARE)


def _share_possible(marks: Boards, rules: Rules) -> float:
    """Return the share of the boards that can come up in a game."""
    faults = impossible_boards(with_x_first(marks, rules), rules)
    is_impossible = np.any(list(faults.values()), axis=0)
    return float(1 - is_impossible.mean())


def _upright_columns(reader: ColumnReader) -> list[int]:
    """Return the board's columns in our order of cells, supposing that they are in the UCI order.

    The list is empty unless the game has gravity and the table has a column for each cell.
    """
    rules = reader.rules
    columns = reader.columns.get("board", [])
    if not rules.gravity or len(columns) != rules.cells:
        return []

    on_its_side = np.reshape(columns, (rules.columns, rules.rows))
    return [int(column) for column in np.rot90(on_its_side).ravel()]
