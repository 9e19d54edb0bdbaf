"""What the columns of a user's table say: marks, movers, moves and winners.

Whatever the file leaves open takes an option, and whatever is assumed goes into the notes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ttt_data.datasets.frames import UNKNOWN
from ttt_data.game.rules import SEAT_NAMES, Boards, Flags, Integers, O, Rules, X
from ttt_data.reading import words
from ttt_data.reading.checks import Verdicts
from ttt_data.reading.layouts import Layout
from ttt_data.reading.sheets import read_column
from ttt_data.reading.words import BAD, BLANK, LOSS, WIN

Meaning = Callable[[str], Any]


@dataclass
class Columns:
    path: Path
    table: pd.DataFrame
    layout: Layout
    rules: Rules
    verdicts: Verdicts
    notes: list[str]

    def read(self, columns: list[int], meaning: Meaning, dtype: Any = "i1") -> NDArray[Any]:
        return np.column_stack([read_column(self.table[n], meaning, dtype) for n in columns])

    def role(self, role: str, meaning: Meaning, dtype: Any = "i1") -> NDArray[Any]:
        return read_column(self.table[self.layout.roles[role]], meaning, dtype)

    def numbers(self, columns: list[int]) -> Integers:
        return self.read(columns, lambda word: min(words.number(word), 999), "i2")

    def flags(self, columns: list[int]) -> Flags:
        flags = self.read(columns, words.flag)
        self.verdicts.reject((flags == BAD).any(axis=1), "a value is neither 0 nor 1")
        return np.asarray(flags == 1)

    def counts(self) -> Integers | None:
        if "count" not in self.layout.roles:
            return None
        counts = self.role("count", words.number, "i8")
        self.verdicts.reject(counts < 1, "the count is not a whole number from 1 up")
        return counts

    def has_numeric_boards(self) -> bool:
        if len(self.layout.board) not in (1, self.rules.cells):
            return False
        has_digits = self.read(self.layout.board, lambda word: any(map(str.isdigit, word)), bool)
        return bool(has_digits.mean() > 0.5)

    def marks(self) -> Boards:
        columns = self.layout.board
        if len(columns) == 2 * self.rules.cells:
            x_marks, o_marks = np.split(self.flags(columns), 2, axis=1)
            self.verdicts.reject((x_marks & o_marks).any(axis=1), "X and O share a square")
            return x_marks.astype(np.int8) - o_marks.astype(np.int8)
        if len(columns) == 1:
            return self.read(columns, lambda word: words.board(word, self.rules.cells))
        return self.read(
            columns, words.numeric_mark if self.has_numeric_boards() else words.letter_mark
        )

    def movers(self, lead: Boards, to_move: int | None) -> Boards:
        """Who moves on each board, as a mark of the file. `lead` is the side with a mark more."""
        if "mover" in self.layout.roles:
            mover = self.role("mover", words.letter_mark)
            # Numbers may as well count the turns or the players, so nearly all must be marks.
            numbers = self.role("mover", words.numeric_mark)
            mover = numbers if (abs(numbers) == 1).mean() >= 0.9 else mover
            if (abs(mover) == 1).mean() >= 0.5:
                self.verdicts.reject(abs(mover) != 1, "it does not say which mark is to move")
                self.verdicts.reject(mover == lead, "the side said to move has just moved")
                return np.where(abs(mover) == 1, mover, X).astype(np.int8)
            self.notes.append("Its player column holds no marks of the board, so it is not used.")
        if not self.has_numeric_boards():
            self.notes.append(f"Where both have as many marks, {SEAT_NAMES[to_move or X]} moves.")
        elif to_move is None:
            raise ValueError(
                f"The boards in {self.path} are numbers, which do not say who is to move. Give the "
                "mark that moves when both sides have as many: --to-move=1 or --to-move=-1."
            )
        return np.where(lead == 0, to_move or X, -lead).astype(np.int8)

    def cells(self, numbers: Integers, base: int | None) -> Integers:
        """Moves as the file counts them, to cells. `base` is the first square's number."""
        cells, noun = self.rules.choices, self.rules.noun
        if base is None:
            zeros, tops = (int((numbers == end).sum()) for end in (0, cells))
            # A few strays do not leave it open: they are errors in their rows.
            is_open = max(zeros, tops) <= 5 * min(zeros, tops)
            if is_open and self.verdicts.accepted.any():
                raise ValueError(
                    f"{self.path} does not settle whether {noun}s count from 0 or from 1. "
                    "Say which with --count-from 0 or --count-from 1."
                )
            base = int(tops > zeros)
        self.notes.append(f"Its {noun}s count from {base}.")
        wrong = (numbers != BLANK) & ((numbers < base) | (numbers >= cells + base))
        reason = f"a move is not a {noun} from {base} to {cells - 1 + base}"
        self.verdicts.reject(wrong.any(axis=1), reason)
        return np.where((numbers == BLANK) | wrong, BLANK, numbers - base)

    def results(self) -> Integers:
        """The result column, in the terms of `words.result`."""
        if "result" not in self.layout.roles:
            return np.full(len(self.table), UNKNOWN)
        in_words, signs = self.role("result", words.result), self.role("result", words.numeric_mark)
        name = self.layout.names[self.layout.roles["result"]] if self.layout.names else ""
        if name == "winner" and (self.has_numeric_boards() or (signs == O).any()):
            return np.where(signs == BAD, in_words, signs)  # the numbers are marks
        zero = 0 if (signs == O).any() else LOSS  # 1, 0 and -1, or just won and not won
        return np.select([signs == X, signs == O, signs == 0], [WIN, LOSS, zero], in_words)

    def winners(self, results: Integers, mover: Integers | int, result_of: str | None) -> Integers:
        """The winner that each row states, as a mark of the file, or UNKNOWN."""
        is_bare = np.isin(results, (WIN, LOSS))
        if not result_of and is_bare.sum() <= np.isin(results, (X, O)).sum():
            results = np.where(is_bare, BAD, results)  # strays among named winners
        elif not result_of:
            self.notes.append(
                "Its results do not say whose they are, so they are not used. "
                "--result-of x, o or mover would say."
            )
            return np.full(len(results), UNKNOWN, dtype=np.int8)
        if (results == BAD).mean() > 0.5:
            self.notes.append("Its results are not X, O or draw, so they are not used.")
            return np.full(len(results), UNKNOWN, dtype=np.int8)
        self.verdicts.reject(results == BAD, "the result cannot be read")
        whose = mover if result_of == "mover" else O if result_of == "o" else X
        cases = [results == WIN, results == LOSS, results == BAD]
        return np.select(cases, [whose, -whose, UNKNOWN], results).astype(np.int8)
