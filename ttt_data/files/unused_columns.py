"""Point out the unused columns that could hold the move, or say who moves.

Legal values prove little: the height of a column of discs passes for a move, and the winner may
pass for the player. So where several columns could be meant, all are named and none is advised.
Throughout, `typed_columns` is the --columns that the user gave, or "".
"""

import shlex

import numpy as np

from ttt_data.files.column_reader import ColumnReader
from ttt_data.files.guess_columns import are_scores_or_labels
from ttt_data.files.layout import all_columns
from ttt_data.files.parse_values import could_be_pair, parse_number
from ttt_data.files.table_sample import Sample
from ttt_data.game.rules import O, X

_MIN_SHARE_OF_PLAYERS = 0.9  # of a column's values, as a few rows may be wrong


def possible_move_columns(reader: ColumnReader) -> list[int]:
    """Return the unused columns whose values mostly name a place on the board."""

    def could_be_move(text: str) -> bool:
        return 0 <= parse_number(text) <= reader.rules.choices or could_be_pair(text)

    sample = reader.sample
    columns = []
    for column in sample.columns_mostly(_unused_columns(reader), could_be_move):
        holds_pairs = sample.share([column], could_be_pair) > 0.5
        if holds_pairs or not are_scores_or_labels(sample, [column]):
            columns.append(column)
    return columns


def ask_who_moves(reader: ColumnReader, typed_columns: str) -> str:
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

    names = name_columns(reader.sample, columns)
    if len(columns) > 1:
        option = columns_option(typed_columns, "player=N") + ", with its number for N"
        advice = f"Several columns could say so: {names}. If one does, pass {option}"
    elif _holds_sides(reader, columns[0]):
        option = columns_option(typed_columns, f"player={columns[0] + 1}")
        advice = f"If {names} says so, pass {option}"
    else:
        advice = f"If {names} says so, rewrite it in the board's own marks, and call it player"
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
        if not (_could_be_player(reader, column) and _holds_sides(reader, column)):
            continue
        players = reader.read([column], reader.layout.side_of)[:, 0]
        # The side with more marks has just moved, so a column of players never names that one.
        is_possible = np.isin(players, (X, O)) & (players != leaders)
        n_differences = np.count_nonzero(is_accepted & is_possible & (players != movers))
        if is_possible.mean() >= _MIN_SHARE_OF_PLAYERS and n_differences > 0:
            option = columns_option(typed_columns, f"player={column + 1}")
            notes.append(
                f"Beware: if {name_columns(reader.sample, [column])} says who is to move, then "
                f"{n_differences:,} of the rows were read for the wrong side. In that case pass "
                f"{option}."
            )
    return notes


def name_columns(sample: Sample, columns: list[int]) -> str:
    """Return text such as "best (column 3), label (column 4)", which counts the columns from 1."""
    labels = []
    for column in columns:
        heading = sample.heading_of(column)
        number = f"column {column + 1}"
        labels.append(f"{heading:.40} ({number})" if heading else number)
    return ", ".join(labels)


def columns_option(typed_columns: str, addition: str) -> str:
    """Return --columns with one more role, since a second --columns would undo the first."""
    roles = f"{typed_columns},{addition}" if typed_columns else addition
    return f"--columns {shlex.quote(roles)}"


def _unused_columns(reader: ColumnReader) -> list[int]:
    """Return the columns that have no role, and are not known to be useless, as `id` is."""
    used = all_columns(reader.columns)
    columns = range(reader.sample.width)
    return [each for each in columns if each not in used and not reader.sample.is_ignored(each)]


def _could_be_player(reader: ColumnReader, column: int) -> bool:
    """Return whether a column holds the sides' marks, or any two values, such as red and blue."""
    if reader.sample.is_named_like_a_score(column):
        return False
    values = {row[column] for row in reader.sample.rows} - {""}
    return len(values) == 2 or _holds_sides(reader, column)


def _holds_sides(reader: ColumnReader, column: int) -> bool:
    """Return whether nearly all of a column's top values are the marks of X or O."""
    share = reader.sample.share([column], lambda text: reader.layout.side_of(text) in (X, O))
    return share >= _MIN_SHARE_OF_PLAYERS
