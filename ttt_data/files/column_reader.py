"""Parse whole columns of a table, under a layout, as arrays of marks, movers, moves and winners.

X and O here are the marks as the file writes them, whichever of them began.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from ttt_data.datasets.frames import UNKNOWN_WINNER
from ttt_data.files.check_rows import Rejections
from ttt_data.files.layout import Layout
from ttt_data.files.parse_values import (
    BAD,
    BLANK,
    DRAW,
    FLAGS,
    LETTER_MARKS,
    LOSS,
    NUMBER_MARKS,
    PAIR_OFFSET,
    WIN,
    Marks,
    is_pair,
    parse_board,
    parse_mark,
    parse_move,
    parse_pair,
    parse_result,
    tidy,
)
from ttt_data.files.split_text import map_values
from ttt_data.files.table_sample import Sample
from ttt_data.game.rules import EMPTY, Boards, Flags, Integers, O, Rules, X

_MIN_SHARE_OF_PAIRS = 0.3  # low, because a pair such as "1,0" counts as a number
_MIN_SHARE_OF_NUMBER_MARKS = 0.9  # high, because numbers may as well count turns or players
_CLEAR_MAJORITY = 5  # one side of a vote must have more than so many times the other's votes


class ColumnReader:
    """Parses a table's columns, and collects what it learns on the way.

    What the table settles goes into `layout`, and what it leaves open into `questions`. Wrong rows
    go into `rejections`, and remarks for the user into `notes`.
    """

    def __init__(self, table: pd.DataFrame, sample: Sample, layout: Layout, rules: Rules) -> None:
        self.table = table
        self.sample = sample
        self.given = layout  # which stays as it is
        self.layout = layout
        self.rules = rules
        self.columns = layout.columns

        self.rejections = Rejections(len(table))
        self.notes: list[str] = []
        self.questions: list[str] = []
        self.move_lines: Integers = np.zeros(0, int)  # each move's line number, once they are read
        # If only the boards said who moves: each row's mover, and its side with more marks.
        self.inferred: tuple[Boards, Boards] | None = None
        self.mover_is_open = False  # whether that was only a guess
        self.lacks_moves = False  # whether it has unfinished boards, and no moves
        self.is_record = False  # whether it has the header of the games that we save

        board_columns = self.columns.get("board", [])
        self.is_one_hot = len(board_columns) == 2 * rules.cells
        has_digits = sample.share(board_columns, lambda text: any(map(str.isdigit, text))) > 0.5
        self.marks_are_numbers = has_digits and not self.is_one_hot

    def read(
        self, columns: list[int], parse: Callable[[str], Any], dtype: DTypeLike = np.int8
    ) -> NDArray[Any]:
        """Parse every value in these columns, and return an array of shape (rows, columns).

        If `parse` returns lists, each item of a list gets a column of its own.
        """
        n_cells = self.rules.cells
        return map_values(self.table[columns], lambda text: parse(tidy(text, n_cells)), dtype)

    def _read_cells(self, role: str, marks: Marks) -> Boards:
        """Return a role's mark for each cell. They have a column each, or are all in one column."""
        columns = self.columns[role]
        if len(columns) == 1:
            return self.read(columns, partial(parse_board, n_cells=self.rules.cells, marks=marks))
        return self.read(columns, partial(parse_mark, marks=marks))

    def read_flags(self, role: str) -> Flags:
        """Return a role's zeros and ones as truth values."""
        flags = self._read_cells(role, FLAGS)
        self.rejections.add((flags == BAD).any(axis=1), "a value is neither 0 nor 1")
        return np.asarray(flags == 1)

    def read_boards(self) -> Boards:
        """Return the boards, of shape (rows, cells). A mark that cannot be read is left empty."""
        if self.is_one_hot:
            has_x, has_o = np.split(self.read_flags("board"), 2, axis=1)
            self.rejections.add((has_x & has_o).any(axis=1), "X and O share a square")
            return has_x.astype(np.int8) - has_o.astype(np.int8)

        usual_marks = NUMBER_MARKS if self.marks_are_numbers else LETTER_MARKS
        boards = self._read_cells("board", self.layout.custom_marks or usual_marks)

        is_bad = boards == BAD
        reason = f"the board cannot be read as {self.rules.cells} squares"
        self.rejections.add(is_bad.any(axis=1), reason)
        boards[is_bad] = EMPTY
        return boards

    def read_movers(self, leaders: Boards, known_movers: Boards | None = None) -> Boards:
        """Return X or O for the side that moves in each row.

        `leaders` holds the side with more marks on each board, or 0. `known_movers` is given where
        the boards themselves showed who moved.
        """
        claims = []  # each says who moves in every row
        if known_movers is not None:
            claims.append(known_movers)
        if self.layout.mover:
            claims.append(np.full(len(leaders), self.layout.side_of(self.layout.mover)))
        players = self._read_players()
        if players is not None:
            claims.append(players)
        if not claims:
            return self._infer_movers(leaders)

        movers = claims[0]
        claims_differ = (np.array(claims) != movers).any(axis=0)
        self.rejections.add(~_is_side(movers), "it does not say which mark is to move")
        self.rejections.add(claims_differ, "its player is not the one who moves")
        self.rejections.add(movers == leaders, "the side said to move has just moved")
        return np.where(_is_side(movers), movers, X).astype(np.int8)

    def _infer_movers(self, leaders: Boards) -> Boards:
        """Let the side with fewer marks move. At equal counts it is --to-move, or else X."""
        layout = self.layout
        self.mover_is_open = layout.to_move is None and self.marks_are_numbers and not layout.marks

        to_move = layout.to_move or "x"
        self.layout = replace(layout, to_move=to_move)
        movers = np.where(leaders == 0, layout.side_of(to_move), -leaders).astype(np.int8)
        self.inferred = (movers, leaders)
        return movers

    def _read_players(self) -> Boards | None:
        """Return the marks in the player column; None if it is missing or holds no marks."""
        if "player" not in self.columns:
            return None

        as_numbers = self._read_marks("player", self.layout.custom_marks or NUMBER_MARKS)
        if _is_side(as_numbers).mean() >= _MIN_SHARE_OF_NUMBER_MARKS:
            return as_numbers

        as_letters = self._read_marks("player", LETTER_MARKS)
        if _is_side(as_letters).mean() >= 0.5:
            return as_letters

        self.notes.append("Its player column holds no marks of the board, so it is not used.")
        return None

    def _read_marks(self, role: str, marks: Marks) -> Boards:
        """Return X, O, EMPTY or BAD for each value in a role's single column."""
        return self.read(self.columns[role], partial(parse_mark, marks=marks))[:, 0]

    def read_move_numbers(self, role: str) -> Integers:
        """Return a role's moves as the file numbers them, of shape (rows, columns)."""
        columns = self.columns[role]
        are_pairs = self.sample.share(columns[:2], is_pair) > _MIN_SHARE_OF_PAIRS
        return self.read(columns, parse_pair if are_pairs else parse_move, np.int16)

    def read_row_and_column(self) -> Integers:
        """Return the roles `row` and `col` as pairs, as `parse_pair` would, of shape (rows, 1)."""
        row = self.read(self.columns["row"], parse_move, np.int16)
        column = self.read(self.columns["col"], parse_move, np.int16)
        are_digits = (np.minimum(row, column) >= 0) & (np.maximum(row, column) <= 9)
        return np.where(are_digits, PAIR_OFFSET + 10 * row + column, BAD)

    def to_choices(self, numbers: Integers) -> Integers:
        """Turn the file's move numbers into cells, or under gravity into columns, both from 0.

        A move that is off the board rejects its row, and becomes BLANK.
        """
        rules = self.rules
        holds_pair = numbers >= PAIR_OFFSET
        pairs = _pairs_among(numbers)

        first = self.layout.count_from
        if first is None:
            first = self._infer_count_from(numbers)
        if rules.gravity and len(pairs) > 0:
            self.notes.append("A mark falls, so of each row and column only the column is used.")

        choices = numbers - first
        pairs = pairs - first
        is_on_board = ((pairs >= 0) & (pairs < (rules.rows, rules.columns))).all(axis=1)
        cells = pairs[:, 0].astype(int) * rules.columns + pairs[:, 1]
        choices[holds_pair] = np.where(is_on_board, rules.choice_of(cells), BAD)

        is_wrong = (numbers != BLANK) & ((choices < 0) | (choices >= rules.choices))
        last = first + rules.choices - 1
        self.rejections.add(
            is_wrong.any(axis=1), f"a move is not a {rules.noun} from {first} to {last}"
        )
        return np.where((numbers == BLANK) | is_wrong, BLANK, choices)

    def _infer_count_from(self, numbers: Integers) -> int:
        """Return 0 or 1 by a vote: on 3x3, each move 0 votes for 0, and each move 9 for 1."""
        rules = self.rules
        if self.is_record:  # its games of other boards have been rejected, and must not vote
            numbers = numbers[self.rejections.is_accepted]
        pairs = _pairs_among(numbers)
        for_zero = (numbers == 0).sum() + (pairs == 0).sum()
        for_one = (numbers == rules.choices).sum() + (pairs == (rules.rows, rules.columns)).sum()
        count_from = 1 if for_one > for_zero else 0

        # A few stray votes do not leave it open: they are errors in their rows.
        is_clear = max(for_zero, for_one) > _CLEAR_MAJORITY * min(for_zero, for_one)
        if self.is_record and for_zero == 0:
            count_from = 1  # as we write them
        elif not is_clear and self.rejections.is_accepted.any():
            self.questions.append(
                f"does not say where {rules.noun}s start: pass --count-from 0 or --count-from 1"
            )

        self.layout = replace(self.layout, count_from=count_from)
        return count_from

    def read_results(self) -> Integers:
        """Return each row's result: X, O, DRAW, WIN, LOSS, UNKNOWN_WINNER or BAD."""
        if "winner" not in self.columns:
            return np.full(len(self.table), UNKNOWN_WINNER)
        [column] = self.columns["winner"]
        as_words = self.read([column], parse_result)[:, 0]

        # Under the heading "winner", a number is the winner's mark, unless --result-of says that it
        # is one side's result. Among letters it is neither, as a 0 may be a mistyped O.
        is_called_winner = self.sample.columns_called(["winner"]) == [column]
        if is_called_winner and not self.layout.result_of:
            custom_marks = self.layout.custom_marks
            as_marks = self._read_marks("winner", custom_marks or NUMBER_MARKS)
            is_mark = as_marks != BAD
            if custom_marks or is_mark.sum() > _is_side(as_words).sum():
                return np.where(is_mark, as_marks, as_words)

        # Otherwise they are 1, 0 and -1 for a win, a draw and a loss; or 1 and 0 for won and not.
        signs = self._read_marks("winner", NUMBER_MARKS)
        meaning_of_zero = DRAW if (signs == -1).any() else LOSS
        cases = [signs == 1, signs == -1, signs == 0]
        return np.select(cases, [WIN, LOSS, meaning_of_zero], default=as_words)

    def to_winners(self, results: Integers, movers: Integers | int) -> Integers:
        """Turn results into winners. --result-of says whose a WIN or a LOSS is."""
        result_of = self.layout.result_of
        if not result_of:
            is_bare = np.isin(results, (WIN, LOSS))
            if is_bare.sum() > np.isin(results, (X, O)).sum():
                why = "do not say whose they are (--result-of x, o or mover would)"
                return self._ignore_results(why)
            results = np.where(is_bare, BAD, results)  # they are strays among named winners

        if (results == BAD).mean() > 0.5:
            return self._ignore_results("are not X, O or draw")
        self.rejections.add(results == BAD, "the result cannot be read")

        side: Integers | int = O if result_of == "o" else X
        if result_of == "mover":
            side = movers
        cases = [results == WIN, results == LOSS, results == BAD]
        return np.select(cases, [side, -side, UNKNOWN_WINNER], default=results).astype(np.int8)

    def _ignore_results(self, why: str) -> Integers:
        """Tell the user why the results are not used, and return UNKNOWN_WINNER for every row."""
        self.notes.append(f"Its results {why}, so they are not used.")
        return np.full(len(self.table), UNKNOWN_WINNER, dtype=np.int8)


def _pairs_among(numbers: Integers) -> Integers:
    """Return the row and the column of each move that is a pair, of shape (pairs, 2)."""
    return np.column_stack(np.divmod(numbers[numbers >= PAIR_OFFSET] - PAIR_OFFSET, 10))


def _is_side(marks: Integers) -> Flags:
    """Return where the marks are X or O."""
    return np.asarray((marks == X) | (marks == O))
