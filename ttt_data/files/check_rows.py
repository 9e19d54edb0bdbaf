"""Check a file's rows against the rules, and keep the reason why each wrong row was rejected."""

import numpy as np

from ttt_data.datasets.frames import UNKNOWN_WINNER
from ttt_data.files.parse_values import BLANK
from ttt_data.game.rules import Boards, Flags, Integers, Rules, in_batches
from ttt_data.game.validity import first_movers, impossible_boards

_GAMES_PER_BATCH = 4096  # replayed at once, which bounds the memory


class Rejections:
    """For each row of a table, whether it has passed every check so far, and if not, why."""

    def __init__(self, n_rows: int) -> None:
        self.is_accepted = np.ones(n_rows, dtype=bool)
        self.reasons = np.full(n_rows, "", dtype=object)

    def add(self, is_wrong: Flags | np.bool_, reason: str) -> None:
        """Reject the wrong rows. A row that was rejected before keeps its earlier reason."""
        self.reasons[is_wrong & self.is_accepted] = reason
        self.is_accepted &= ~is_wrong


def with_x_first(marks: Boards, rules: Rules) -> Boards:
    """Swap the marks of each board on which O began, as far as the board alone shows that."""
    unknown_movers = np.zeros(len(marks), dtype=np.int8)
    return marks * first_movers(marks, unknown_movers, rules)[:, None]


def reject_impossible_boards(boards: Boards, rules: Rules, rejections: Rejections) -> None:
    """Reject the boards that no game can reach. X must have begun on all of them."""

    def find_faults(batch: Boards) -> Flags:
        return np.column_stack(list(impossible_boards(batch, rules).values()))

    faults = in_batches(find_faults, boards)  # (boards, reasons)
    reasons = list(impossible_boards(boards[:1], rules))
    for reason, is_wrong in zip(reasons, faults.T, strict=True):
        rejections.add(is_wrong, f"impossible board: {reason}")


def replay_games(moves: Integers, rules: Rules, rejections: Rejections) -> Boards:
    """Play through the games, reject those that break the rules, and return their last boards.

    `moves` has the shape (games, plies), and is padded with BLANK. Under gravity its columns are
    replaced, in place, by the cells on which the marks land.
    """
    n_games, n_plies = moves.shape
    boards = rules.empty(n_games)
    is_over = np.zeros(n_games, dtype=bool)
    no_room = "a full column" if rules.gravity else "a taken square"
    rejections.add(moves[:, 0] == BLANK, "no move is given")

    for ply in range(n_plies):
        has_move = moves[:, ply] != BLANK
        if ply > 0:
            rejections.add(has_move & (moves[:, ply - 1] == BLANK), f"move {ply} is missing")
        rejections.add(has_move & is_over, f"move {ply + 1} comes after the end of the game")

        moves[:, ply] = rules.landing_cells(rules.legal(boards), moves[:, ply])
        rejections.add(has_move & (moves[:, ply] < 0), f"move {ply + 1} goes to {no_room}")

        for start in range(0, n_games, _GAMES_PER_BATCH):
            batch = slice(start, start + _GAMES_PER_BATCH)
            _, is_over[batch] = rules.advance(boards[batch], moves[batch, ply], ply)
    return boards


def check_winners(
    boards: Boards, stated_winners: Integers, rules: Rules, rejections: Rejections
) -> Integers:
    """Reject the rows whose finished board contradicts the winner that they state.

    Return each row's winner: from its board if that is finished, and otherwise as stated.
    """
    is_over = in_batches(rules.finished, boards)
    true_winners = in_batches(rules.winners, boards)

    is_wrong = is_over & (stated_winners != UNKNOWN_WINNER) & (stated_winners != true_winners)
    rejections.add(is_wrong, "the result contradicts the board")
    return np.where(is_over, true_winners, stated_winners)
