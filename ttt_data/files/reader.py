"""Read a user's table of moves: guess its layout, apply the user's options, and check each row."""

import warnings
from dataclasses import replace
from typing import Any

import pandas as pd

from ttt_data.files.advice import doubt_inferred_movers, explain_no_usable_roles, explain_problem
from ttt_data.files.choose_table import choose_table
from ttt_data.files.column_reader import ColumnReader
from ttt_data.files.extract_moves import extract_moves
from ttt_data.files.layout import Layout, all_columns, columns_option_text, has_usable_roles
from ttt_data.files.open_file import Content, open_file
from ttt_data.files.saved_games import PLAYER_NAME_COLUMNS, stated_rules
from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.system.storage import PathLike, as_path

_MAX_QUOTED_ROWS = 3  # the wrong rows that a message gives as examples
_COUNT_FROM = {"0": 0, "1": 1}  # it may be given as text


def read_moves(
    path: PathLike | pd.DataFrame,
    *,
    to_move: str | int | None = None,
    count_from: int | None = None,
    result_of: str | None = None,
    skip_bad_rows: bool = False,
    board: Rules | str = TIC_TAC_TOE,
    columns: Any = None,
    marks: Any = None,
    mover: str | int | None = None,
    board_after: bool = False,
    moves_of: str | None = None,
) -> pd.DataFrame:
    """Read a file or a DataFrame of moves as the standard dataset.

    Each row may hold a whole game, a board and a move, or one-hot inputs and a move. The layout is
    guessed, and every row is checked against the rules. An option is needed only where the table
    leaves something open, or the guess is wrong. The options are those of ``ttt check``.

    Parameters
    ----------
    path : str, Path or DataFrame
        The table. A file may be CSV or other separated text, ARFF, JSON records or JSON Lines, any
        of those gzipped, or .xlsx.
    to_move : str or int, default=None
        The mark that moves where both sides have as many marks, such as "x" or 1. Elsewhere the
        side with fewer moves. By default it is X, but boards of numbers need this option, `mover`,
        `marks` or a player column.
    count_from : {0, 1}, default=None
        The number of the first square, row or column. By default the moves must show it: on 3x3,
        by a 0 or a 9.
    result_of : {"x", "o", "mover"}, default=None
        Whose a bare result such as "win" or "loss" is. By default such results are not used, and
        a number in a column named `winner` is the winner's mark.
    skip_bad_rows : bool, default=False
        Whether to leave out wrong rows with a warning, instead of raising an error.
    board : str or Rules, default="3x3x3"
        The rules, such as "4x4x4" or "connect-four". Under gravity, a move is a column. Saved games
        have by default the rules that their column `rules` names.
    columns : str or dict, default=None
        Which columns play which role, as in "board=1-9,move=best" or ``{"move": "best"}``. The
        roles are board, move, moves (a whole game), row, col, player, winner, game and count. A
        column is a number from 1, a range or a name. Roles that are not given are guessed, and
        "winner=" leaves that role out.
    marks : str, list or tuple, default=None
        How X, O and an empty square are written, as in "R,Y,." or ``(1, 0, -1)``. By default the
        marks are X and O, or 1 against -1 or 2.
    mover : str or int, default=None
        The mark that moves in every row, for boards that are written from the mover's side.
    board_after : bool, default=False
        Whether each board already holds its move.
    moves_of : str, default=None
        Keep only one player's moves: "X" (whoever began), "O", or a name in the columns x_player
        and o_player. Their `winner` is left empty, so that all of them train a model.

    Returns
    -------
    DataFrame
        One row per move, with the columns `game`, `ply`, `player` and `winner`, the one-hot board
        `x1`, `x2`, ..., the one-hot move `y1`, `y2`, ..., and `count` if the table has counts.
        Whoever began a game is X. ``attrs["notes"]`` says how the table was read, and
        ``attrs["board"]`` by which rules.

    Raises
    ------
    ValueError
        If the table is not understood, leaves an option open, or has wrong rows.
    FileNotFoundError
        If there is no such file.

    See Also
    --------
    to_frame : Make the same dataset from games that were played here.
    winning_moves : Keep only the winners' moves.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> import pandas as pd
    >>> games = pd.DataFrame({"moves": ["1 4 2 5 3"]})
    >>> moves = ttt.read_moves(games, count_from=1)
    >>> moves[["ply", "player", "winner", "y1", "y2", "y3"]]
       ply player winner  y1  y2  y3
    0    0      X      X   1   0   0
    1    1      O      X   0   0   0
    2    2      X      X   0   1   0
    3    3      O      X   0   0   0
    4    4      X      X   0   0   1
    >>> moves.attrs["notes"][1]
    'Read as: --columns=moves=1 --count-from=1'
    """
    given = layout_from_options(
        marks=marks,
        mover=mover,
        to_move=to_move,
        count_from=count_from,
        result_of=result_of,
        board_after=board_after,
        moves_of=moves_of,
    )
    given_board = None if board is TIC_TAC_TOE else board  # which is the default
    reading = Reading(path, given_board, given, columns, skip_bad_rows)
    if reading.moves is None:
        raise ValueError(f"{reading.name} holds finished boards, and no moves to learn from.")

    if reading.verdicts:
        wrong_rows = reading.describe_wrong_rows()
        if reading.moves.empty:
            raise ValueError(f"No sound row is left. Wrong: {wrong_rows}.")
        if not skip_bad_rows:
            raise ValueError(
                f"Wrong: {wrong_rows}. ttt check lists them all, and --skip-bad-rows leaves them "
                "out."
            )
        warnings.warn(f"Skipped {wrong_rows}.", stacklevel=2)

    for note in reading.notes:
        if note.startswith("Beware"):
            warnings.warn(note, stacklevel=2)

    reading.moves.attrs = {"notes": reading.notes, "sources": reading.sources}
    reading.moves.attrs["board"] = str(reading.rules)
    return reading.moves


def layout_from_options(count_from: Any, board_after: Any, **text_options: Any) -> Layout:
    """Return the user's options as a Layout. Its columns are filled in once the header is known."""
    if isinstance(text_options["marks"], list | tuple):
        text_options["marks"] = ",".join(map(str, text_options["marks"]))
    texts: dict[str, Any] = {
        name: str(option).lower() for name, option in text_options.items() if option is not None
    }
    count_from = _COUNT_FROM.get(str(count_from), count_from)
    return Layout(count_from=count_from, board_after=bool(board_after), **texts)


class Reading:
    """All that was found in one table. Making one reads the table, or raises if it cannot be read.

    Attributes
    ----------
    name : str
        What messages call the table.
    sources : list of str
        The full paths of the files that it came from.
    rules : Rules
        The rules by which it was read.
    n_rows : int
        How many rows of data it has.
    moves : DataFrame or None
        The moves of its valid rows, or None if it holds finished boards.
    lines : ndarray of shape (moves,)
        The line number of each move.
    verdicts : list of (int, str)
        The line number and the reason of each wrong row.
    layout : Layout
        How it was read.
    unused : list of str
        The columns that were not used.
    notes : list of str
        Sentences that tell the user how it was read.
    """

    def __init__(
        self,
        source: PathLike | pd.DataFrame,
        board: Rules | str | None,
        given: Layout,
        columns: Any,
        skip_bad_rows: bool = False,
    ) -> None:
        rules = TIC_TAC_TOE if board is None else Rules.parse(board)
        typed_columns = columns_option_text(columns)
        content: Content
        if isinstance(source, pd.DataFrame):
            self.name = "The DataFrame"
            self.sources = source.attrs.get("sources", [])
            content = source.set_axis(range(1, len(source) + 1))  # as if these were line numbers
        else:
            path = as_path(source)
            self.name = str(source)
            self.sources = [str(path.absolute())]
            content = open_file(path)

        chosen = choose_table(content, self.name, rules, typed_columns, given.custom_marks)
        if board is None:
            rules = stated_rules(chosen, self.name)
        if not has_usable_roles(chosen.columns, rules.cells):
            raise ValueError(f"{self.name} {explain_no_usable_roles(content, rules, given)}.")
        del content  # a large file's text takes much memory

        given = replace(given, columns=chosen.columns)
        reader = ColumnReader(chosen.table, chosen.sample, given, rules)
        self.moves = extract_moves(reader)
        problem = explain_problem(reader, typed_columns, skip_bad_rows)
        if problem:
            raise ValueError(f"{self.name} {problem}.")
        reader.notes += doubt_inferred_movers(reader, typed_columns)
        if board is None and rules != TIC_TAC_TOE:
            reader.notes.append(f"Its board is {rules}, as its column rules says.")

        self.rules = rules
        self.n_rows = len(chosen.table)
        self.lines = reader.move_lines
        is_wrong = ~reader.rejections.is_accepted
        wrong_lines = chosen.table.index[is_wrong]
        self.verdicts = list(zip(wrong_lines, reader.rejections.reasons[is_wrong], strict=True))
        self.layout = reader.layout

        sample = chosen.sample
        used = all_columns(chosen.columns)
        if given.moves_of is not None:
            used.update(sample.columns_called(PLAYER_NAME_COLUMNS))
        unused = [column for column in sample.filled_columns if column not in used]
        self.unused = [sample.names[column] or str(column + 1) for column in unused]
        self.notes = self._write_notes(reader, chosen.sheet)

    def describe_wrong_rows(self) -> str:
        """Return how many rows are wrong, with the reasons of the first few."""
        first_few = self.verdicts[:_MAX_QUOTED_ROWS]
        examples = "; ".join(f"line {line}: {reason}" for line, reason in first_few)
        return f"{len(self.verdicts):,} of the {self.n_rows:,} rows of {self.name} ({examples})"

    def _write_notes(self, reader: ColumnReader, sheet: str) -> list[str]:
        """Return sentences on what the table holds, how it was read, and which moves will train."""
        if "moves" in reader.columns:
            content = "games"
        elif self.moves is None:
            content = "finished boards"
        else:
            content = "boards and moves"
        place = f"{self.name}, sheet {sheet}," if sheet else self.name
        notes = [
            f"{place} holds {content}. Rows: {self.n_rows:,}.",
            f"Read as: {self.layout.options()}",
        ]

        if self.unused:
            notes.append(f"Columns not used: {', '.join(self.unused)}.")
        first_line = reader.table.index[0]
        if first_line > 1 and not reader.sample.column_named:
            notes.append(f"What is above line {first_line} was taken as a header or title.")
        notes += reader.notes

        if self.layout.moves_of is not None:
            notes.append(
                f"Only the moves of {self.layout.moves_of} are kept. All train, won or not."
            )
        elif self.moves is not None and not self.moves.empty:
            share_known = self.moves["winner"].notna().mean()
            notes.append(
                f"It says who won for {share_known:.0%} of its moves. "
                "Of those, the winners' moves train a model; of any others, all do."
            )
        return notes
