"""Ask a user's function about boards, one at a time, and keep track of where it fails."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from ttt_data.agents import kaggle
from ttt_data.agents.answers import NoMove, read_answer
from ttt_data.agents.convention_search import Changes, advice_for, find_best_changes
from ttt_data.agents.faults import Fault, fault_of
from ttt_data.agents.printed_output import OutputCapture
from ttt_data.game.rules import Boards, Flags, Floats, Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.game.text import MARKS, board_texts
from ttt_data.players.conventions import Convention
from ttt_data.selfplay.games import long_random_games, random_positions

# Conventions are compared on late positions of random games.
TINY_BOARD_GAMES = 12  # on a board like 3x3, the late positions of this many games
LARGE_BOARD_POSITIONS = 30  # on a larger one, a position from each of this many long games


@dataclass
class FunctionAgent:
    """A user's function of one board, wrapped so that it answers a batch of boards.

    The function *fails* on a board if it raises an error, or its answer is not a legal move.
    """

    function: Callable[..., Any]
    name: str
    rules: Rules
    convention: Convention
    output: OutputCapture = field(default_factory=OutputCapture)
    # The fault on each board that failed. If this is None, the first failure raises a ValueError.
    failures: dict[str, Fault] | None = None
    # For a ConnectX agent in a file: runs the file, and returns the names that it defines.
    run_again: Callable[[], dict[str, Any]] | None = None
    clock: kaggle.Clock = kaggle.KAGGLE_CLOCK
    rejected_types: set[str] = field(default_factory=set)  # of moves that are legal only here

    @property
    def is_kaggle(self) -> bool:
        """Whether it is an agent for Kaggle's ConnectX."""
        return self.convention.inputs == "kaggle"

    def ask(self, boards: Boards) -> Floats:
        """Return the weights of its moves, (boards, cells). The row of a failure is all 0."""
        weights = np.zeros(boards.shape)
        legal = self.rules.legal(boards)
        had_rejected_moves = bool(self.rejected_types)

        with self.output.capturing():
            for row, board_input in enumerate(self._format_boards(boards)):
                answer = self._call_function(board_input, legal[row])
                if isinstance(answer, int):
                    weights[row, answer] = 1
                elif isinstance(answer, Fault):
                    self._record_failure(boards[row], answer)
                else:
                    weights[row] = answer

        if self.rejected_types and not had_rejected_moves:
            warnings.warn(
                f"Kaggle would reject the moves that {self.name} returns as "
                f"{min(self.rejected_types)}, and it would lose those games. Return a Python int, "
                "as in int(column).",
                stacklevel=2,
            )
        return weights

    def trial_copy(self, **changes: Any) -> "FunctionAgent":
        """Return a copy with its own failures and output, and these changes to its convention."""
        convention = replace(self.convention, **changes)
        return replace(self, convention=convention, output=OutputCapture(), failures={})

    def better_conventions(self) -> list[Changes]:
        """Return the best changes to the convention, or [] if none makes it fail far less often."""
        n_failures = self.count_failures(changes={}, limit=len(_late_positions(self.rules)))
        if n_failures == 0:
            return []
        return find_best_changes(self.convention, n_failures, self.count_failures)

    def count_failures(self, changes: Changes, limit: int) -> int:
        """Count the late positions on which the function fails under a changed convention.

        Stop once the count is past `limit`, as a search that misreads its board can take minutes.
        """
        # Whether its numbers are probabilities is asked later, once it can be called at all.
        lenient = {"answers": self.convention.answers or "probabilities"}
        trial = self.trial_copy(**lenient | changes)
        count = 0
        for board in _late_positions(self.rules):
            if not trial.ask(board[None]).any():
                count += 1
            if count > limit:
                break
        return count

    def failure_error(self, board: str, fault: str) -> ValueError:
        """Return the error for a failure, with advice if another convention would help."""
        message = f"On board {board}, {self.name} {fault}."
        best_changes = self.better_conventions()
        if best_changes:
            message += f" But {advice_for(best_changes)}."
        elif self.convention.inputs not in (None, "text"):  # the message has the text already
            message += f" {self.describe_input(board)}"
        return ValueError(message)

    def describe_input(self, board: str) -> str:
        """Return a sentence that shows a board exactly as the function is given it."""
        if self.convention.inputs in (None, "text"):
            return f"It was given each board as text, such as {board!r}."

        marks = np.array([[MARKS[mark] for mark in board.lower()]], dtype=np.int8)
        [given] = self._format_boards(marks)
        if self.is_kaggle:
            given, _ = given  # obs, without config
        one_line_repr = re.sub(r"\n\s*", " ", repr(given))
        return f"It was given the board {board} as {one_line_repr:.1000}."

    @cached_property
    def _argument_count(self) -> int:
        return kaggle.count_arguments(self.function)

    def _format_boards(self, boards: Boards) -> Any:
        if self.is_kaggle:
            return kaggle.observations(boards, self.rules, self.clock)
        inputs = self.convention.format_boards(boards, self.rules)
        is_frame = hasattr(inputs, "iloc")  # a loop over it would give its column names
        return inputs.to_numpy() if is_frame else inputs

    def _call_function(self, board_input: Any, legal: Flags) -> int | Floats | Fault:
        """Return the function's cell, or its weights for the cells, or else its fault."""
        arguments = board_input[: self._argument_count] if self.is_kaggle else [board_input]
        try:
            answer = self.function(*arguments)
        except (Exception, SystemExit) as error:
            return fault_of(error)

        try:
            move = read_answer(answer, legal, self.rules, self.convention)
        except NoMove as reason:
            one_line_repr = " ".join(repr(answer).split())
            words = f"returned {one_line_repr:.200}: {reason}"
            if answer is None:  # which has a cause of its own: a missing return
                return Fault(words)
            if reason.cell is None:
                return Fault(words, f"gave an answer that is no move: {reason}")
            no_room = "a column that is full" if self.rules.gravity else "a square that is taken"
            return Fault(words, f"chose {no_room}", reason.cell)

        if self.is_kaggle and not isinstance(answer, int):  # Kaggle takes no other type
            self.rejected_types.add(type(answer).__name__)
        return move

    def _record_failure(self, board: Boards, fault: Fault) -> None:
        """Keep the first fault on each board, or raise an error if failures are not allowed."""
        [board_text] = board_texts(board[None])
        if self.failures is None:
            raise self.failure_error(board_text, fault)
        self.failures.setdefault(board_text, fault)


@cache
def _late_positions(rules: Rules) -> Boards:
    """Return crowded boards, on which a move that is misread is likely to be illegal."""
    if is_tiny(rules):
        return random_positions(rules, TINY_BOARD_GAMES, first_ply=rules.shortest_game - 1)

    games = long_random_games(rules, LARGE_BOARD_POSITIONS)
    two_moves_before_the_end = (games.moves >= 0).sum(axis=1) - 2
    return np.asarray(games.boards()[np.arange(len(games)), two_moves_before_the_end])
