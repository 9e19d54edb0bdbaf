"""What a table's columns say under a layout: marks, movers, moves and winners.

What the table settles goes into the layout, and what it leaves open into the questions.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ttt_data.datasets.frames import UNKNOWN
from ttt_data.game.rules import EMPTY, Boards, Flags, Integers, O, Rules, X
from ttt_data.yours.files import words
from ttt_data.yours.files.checks import Verdicts
from ttt_data.yours.files.layout import Layout
from ttt_data.yours.files.samples import Sample
from ttt_data.yours.files.words import BAD, BLANK, LOSS, PAIRS, WIN


class ColumnReader:
    def __init__(self, table: pd.DataFrame, sample: Sample, layout: Layout, rules: Rules) -> None:
        self.table, self.sample, self.layout, self.rules = table, sample, layout, rules
        self.roles, self.verdicts = layout.columns, Verdicts(table.index.to_numpy())
        self.notes, self.questions = list[str](), list[str]()
        self.lines: Integers = np.zeros(0, int)  # of the moves, once they are read
        board = self.roles.get("board", [])
        has_digits = sample.share(board, lambda word: any(map(str.isdigit, word))) > 0.5
        self.is_numeric = has_digits and len(board) != 2 * rules.cells

    def read(
        self, role: str | list[int], meaning: Callable[[str], Any], dtype: Any = "i1"
    ) -> NDArray[Any]:
        """The meaning of each value in a role's columns: (rows, values)."""
        parts = []
        for number in self.roles[role] if isinstance(role, str) else role:
            column = self.table[number].cat
            known = [
                meaning(words.tidy(word, self.rules.cells)) for word in column.categories.tolist()
            ]
            parts.append(np.array(known, dtype=dtype)[column.codes.to_numpy()])
        return np.column_stack(parts)

    def flags(self, role: str) -> Flags:
        meaning = partial(words.board, cells=self.rules.cells, marks={"0": 0, "1": 1})
        flags = self.read(role, meaning if len(self.roles[role]) == 1 else words.flag)
        self.verdicts.reject((flags == BAD).any(axis=1), "a value is neither 0 nor 1")
        return np.asarray(flags == 1)

    def marks(self) -> Boards:
        cells, width = self.rules.cells, len(self.roles["board"])
        if width == 2 * cells:
            x_marks, o_marks = np.split(self.flags("board"), 2, axis=1)
            self.verdicts.reject((x_marks & o_marks).any(axis=1), "X and O share a square")
            return x_marks.astype(np.int8) - o_marks.astype(np.int8)
        known = self.layout.own_marks or (words.NUMBERS if self.is_numeric else words.LETTERS)
        meaning = partial(words.board, cells=cells) if width == 1 else words.mark
        marks = self.read("board", partial(meaning, marks=known))
        self.verdicts.reject(
            (marks == BAD).any(axis=1), f"the board cannot be read as {cells} squares"
        )
        return np.where(marks == BAD, EMPTY, marks).astype(np.int8)

    def movers(self, lead: Boards, known: Boards | None = None) -> Boards:
        """Who moves on each board, as a mark of the file. `lead` is the side with a mark more."""
        layout = self.layout
        always = np.full(len(lead), layout.side(layout.mover)) if layout.mover else None
        if claims := [each for each in (known, always, self._players()) if each is not None]:
            said = claims[0]
            self.verdicts.reject(abs(said) != 1, "it does not say which mark is to move")
            self.verdicts.reject(
                (np.array(claims) != said).any(axis=0), "its player is not the one who moves"
            )
            self.verdicts.reject(said == lead, "the side said to move has just moved")
            return np.where(abs(said) == 1, said, X).astype(np.int8)
        if layout.to_move is None and self.is_numeric and not layout.marks:
            self.questions.append(
                "has boards of numbers, which do not say who is to move. Give the mark that "
                "moves at equal counts, as in --to-move=1, or that always moves, as in --mover=1"
            )
        self.layout = replace(layout, to_move=layout.to_move or "x")
        return np.where(lead == 0, layout.side(layout.to_move or "x"), -lead).astype(np.int8)

    def _players(self) -> Boards | None:
        if "player" not in self.roles:
            return None
        letters, numbers = (
            self.read("player", partial(words.mark, marks=marks))[:, 0]
            for marks in (words.LETTERS, self.layout.own_marks or words.NUMBERS)
        )
        # Numbers may as well count the turns or the players, so nearly all must be marks.
        said = numbers if (abs(numbers) == 1).mean() >= 0.9 else letters
        if (abs(said) == 1).mean() >= 0.5:
            return said
        self.notes.append("Its player column holds no marks of the board, so it is not used.")
        return None

    def numbers(self, role: str) -> Integers:
        """Moves as the file writes them, whether as one number or as a row and a column."""
        if role == "row":
            row, column = (self.read(each, words.move, "i2") for each in ("row", "col"))
            is_sound = (np.minimum(row, column) >= 0) & (np.maximum(row, column) <= 9)
            return np.where(is_sound, PAIRS + 10 * row + column, BAD)
        is_pairs = self.sample.share(self.roles[role][:2], words.is_pair) > 0.3  # some may be "1,0"
        return self.read(role, words.pair if is_pairs else words.move, "i2")

    def choices(self, numbers: Integers) -> Integers:
        """Those moves as cells, or under gravity as columns, from 0."""
        rules, is_pair = self.rules, numbers >= PAIRS
        pairs = np.column_stack(np.divmod(numbers[is_pair] - PAIRS, 10))
        size, base = (rules.rows, rules.columns), self.layout.count_from
        if base is None:
            zeros = (numbers == 0).sum() + (pairs == 0).sum()
            tops = (numbers == rules.choices).sum() + (pairs == size).sum()
            # A few strays do not leave it open: they are errors in their rows.
            if max(zeros, tops) <= 5 * min(zeros, tops) and self.verdicts.accepted.any():
                self.questions.append(
                    f"does not say where {rules.noun}s start: pass --count-from 0 or --count-from 1"
                )
            base = int(tops > zeros)
            self.layout = replace(self.layout, count_from=base)
        if rules.gravity and len(pairs):
            self.notes.append("A mark falls, so of each row and column only the column is used.")
        choices, pairs = numbers - base, pairs - base
        is_inside = ((pairs >= 0) & (pairs < size)).all(axis=1)
        choices[is_pair] = np.where(is_inside, rules.choice_of(pairs @ (rules.columns, 1)), BAD)
        wrong = (numbers != BLANK) & ((choices < 0) | (choices >= rules.choices))
        self.verdicts.reject(
            wrong.any(axis=1),
            f"a move is not a {rules.noun} from {base} to {rules.choices - 1 + base}",
        )
        return np.where((numbers == BLANK) | wrong, BLANK, choices)

    def results(self) -> Integers:
        """The winner column, in the terms of `words.result`."""
        if "winner" not in self.roles:
            return np.full(len(self.table), UNKNOWN)
        own, names = self.layout.own_marks, self.sample.names
        in_words = self.read("winner", words.result)[:, 0]
        signs = self.read("winner", partial(words.mark, marks=own or words.NUMBERS))[:, 0]
        is_called_winner = names[self.roles["winner"][0] :][:1] == ["winner"]
        if is_called_winner and (own or self.is_numeric or (signs == O).any()):
            return np.where(signs == BAD, in_words, signs)  # the numbers are marks
        signs = self.read("winner", partial(words.mark, marks=words.NUMBERS))[:, 0]
        zero = 0 if (signs == O).any() else LOSS  # 1, 0 and -1, or just won and not won
        return np.select([signs == X, signs == O, signs == 0], [WIN, LOSS, zero], in_words)

    def winners(self, results: Integers, mover: Integers | int) -> Integers:
        """The winner that each row states, as a mark of the file, or UNKNOWN."""
        is_bare, result_of, doubt = np.isin(results, (WIN, LOSS)), self.layout.result_of, ""
        if not result_of and is_bare.sum() <= np.isin(results, (X, O)).sum():
            results = np.where(is_bare, BAD, results)  # strays among named winners
        elif not result_of:
            doubt = "do not say whose they are (--result-of x, o or mover would)"
        if doubt or (results == BAD).mean() > 0.5:
            self.notes.append(
                f"Its results {doubt or 'are not X, O or draw'}, so they are not used."
            )
            return np.full(len(results), UNKNOWN, dtype=np.int8)
        self.verdicts.reject(results == BAD, "the result cannot be read")
        whose = mover if result_of == "mover" else O if result_of == "o" else X
        cases = [results == WIN, results == LOSS, results == BAD]
        return np.select(cases, [whose, -whose, UNKNOWN], results).astype(np.int8)
