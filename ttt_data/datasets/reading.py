"""Users' files of moves, as the standard DataFrame. docs/your-data.md has the formats."""

import warnings
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ttt_data.datasets import words
from ttt_data.datasets.checks import Verdicts, check_boards, check_games, check_moves, check_results
from ttt_data.datasets.frames import UNKNOWN, to_frame
from ttt_data.datasets.layouts import RECORD_HEADER, find_layout
from ttt_data.datasets.sheets import read_column, read_text, split_cells
from ttt_data.datasets.words import BAD, BLANK, LOSS, WIN
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Integers, O, Rules, X, in_batches
from ttt_data.storage import PathLike

SHAPES = {
    "one-hot": "one-hot moves",
    "move": "a board and a move",
    "flags": "a board and flags for its best moves",
    "games": "games as lists of moves",
    "finished": "finished boards, with no moves",
}


def read_moves(
    path: PathLike,
    *,
    to_move: str | int | None = None,
    count_from: int | None = None,
    result_of: str | None = None,
    skip_bad_rows: bool = False,
    rules: Rules | str = TIC_TAC_TOE,
) -> pd.DataFrame:
    """Every move in a CSV, TSV, text or .xlsx file, in the columns of `to_frame`.

    `to_move` is the mark that moves where both sides have as many. `count_from` is 0 or 1, for the
    first square. `result_of` says whose a win or loss is: x, o or mover. Each is needed only
    where the file leaves it open. `attrs["notes"]` of the result says how the file was read.
    """
    reading = Reading(Path(path), Rules.parse(rules), to_move, count_from, result_of)
    if reading.layout.shape == "finished":
        raise ValueError(
            f"{path} holds finished boards and no moves, so there is nothing to learn from. "
            "Give boards with a move each, or games as lists of moves."
        )
    if len(reading.verdicts):
        examples = "; ".join(f"line {n}: {why}" for n, why in islice(reading.verdicts, 3))
        count = f"{len(reading.verdicts):,} of the {len(reading.table):,} rows of {path}"
        if not skip_bad_rows or reading.moves.empty:
            raise ValueError(
                f"Wrong: {count} ({examples}). See them all with ttt check, and mend them, "
                "or leave them out with --skip-bad-rows."
            )
        warnings.warn(f"Skipped {count} ({examples}).", stacklevel=2)
    reading.moves.attrs["notes"] = reading.notes
    return reading.moves


class Reading:
    """One file: its sound `moves`, the `verdicts` on the other rows, and `notes` on both."""

    def __init__(
        self,
        path: Path,
        rules: Rules,
        to_move: str | int | None = None,
        count_from: int | None = None,
        result_of: str | None = None,
    ) -> None:
        self.path, self.rules, self.count_from = path, rules, count_from
        self.to_move = None if to_move is None else words.mark(str(to_move).lower())
        self.result_of = result_of and result_of.lower()
        if self.to_move not in (None, X, O):
            raise ValueError(f"--to-move is a mark (x, o, 1, -1 or 2), not {to_move!r}.")
        if count_from not in (None, 0, 1):
            raise ValueError(f"--count-from is 0 or 1, not {count_from!r}.")
        if self.result_of not in (None, "x", "o", "mover"):
            raise ValueError(f"--result-of is x, o or mover, not {result_of!r}.")

        text = read_text(path)
        layout = find_layout(text, rules.cells)
        if layout is None:
            raise ValueError(
                f"{path} has no rows that can be read as {rules} moves. It needs the columns "
                f"x1..x{2 * rules.cells} and y1..y{rules.cells}, or a board and a move, or a list "
                "of moves. A header (board, move, moves, player, winner) settles any doubt."
            )
        self.layout, self.table = (
            layout,
            split_cells(text, layout.separator).loc[layout.first_line :],
        )
        del text
        self.verdicts = Verdicts(self.table.index.to_numpy())
        self.notes = [f"{path} holds {SHAPES[layout.shape]}. Rows: {len(self.table):,}."]
        if layout.names and layout.shape != "one-hot":
            used = ", ".join(layout.names[n] for n in layout.board + layout.moves)
            self.notes.append(f"They are read from these columns, in this order: {used}.")
        self.is_numeric = False
        self._check_margins()
        self.moves = self._read_games() if layout.shape == "games" else self._read_positions()
        if len(self.moves):
            self.notes.append(_who_trains(self.moves))

    def _read(
        self, columns: list[int], meaning: Callable[[str], Any], dtype: Any = "i1"
    ) -> NDArray[Any]:
        return np.column_stack([read_column(self.table[n], meaning, dtype) for n in columns])

    def _role(self, role: str, meaning: Callable[[str], Any], dtype: Any = "i1") -> NDArray[Any]:
        return read_column(self.table[self.layout.roles[role]], meaning, dtype)

    def _check_margins(self) -> None:
        for number in self.table.columns[self.layout.width :]:
            self.verdicts.reject(read_column(self.table[number], bool, bool), "too many values")
        if self._is_record():
            is_other = self._role("rules", lambda word: word != str(self.rules), bool)
            self.verdicts.reject(
                is_other, f"not a {self.rules} game: choose its board with --board"
            )

    def _is_record(self) -> bool:
        names = [name.replace("_", "") for name in RECORD_HEADER]
        return set(names) <= set(self.layout.names)

    def _read_games(self) -> pd.DataFrame:
        columns, cells, rows = self.layout.moves, self.rules.cells, np.arange(len(self.table))
        stated = None
        if len(columns) == 1:
            numbers = self._read(columns, lambda word: words.move_list(word, cells), "i2")
        else:
            columns = columns if self.layout.names else list(range(columns[0], self.table.shape[1]))
            numbers = self._read(columns, lambda word: min(words.number(word), 999), "i2")
            if not self.layout.names:  # a word after the last move is the result
                last = len(columns) - 1 - (numbers != BLANK)[:, ::-1].argmax(axis=1)
                stated = self._read(columns, words.result)[rows, last]
                numbers[rows[stated != BAD], last[stated != BAD]] = BLANK
                stated[stated == BAD] = UNKNOWN
        if self.result_of == "mover":
            raise ValueError("A whole game has no one mover. Use --result-of x or o.")
        winners = self._winners(np.full(len(rows), X), stated)
        games, kept = check_games(self._cells(numbers), winners, self.rules, self.verdicts)
        moves = to_frame(games)
        moves["game"] = kept[moves["game"].to_numpy()]
        return moves

    def _read_positions(self) -> pd.DataFrame:
        marks = check_boards(self._marks(), self.rules, self.verdicts)
        if self.layout.shape == "finished":
            self._check_finished(marks)
            return pd.DataFrame()
        lead = np.sign(marks.sum(axis=1)).astype(np.int8)
        mover = self._movers(lead)
        first = np.where(lead == 0, mover, lead).astype(np.int8)
        winners = self._winners(mover)
        winners = np.where(winners == UNKNOWN, UNKNOWN, winners * first)
        if self.layout.shape == "move":
            numbers = self._read(self.layout.moves, lambda word: min(words.number(word), 999), "i2")
            chosen = self._cells(numbers) == np.arange(self.rules.cells)
        else:
            chosen = self._flags(self.layout.moves) == 1
            if self.layout.shape == "one-hot":
                self.verdicts.reject(chosen.sum(axis=1) > 1, "more than one move is marked")
        extras = {
            role: self._role(role, words.number, "i8")
            for role in ("game", "count")
            if role in self.layout.roles
        }
        if "count" in extras:
            self.verdicts.reject(extras["count"] < 1, "the count is not a whole number from 1 up")
        moves, rows = check_moves(
            marks * first[:, None], chosen, winners, self.rules, self.verdicts
        )
        return moves.assign(**{k: v[rows] for k, v in extras.items() if (v[rows] >= 0).all()})

    def _flags(self, columns: list[int]) -> Boards:
        flags = self._read(columns, words.flag)
        self.verdicts.reject(np.asarray((flags == BAD).any(axis=1)), "a value is neither 0 nor 1")
        return np.asarray(flags == 1, dtype=np.int8)

    def _marks(self) -> Boards:
        columns, cells = self.layout.board, self.rules.cells
        if self.layout.shape == "one-hot":
            x_marks, o_marks = np.split(self._flags(columns), 2, axis=1)
            self.verdicts.reject(
                np.asarray((x_marks & o_marks).any(axis=1)), "X and O share a square"
            )
            return np.asarray(x_marks - o_marks)
        has_digits = self._read(columns, lambda word: any(map(str.isdigit, word)), bool)
        self.is_numeric = bool(has_digits.mean() > 0.5)
        if len(columns) == 1:
            return self._read(columns, lambda word: words.board(word, cells))
        return self._read(columns, words.numeric_mark if self.is_numeric else words.letter_mark)

    def _movers(self, lead: Boards) -> Boards:
        """Who moves on each board, as a mark of the file."""
        if "mover" in self.layout.roles:
            mover = self._role("mover", words.mark)
            if np.isin(mover, (X, O)).mean() >= 0.5 and not (mover == 0).mean() > 0.25:
                self.verdicts.reject(abs(mover) != 1, "it does not say which mark is to move")
                self.verdicts.reject(mover == lead, "the side said to move has just moved")
                return np.where(abs(mover) == 1, mover, X).astype(np.int8)
            self.notes.append("Its player column holds no marks of the board, so it is not used.")
        if self.is_numeric and self.to_move is None:
            raise ValueError(
                f"The boards in {self.path} are numbers, which do not say who is to move. Give the "
                "mark that moves when both sides have as many: --to-move=1 or --to-move=-1."
            )
        if not self.is_numeric:
            self.notes.append(
                f"Where the sides have as many marks, {'O' if self.to_move == O else 'X'} moves."
            )
        return np.where(lead == 0, self.to_move or X, -lead).astype(np.int8)

    def _cells(self, numbers: Integers) -> Integers:
        """Numbers as the file counts them, to cells."""
        cells = self.rules.cells
        base = 1 if self.count_from is None and self._is_record() else self.count_from
        if base is None:
            zeros, tops = (int((numbers == end).sum()) for end in (0, cells))
            if max(zeros, tops) <= 5 * min(zeros, tops):  # a few strays are errors in their rows
                raise ValueError(
                    f"{self.path} does not settle whether squares count from 0 or from 1. "
                    "Say which with --count-from 0 or --count-from 1."
                )
            base = int(tops > zeros)
        self.notes.append(f"Its squares count from {base}.")
        wrong = (numbers != BLANK) & ((numbers < base) | (numbers >= cells + base))
        reason = f"a move is not a square from {base} to {cells - 1 + base}"
        self.verdicts.reject(np.asarray(wrong.any(axis=1)), reason)
        return np.where((numbers == BLANK) | wrong, BLANK, numbers - base)

    def _winners(self, mover: Integers, stated: Integers | None = None) -> Integers:
        """The winner that each row states, as a mark of the file, or UNKNOWN."""
        unknown = np.full(len(self.table), UNKNOWN, dtype=np.int8)
        if "result" in self.layout.roles:
            stated = self._role("result", words.result)
            marks = self._role("result", words.numeric_mark)
            if (marks != BAD).mean() > 0.5:
                name = self.layout.names[self.layout.roles["result"]] if self.layout.names else ""
                if self.result_of:
                    marks = np.choose(marks.clip(-1, 1) + 1, [LOSS, 0, WIN]) * (
                        marks != BAD
                    ) + BAD * (marks == BAD)
                elif name != "winner" or not (self.is_numeric or (marks == O).any()):
                    marks = np.where(marks == BAD, BAD, WIN)
                stated = np.where(marks == BAD, stated, marks)
        if stated is None:
            return unknown
        is_bare = np.isin(stated, (WIN, LOSS))
        if is_bare.any() and not self.result_of:
            self.notes.append(
                "Its results do not say whose they are, so they are not used. "
                "--result-of x, o or mover would say."
            )
            return unknown
        self.verdicts.reject(stated == BAD, "the result cannot be read")
        whose = mover if self.result_of == "mover" else O if self.result_of == "o" else X
        winners = np.where(is_bare, np.where(stated == WIN, 1, -1) * whose, stated)
        return np.where(stated == BAD, UNKNOWN, winners).astype(np.int8)

    def _check_finished(self, marks: Boards) -> None:
        is_over = in_batches(self.rules.finished, marks)
        if is_over.mean() < 0.5:
            raise ValueError(f"{self.path} holds boards but no moves. Add a column called move.")
        self.verdicts.reject(~is_over, "the game is not finished")
        winners = in_batches(self.rules.winners, marks)
        yes_or_no = {"true": 1, "positive": 1, "false": 0, "negative": 0}
        if "result" in self.layout.roles:
            said = self._role("result", lambda word: yes_or_no.get(word, BAD))
            if (said != BAD).mean() > 0.5:  # as in the UCI endgame data: did X win?
                side = O if self.result_of == "o" else X
                self.notes.append(
                    f"Its labels are read as whether {'O' if side == O else 'X'} won."
                )
                self.verdicts.reject(said != (winners == side), "the result contradicts the board")
            else:
                check_results(marks, self._winners(winners), self.rules, self.verdicts)
        x_won, drawn, o_won = (int((winners[self.verdicts.accepted] == w).sum()) for w in (X, 0, O))
        self.notes.append(f"X won {x_won:,} of them, O won {o_won:,}, and {drawn:,} are drawn.")


def _who_trains(moves: pd.DataFrame) -> str:
    unknown = int(moves["winner"].isna().sum())
    if unknown == len(moves):
        return "It does not say who won, so all of its moves train a model."
    if not unknown:
        return "It says who won, so the winners' moves train a model."
    return (
        f"Where it shows who won ({len(moves) - unknown:,} moves), the winners' moves train a "
        f"model; of the other {unknown:,} moves, all do."
    )
