"""Work out what to tell the owner of a table that cannot be read, or leaves something open.

An option is advised only after `_trial` has read the top rows with it. But legal values prove
little: the height of a column of discs passes for a move, and the winner may pass for the player.
So where several columns could be meant, all are named and none is advised.

Each explanation follows the table's name in a message, so it begins with a verb. Throughout,
`typed_columns` is the --columns that the user gave, or "".
"""

import shlex
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ttt_data.files.choose_table import choose_table
from ttt_data.files.column_reader import ColumnReader
from ttt_data.files.extract_moves import extract_moves
from ttt_data.files.guess_columns import are_scores_or_labels
from ttt_data.files.layout import Layout, all_columns, has_usable_roles
from ttt_data.files.open_file import Content
from ttt_data.files.parse_values import could_be_move, could_be_pair, is_number
from ttt_data.files.table_sample import NAMES_BY_ROLE, SAMPLE_LINES, Sample, normalise_names
from ttt_data.game.rules import CONNECT_FOUR, TIC_TAC_TOE, O, Rules, X

# When so many rows are wrong, our layout is likelier to be at fault than the table.
_MIN_WRONG_ROWS = 3
_MAX_WRONG_SHARE = 0.5
_MAX_WRONG_SHARE_IF_MOVE_GUESSED = 0.3  # lower, as any numbers are legal moves half of the time
_MIN_WRONG_ROWS_OF_A_PATTERN = 10  # fewer may be assorted slips

_MIN_FITTING_SHARE = 0.9  # of the rows, as a few may be wrong whatever the layout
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


def explain_problem(reader: ColumnReader, typed_columns: str, skip_bad_rows: bool) -> str:
    """Return why a table that has been through `extract_moves` cannot be used; or else ""."""
    if reader.lacks_moves:
        return _explain_boards_without_moves(reader, typed_columns)

    # With --columns, we take the user's word for the layout.
    misreading = "" if typed_columns else _explain_misreading(reader, skip_bad_rows)
    if misreading:
        return misreading
    if reader.questions:
        return reader.questions[0]
    return _ask_who_moves(reader, typed_columns) if reader.mover_is_open else ""


def _trial(reader: ColumnReader, **change: Any) -> ColumnReader:
    """Read the top rows again with a change to the layout that was given, and return the reader."""
    layout = replace(reader.given, moves_of=None, **change)
    trial = ColumnReader(reader.sample.table, reader.sample, layout, reader.rules)
    extract_moves(trial)
    return trial


def _helps(reader: ColumnReader, **change: Any) -> bool:
    """Return whether most of the top rows are valid after this change to the layout."""
    try:
        trial = _trial(reader, **change)
    except ValueError:  # the user's own options may rule the change out
        return False
    return _fits(trial) and not trial.lacks_moves


def _fits(reader: ColumnReader) -> bool:
    """Return whether nearly all rows have passed the reader's checks."""
    return bool(reader.rejections.is_accepted.mean() >= _MIN_FITTING_SHARE)


def explain_no_usable_roles(content: Content, rules: Rules, given: Layout) -> str:
    """Say what to do about a table in which neither boards nor games were found."""
    if rules == TIC_TAC_TOE:
        with suppress(ValueError):  # it may have no rows at all that look like Connect Four
            columns = choose_table(content, "", CONNECT_FOUR, "", given.custom_marks).columns
            if "board" in columns and has_usable_roles(columns, CONNECT_FOUR.cells):
                return "has boards of 42 cells, and not of 9: pass --board connect-four"
    return (
        f"has no rows that can be read as {rules} moves. It needs a board and a move, or a list of "
        "moves. Say where they are with --columns, or give its rules with --board, or reshape it "
        "in pandas and give that to read_moves"
    )


def _explain_misreading(reader: ColumnReader, skip_bad_rows: bool) -> str:
    """Say that the layout was not understood, if the wrong rows suggest so; or return ""."""
    n_rows = len(reader.table)
    reasons = Counter(reader.rejections.reasons[~reader.rejections.is_accepted])
    n_wrong = reasons.total()
    has_one_move_column = len(reader.columns.get("move", [])) == 1
    move_is_guessed = has_one_move_column and "move" not in reader.sample.column_named
    max_wrong_share = _MAX_WRONG_SHARE_IF_MOVE_GUESSED if move_is_guessed else _MAX_WRONG_SHARE
    if n_wrong < _MIN_WRONG_ROWS or n_wrong <= n_rows * max_wrong_share:
        return ""

    # No other layout would supply missing moves, or mend games that state their own rules.
    [(reason, n_with_reason)] = reasons.most_common(1)
    if reason == "no move is given" or "rules" in reader.columns:
        return ""

    # With --skip-bad-rows, wrong rows are expected. But doubt remains if every row is wrong, or
    # if the header gives our move column a name that we do not know.
    move_has_unknown_name = move_is_guessed and reader.sample.header
    if skip_bad_rows and n_wrong < n_rows and not move_has_unknown_name:
        return ""

    advice = _suggest_option(reader)
    is_pattern = n_with_reason > n_rows / 2 or n_wrong >= _MIN_WRONG_ROWS_OF_A_PATTERN
    if not advice and not is_pattern:
        return ""
    advice = advice or "Try --columns, --marks or --board, or give read_moves a DataFrame"
    return (
        f"was not understood. Read as {reader.layout.options()}, "
        f"{n_wrong:,} of its {n_rows:,} rows fail, mostly so: {reason}. {advice}"
    )


def _suggest_option(reader: ColumnReader) -> str:
    """Return advice on each option that makes most top rows valid; "" if none does."""
    fixes = dict(_COMMON_FIXES)
    upright = _upright_columns(reader)
    if upright:
        option = Layout(columns={"board": upright}).options()
        advice = f"its cells run {_UCI_ORDER}: pass {option}"
        fixes[advice] = {"columns": reader.columns | {"board": upright}}

    helpful = [advice for advice, change in fixes.items() if _helps(reader, **change)]
    if len(helpful) > 1:
        return f"Either {'; or '.join(helpful)}. Choose the one that is true of it"
    return f"Probably {helpful[0]}" if helpful else ""


def _explain_boards_without_moves(reader: ColumnReader, typed_columns: str) -> str:
    """Say what else a table of unfinished boards holds, and how to get moves from it."""
    scores = _explain_scores(reader)
    moves = _explain_overlooked_moves(reader, typed_columns)
    if scores and moves:
        return f"can be read in two ways. Either it {moves}. Or it {scores}"

    return (
        _explain_uci_order(reader)
        or scores
        or moves
        or _explain_runs_of_boards(reader)
        or (
            f"holds {len(reader.table):,} boards but no moves. Name a column of moves with "
            f"--columns, or let a player choose them. {_SEE_THE_DOCS}"
        )
    )


def _explain_uci_order(reader: ColumnReader) -> str:
    """Explain boards that are possible only once they are turned upright; or return ""."""
    upright = _upright_columns(reader)
    if not upright or _fits(reader):
        return ""

    trial = _trial(reader, columns=reader.columns | {"board": upright})
    if not _fits(trial):
        return ""

    n_rows = len(reader.table)
    boards = "legal boards" if trial.rejections.is_accepted.sum() == n_rows else "boards"
    return (
        f"holds {n_rows:,} {boards} without moves, {_UCI_ORDER}. To learn from them, "
        f"turn them upright and let a player choose the moves. {_SEE_THE_DOCS}"
    )


def _explain_scores(reader: ColumnReader) -> str:
    """Explain a table with a score for each move, in a list or in a column each; or return ""."""
    sample = reader.sample
    n_choices = reader.rules.choices
    unused = _unused_columns(reader)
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


def _explain_overlooked_moves(reader: ColumnReader, typed_columns: str) -> str:
    """Name the unused columns that could be the moves, if any of them works; or return ""."""
    sample = reader.sample
    is_move = partial(could_be_move, highest=reader.rules.choices)
    columns = [
        column
        for column in sample.columns_mostly(_unused_columns(reader), is_move)
        if sample.share([column], could_be_pair) > 0.5 or not are_scores_or_labels(sample, [column])
    ]
    any_works = any(
        _helps(reader, columns=reader.columns | {"move": [column]}, count_from=count_from)
        for column in columns
        for count_from in (0, 1)
    )
    if not any_works:
        return ""

    # Those that do not work are named too. The true one may only need another option as well.
    offer = _offer_columns(sample, columns, "move", typed_columns)
    return f"holds boards, and perhaps moves. {offer}"


def _explain_runs_of_boards(reader: ColumnReader) -> str:
    """Explain a table in which each row adds one mark to the row above; or return ""."""
    top_boards = reader.read_boards()[:SAMPLE_LINES]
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


def _upright_columns(reader: ColumnReader) -> list[int]:
    """Return the board's columns in our order of cells, supposing that they are in the UCI order.

    The list is empty unless the game has gravity and the table has a column for each cell.
    """
    rules = reader.rules
    columns = reader.columns.get("board", [])
    if not rules.gravity or len(columns) != rules.cells:
        return []

    on_its_side = np.reshape(columns, (rules.columns, rules.rows))
    return list(np.rot90(on_its_side).flat)


def _ask_who_moves(reader: ColumnReader, typed_columns: str) -> str:
    """Return the question for a table whose boards of numbers leave the mover open."""
    problem = "has boards of numbers, so you must say who is to move"
    # A column that is called the player, but holds no marks of the board, has not been used either.
    unused = sorted(_unused_columns(reader) + reader.columns.get("player", []))
    columns = [column for column in unused if _could_be_player(reader, column)]
    if not columns:
        return (
            f"{problem}. Give the mark that moves at equal counts, as in --to-move=1, or that "
            "always moves, as in --mover=1"
        )

    sample = reader.sample
    if len(columns) > 1 or _holds_sides(reader, columns[0]):
        advice = _offer_columns(sample, columns, "player", typed_columns)
    else:
        name = _name_columns(sample, columns)
        advice = f"If {name} says so, rewrite it in the board's own marks, and call it player"
    return (
        f"{problem}. {advice}. Otherwise use --to-move for the mark that moves at equal counts, or "
        "--mover for one that always moves"
    )


def doubt_inferred_movers(reader: ColumnReader, typed_columns: str) -> list[str]:
    """Return a warning for each unused column that could be the player, and disagrees with us."""
    if reader.inferred is None:
        return []
    movers, leaders = reader.inferred
    is_accepted = reader.rejections.is_accepted

    notes = []
    for column in _unused_columns(reader):
        if reader.sample.is_named_like_a_score(column) or not _holds_sides(reader, column):
            continue
        players = reader.read([column], reader.layout.side_of)[:, 0]
        # The side with more marks has just moved, so a column of players never names that one.
        is_possible = np.isin(players, (X, O)) & (players != leaders)
        n_differences = np.count_nonzero(is_accepted & is_possible & (players != movers))
        if is_possible.mean() >= _MIN_FITTING_SHARE and n_differences > 0:
            offer = _offer_columns(reader.sample, [column], "player", typed_columns)
            name = _name_columns(reader.sample, [column])
            notes.append(
                f"Beware: going by {name}, {n_differences:,} of the rows were read for the wrong "
                f"side. {offer}."
            )
    return notes


def _name_columns(sample: Sample, columns: list[int]) -> str:
    """Return text such as "best (column 3), label (column 4)", which counts the columns from 1."""
    headings = dict(zip(normalise_names(sample.header), sample.header, strict=True))
    labels = []
    for column in columns:
        heading = headings.get(sample.names[column], "").strip()
        number = f"column {column + 1}"
        labels.append(f"{heading:.40} ({number})" if heading else number)
    return ", ".join(labels)


def _offer_columns(sample: Sample, columns: list[int], role: str, typed_columns: str) -> str:
    """Name the columns that could play a role, and the option that would give it to one of them."""
    names = _name_columns(sample, columns)
    # A second --columns would undo the first, so the user's own roles are repeated.
    roles = f"{typed_columns},{role}".removeprefix(",")
    if len(columns) == 1:
        option = shlex.quote(f"{roles}={columns[0] + 1}")
        return f"If {names} is the {role}, pass --columns {option}"

    option = shlex.quote(f"{roles}=N")
    return (
        f"Several columns could be the {role}: {names}. If one is, pass --columns {option}, with "
        "its number for N"
    )


def _unused_columns(reader: ColumnReader) -> list[int]:
    """Return the columns that have no role, and are not known to be useless, as `id` is."""
    used = all_columns(reader.columns)
    names = enumerate(reader.sample.names)
    return [
        each for each, name in names if each not in used and name not in NAMES_BY_ROLE["ignored"]
    ]


def _could_be_player(reader: ColumnReader, column: int) -> bool:
    """Return whether a column holds the sides' marks, or any two values, such as red and blue."""
    values = set(reader.sample.rows[:, column]) - {""}
    has_two_sides = len(values) == 2 or _holds_sides(reader, column)
    return has_two_sides and not reader.sample.is_named_like_a_score(column)


def _holds_sides(reader: ColumnReader, column: int) -> bool:
    """Return whether nearly all of a column's top values are the marks of X or O."""
    share = reader.sample.share([column], lambda text: reader.layout.side_of(text) in (X, O))
    return share >= _MIN_FITTING_SHARE
