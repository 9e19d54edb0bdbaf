"""Users' files of moves, as the standard DataFrame. docs/your-data.md has the formats."""

import warnings
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import UNKNOWN, to_frame
from ttt_data.game.possible import first_movers
from ttt_data.game.rules import SEAT_NAMES, TIC_TAC_TOE, O, Rules, X, in_batches
from ttt_data.reading import words
from ttt_data.reading.checks import (
    Verdicts,
    check_boards,
    check_games,
    check_moves,
    check_possible,
    check_results,
)
from ttt_data.reading.columns import Columns
from ttt_data.reading.layouts import RECORD_HEADER, Layout, find_layout
from ttt_data.reading.sheets import read_column, read_text, split_cells
from ttt_data.reading.words import BAD, BLANK
from ttt_data.storage import PathLike, as_path

SHAPES = {
    "one-hot": "one-hot moves",
    "move": "a board and a move",
    "flags": "a board and flags for its best moves",
    "games": "games as lists of moves",
    "finished": "finished boards, with no moves",
}


def read_moves(
    path: PathLike | pd.DataFrame,
    *,
    to_move: str | int | None = None,
    count_from: int | None = None,
    result_of: str | None = None,
    skip_bad_rows: bool = False,
    board: Rules | str = TIC_TAC_TOE,
) -> pd.DataFrame:
    """Every move in a DataFrame, or a CSV, TSV, text or .xlsx file, in the columns of `to_frame`.

    `to_move` is the mark that moves where both sides have as many. `count_from` is 0 or 1, for the
    first square. `result_of` says whose a win or loss is: x, o or mover. Each is needed only
    where the file leaves it open. `attrs["notes"]` of the result says how the file was read.
    """
    is_frame = isinstance(path, pd.DataFrame)
    source = path if isinstance(path, pd.DataFrame) else as_path(path)
    path = "The DataFrame" if is_frame else path
    reading = Reading(source, Rules.parse(board), to_move, count_from, result_of)
    if reading.layout.shape == "finished":
        raise ValueError(
            f"{path} holds finished boards and no moves, so there is nothing to learn from. "
            "Give boards with a move each, or games as lists of moves."
        )
    if len(reading.verdicts):
        examples = "; ".join(f"line {n}: {why}" for n, why in islice(reading.verdicts, 3))
        count = f"{len(reading.verdicts):,} of the {len(reading.table):,} rows of {path}"
        if reading.moves.empty:
            raise ValueError(f"No sound row is left. Wrong: {count} ({examples}).")
        if not skip_bad_rows:
            raise ValueError(
                f"Wrong: {count} ({examples}). See them all with ttt check, and mend them, "
                "or leave them out with --skip-bad-rows."
            )
        warnings.warn(f"Skipped {count} ({examples}).", stacklevel=2)
    reading.moves.attrs["notes"] = reading.notes
    reading.moves.attrs["sources"] = (
        [str(source.absolute())] if isinstance(source, Path) else source.attrs.get("sources", [])
    )
    return reading.moves


class Reading:
    """One file: its sound `moves`, the `verdicts` on the other rows, and `notes` on both."""

    def __init__(
        self,
        source: Path | pd.DataFrame,
        rules: Rules,
        to_move: str | int | None = None,
        count_from: int | None = None,
        result_of: str | None = None,
    ) -> None:
        self._to_move = None if to_move is None else words.mark(str(to_move).lower())
        self._count_from, self._result_of = (
            count_from,
            None if result_of is None else str(result_of).lower(),
        )
        if self._to_move not in (None, X, O):
            raise ValueError(f"--to-move is a mark (x, o, 1, -1 or 2), not {to_move!r}.")
        if count_from not in (None, 0, 1):
            raise ValueError(f"--count-from is 0 or 1, not {count_from!r}.")
        if self._result_of not in (None, "x", "o", "mover"):
            raise ValueError(f"--result-of is x, o or mover, not {result_of!r}.")

        self.rules = rules
        path = source if isinstance(source, Path) else Path("The DataFrame")
        text = read_text(source) if isinstance(source, Path) else source.to_csv(index=False)
        self.layout, self.table = layout, table = _open(text, path, rules)
        self.verdicts = Verdicts(table.index.to_numpy())
        self.notes = [f"{path} holds {SHAPES[layout.shape]}. Rows: {len(table):,}."]
        if layout.names and layout.shape != "one-hot":
            used = ", ".join(layout.names[n] for n in layout.board + layout.moves)
            self.notes.append(f"The columns read, in order: {used}.")
        if not (layout.names or layout.is_ragged):
            unused = set(range(layout.sample.width)) - {
                *layout.board,
                *layout.moves,
                *layout.roles.values(),
            }
            if unused:
                self.notes.append(
                    f"Columns not used: {', '.join(str(n + 1) for n in sorted(unused))}."
                )
        self._columns = Columns(path, table, layout, rules, self.verdicts, self.notes)
        if not layout.names and layout.sample.first_line > 1:
            self.notes.append(f"The data starts on line {layout.sample.first_line}.")
        for number in () if layout.is_ragged else range(layout.sample.width, table.shape[1]):
            self.verdicts.reject(read_column(table[number], bool, bool), "too many values")

        self.moves = pd.DataFrame()
        if layout.shape == "finished":
            self._check_finished()
        else:
            self.moves = self._read_games() if layout.shape == "games" else self._read_positions()
        if len(self.moves):
            self.notes.append(_who_trains(self.moves))

    def _read_games(self) -> pd.DataFrame:
        columns, layout, rules, base = self._columns, self.layout, self.rules, self._count_from
        if self._result_of == "mover":
            raise ValueError("A whole game has no one mover. Use --result-of x or o.")
        if {name.replace("_", "") for name in RECORD_HEADER} <= set(layout.names):
            is_other = columns.role("rules", lambda word: word != str(rules), bool)
            self.verdicts.reject(is_other, f"not a {rules} game: choose its board with --board")
            base = 1 if base is None else base
        results = columns.results()
        if len(layout.moves) == 1:
            numbers = columns.read(
                layout.moves, lambda word: words.move_list(word, rules.cells), "i2"
            )
        elif not layout.is_ragged:
            numbers = columns.numbers(layout.moves)
        else:
            used = list(range(layout.moves[0], self.table.shape[1]))
            numbers, rows = columns.numbers(used), np.arange(len(self.table))
        if layout.is_ragged and "result" not in layout.roles:  # a last word is the result
            last = len(used) - 1 - (numbers != BLANK)[:, ::-1].argmax(axis=1)
            results = columns.read(used, words.result)[rows, last]
            numbers[rows[results != BAD], last[results != BAD]] = BLANK
            results[results == BAD] = UNKNOWN
        winners = columns.winners(results, X, self._result_of)
        counts = columns.counts()
        games, kept = check_games(columns.cells(numbers, base), winners, rules, self.verdicts)
        moves = to_frame(games)
        moves["game"] = kept[moves["game"].to_numpy()]
        return moves if counts is None else moves.assign(count=counts[moves["game"]])

    def _read_positions(self) -> pd.DataFrame:
        columns, layout, rules, verdicts = self._columns, self.layout, self.rules, self.verdicts
        marks = check_boards(columns.marks(), rules, verdicts)
        lead = np.sign(marks.sum(axis=1)).astype(np.int8)
        mover = columns.movers(lead, self._to_move)
        first = first_movers(marks, mover, rules)  # whoever began becomes X
        check_possible(marks * first[:, None], rules, verdicts)
        winners = columns.winners(columns.results(), mover, self._result_of)
        if layout.shape == "move":
            cells = columns.cells(columns.numbers(layout.moves), self._count_from)
            chosen = cells == np.arange(rules.cells) % rules.choices
            if rules.gravity:
                chosen &= rules.legal(marks)
        else:
            chosen = columns.flags(layout.moves)
        if layout.shape == "one-hot":
            verdicts.reject(chosen.sum(axis=1) > 1, "more than one move is marked")
        counts = columns.counts()

        winners = np.where(winners == UNKNOWN, UNKNOWN, winners * first)
        moves, rows = check_moves(marks * first[:, None], chosen, winners, rules, verdicts)
        if "game" in layout.roles:
            games = columns.role("game", words.number, "i8")[rows]
            moves["game"] = games if (games >= 0).all() else rows
        return moves if counts is None else moves.assign(count=counts[rows])

    def _check_finished(self) -> None:
        columns, rules, result_of = self._columns, self.rules, self._result_of
        marks = check_boards(columns.marks(), rules, self.verdicts)
        first = first_movers(marks, np.zeros(len(marks), np.int8), rules)
        check_possible(marks * first[:, None], rules, self.verdicts)
        is_over, winners = in_batches(rules.finished, marks), in_batches(rules.winners, marks)
        if is_over.mean() < 0.5:
            raise ValueError(f"{columns.path} holds boards but no moves. Add a column called move.")
        self.verdicts.reject(~is_over, "the game is not finished")
        said = columns.role("result", words.yes_or_no) if "result" in self.layout.roles else None
        if said is not None and (said != BAD).mean() > 0.5:  # as in the UCI endgame data
            side = O if result_of == "o" else X
            self.notes.append(f"Its labels are read as whether {SEAT_NAMES[side]} won.")
            self.verdicts.reject(said != (winners == side), "the result contradicts the board")
        else:
            stated = columns.winners(columns.results(), winners, result_of)
            check_results(marks, stated, rules, self.verdicts)
        o_won, drawn, x_won = np.bincount(winners[self.verdicts.accepted] + 1, minlength=3)
        self.notes.append(f"X won {x_won:,} of them, O won {o_won:,}, and {drawn:,} are drawn.")


def _open(text: str, path: Path, rules: Rules) -> tuple[Layout, pd.DataFrame]:
    found = find_layout(text, rules.cells)
    if found is None:
        raise ValueError(
            f"{path} has no rows that can be read as {rules} moves. It needs the columns "
            f"x1..x{2 * rules.cells} and y1..y{rules.cells}, or a board and a move, or a list "
            "of moves. A header (board, move, moves, player, winner) settles any doubt."
        )
    separator, layout = found
    return layout, split_cells(text, separator).loc[layout.sample.first_line :]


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
