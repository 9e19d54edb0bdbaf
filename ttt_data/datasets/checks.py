"""Hold a file's moves against the rules, and keep the reason for each row that fails."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import UNKNOWN, build_frame
from ttt_data.datasets.words import BAD, BLANK
from ttt_data.game.rules import EMPTY, Boards, Flags, Integers, O, Rules, X, in_batches, movers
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
    """Reject the boards that no game reaches, whoever began. Gives them with nonsense removed."""
    verdicts.reject(
        (marks == BAD).any(axis=1), f"the board cannot be read as {rules.cells} squares"
    )
    marks = np.where(marks == BAD, EMPTY, marks).astype(np.int8)
    lead = marks.sum(axis=1)
    verdicts.reject(abs(lead) > 1, "impossible board: one side has moved twice in a row")
    sums = in_batches(lambda batch: rules.line_sums(batch).T.astype(np.int8), marks)
    x_won, o_won = sums.max(axis=1) == rules.line, sums.min(axis=1) == -rules.line
    verdicts.reject(x_won & o_won, "impossible board: both sides have a line")
    went_on = (x_won & (lead < 0)) | (o_won & (lead > 0))
    verdicts.reject(went_on, "impossible board: play went on after the game was won")
    return marks


def check_moves(
    boards: Boards, chosen: Flags, winners: Integers, rules: Rules, verdicts: Verdicts
) -> tuple[pd.DataFrame, Integers]:
    """Rows of a board (X began) and its chosen cells, to the dataset and each move's row."""
    verdicts.reject(in_batches(rules.finished, boards), "a move after the end of the game")
    verdicts.reject((chosen & (boards != EMPTY)).any(axis=1), "a move to a taken square")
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
    boards, rows = rules.empty(len(moves)), np.arange(len(moves))
    verdicts.reject(moves[:, 0] == BLANK, "no move is given")
    for ply, cells in enumerate(moves.T):
        moving = (cells != BLANK) & verdicts.accepted
        if ply:
            verdicts.reject(moving & (moves[:, ply - 1] == BLANK), f"move {ply} is missing")
        is_over = in_batches(rules.finished, boards)
        verdicts.reject(moving & is_over, f"move {ply + 1} comes after the end of the game")
        is_taken = boards[rows, cells.clip(0, rules.cells - 1)] != EMPTY
        verdicts.reject(moving & is_taken, f"move {ply + 1} goes to a taken square")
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
