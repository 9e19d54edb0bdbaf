"""Hold a file's moves against the rules, and keep the reason for each row that fails."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import UNKNOWN, build_frame
from ttt_data.game.possible import faults
from ttt_data.game.rules import EMPTY, Boards, Flags, Integers, O, Rules, X, in_batches, movers
from ttt_data.reading.words import BAD, BLANK
from ttt_data.selfplay.games import Games


class Verdicts:
    """The first thing wrong with each row of a file."""

    def __init__(self, lines: Integers) -> None:
        self._lines = lines
        self._reasons = [""]
        self._codes = np.zeros(len(lines), dtype=np.int16)

    def reject(self, wrong: Flags | np.bool_, reason: str) -> None:
        self._codes[wrong & self.accepted] = len(self._reasons)
        self._reasons.append(reason)

    @property
    def accepted(self) -> Flags:
        return np.asarray(self._codes == 0)

    def __len__(self) -> int:
        return int(np.count_nonzero(self._codes))

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """The line number and reason of each rejected row."""
        for row in np.flatnonzero(self._codes):
            yield int(self._lines[row]), self._reasons[self._codes[row]]


def check_boards(marks: Boards, rules: Rules, verdicts: Verdicts) -> Boards:
    """Reject the boards that cannot be read. Gives them with nonsense removed."""
    verdicts.reject(
        (marks == BAD).any(axis=1), f"the board cannot be read as {rules.cells} squares"
    )
    marks = np.where(marks == BAD, EMPTY, marks).astype(np.int8)
    return marks


def check_possible(boards: Boards, rules: Rules, verdicts: Verdicts) -> None:
    """X began on all of them."""
    reasons = list(faults(boards[:1], rules))
    found = in_batches(lambda batch: np.column_stack([*faults(batch, rules).values()]), boards)
    for reason, wrong in zip(reasons, found.T, strict=True):
        verdicts.reject(wrong, f"impossible board: {reason}")


def check_moves(
    boards: Boards, chosen: Flags, winners: Integers, rules: Rules, verdicts: Verdicts
) -> tuple[pd.DataFrame, Integers]:
    """Rows of a board (X began) and its chosen cells, to the dataset and each move's row."""
    verdicts.reject(in_batches(rules.finished, boards), "a move after the end of the game")
    verdicts.reject((chosen & (boards != EMPTY)).any(axis=1), "a move to a taken square")
    verdicts.reject((chosen & ~rules.legal(boards)).any(axis=1), "a move with nothing under it")
    verdicts.reject(~chosen.any(axis=1), "no move is given")
    after = boards.copy()
    after[np.arange(len(after)), chosen.argmax(axis=1)] = movers(boards)
    check_results(after, np.where(chosen.sum(axis=1) == 1, winners, UNKNOWN), rules, verdicts)
    rows, moves = np.nonzero(chosen & verdicts.accepted[:, None])
    return build_frame(rows, boards[rows], moves, winners[rows]), rows


def check_games(
    moves: Integers, winners: Integers, rules: Rules, verdicts: Verdicts
) -> tuple[Games, Integers]:
    """Replay rows of cells padded with BLANK. Gives the sound games, and their rows."""
    boards = rules.empty(len(moves))
    verdicts.reject(moves[:, 0] == BLANK, "no move is given")
    for ply, cells in enumerate(moves.T):
        moving = (cells != BLANK) & verdicts.accepted
        if ply:
            verdicts.reject(moving & (moves[:, ply - 1] == BLANK), f"move {ply} is missing")
        is_over = in_batches(rules.finished, boards)
        verdicts.reject(moving & is_over, f"move {ply + 1} comes after the end of the game")
        cells[:] = np.where(moving, rules.cells_of(boards, cells + 1), cells)
        full = "a full column" if rules.gravity else "a taken square"
        verdicts.reject(moving & (cells < 0), f"move {ply + 1} goes to {full}")
        moving &= verdicts.accepted
        boards[moving, cells[moving]] = O if ply % 2 else X
    winners = check_results(boards, winners, rules, verdicts)
    kept = np.flatnonzero(verdicts.accepted)
    padded = np.full((len(kept), rules.cells), BLANK, dtype=np.int8)
    padded[:, : moves.shape[1]] = moves[kept, : rules.cells]
    return Games(padded, winners[kept].astype(np.int8), rules), kept


def check_results(boards: Boards, stated: Integers, rules: Rules, verdicts: Verdicts) -> Integers:
    """Reject results that a finished board contradicts. Gives the winners, as far as known."""
    is_over, winners = in_batches(rules.finished, boards), in_batches(rules.winners, boards)
    verdicts.reject(
        is_over & (stated != UNKNOWN) & (stated != winners), "the result contradicts the board"
    )
    return np.where(is_over, winners, stated)
