"""Hold a file's moves against the rules, and keep the reason for each row that fails."""

from collections.abc import Iterator

import numpy as np

from ttt_data.datasets.frames import UNKNOWN
from ttt_data.game.rules import Boards, Flags, Integers, Rules, in_batches
from ttt_data.game.validity import impossible_boards
from ttt_data.yours.files.words import BLANK

BATCH = 4096  # games replayed at once, which bounds the memory


class Verdicts:
    """The first thing wrong with each row of a file."""

    def __init__(self, lines: Integers) -> None:
        self._lines, self._reasons = lines, [""]
        self._codes = np.zeros(len(lines), dtype=np.int16)

    def reject(self, wrong: Flags | np.bool_, reason: str) -> None:
        self._codes[wrong & self.accepted] = len(self._reasons)
        self._reasons.append(reason)

    @property
    def accepted(self) -> Flags:
        return np.asarray(self._codes == 0)

    def commonest(self) -> tuple[str, int]:
        counts = np.bincount(self._codes, minlength=2)[1:]
        return self._reasons[counts.argmax() + 1], int(counts.max())

    def __len__(self) -> int:
        return int(np.count_nonzero(self._codes))

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """The line number and reason of each rejected row."""
        for row in np.flatnonzero(self._codes):
            yield int(self._lines[row]), self._reasons[self._codes[row]]


def check_possible(boards: Boards, rules: Rules, verdicts: Verdicts) -> None:
    """X began on all of them."""
    found = in_batches(
        lambda batch: np.column_stack([*impossible_boards(batch, rules).values()]), boards
    )
    for reason, wrong in zip(impossible_boards(boards[:1], rules), found.T, strict=True):
        verdicts.reject(wrong, f"impossible board: {reason}")


def replay(moves: Integers, rules: Rules, verdicts: Verdicts) -> Boards:
    """The last board of each row of moves padded with BLANK. Columns become cells, in place."""
    boards, full = rules.empty(len(moves)), "a full column" if rules.gravity else "a taken square"
    verdicts.reject(moves[:, 0] == BLANK, "no move is given")
    is_over = np.zeros(len(moves), dtype=bool)
    for ply, cells in enumerate(moves.T):
        moving = cells != BLANK
        verdicts.reject(moving & (moves[:, max(ply - 1, 0)] == BLANK), f"move {ply} is missing")
        verdicts.reject(moving & is_over, f"move {ply + 1} comes after the end of the game")
        cells[:] = rules.landing(rules.legal(boards), cells)
        verdicts.reject(moving & (cells < 0), f"move {ply + 1} goes to {full}")
        for start in range(0, len(moves), BATCH):
            rows = slice(start, start + BATCH)
            _, is_over[rows] = rules.advance(boards[rows], cells[rows], ply)
    return boards


def check_results(boards: Boards, stated: Integers, rules: Rules, verdicts: Verdicts) -> Integers:
    """Reject results that a finished board contradicts. Gives the winners, as far as known."""
    is_over, winners = in_batches(rules.finished, boards), in_batches(rules.winners, boards)
    is_wrong = is_over & (stated != UNKNOWN) & (stated != winners)
    verdicts.reject(is_wrong, "the result contradicts the board")
    return np.where(is_over, winners, stated)
