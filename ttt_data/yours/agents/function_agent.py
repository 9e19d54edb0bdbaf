"""Ask a user's function about boards, one at a time, and keep track of where it fails."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.game.text import MARKS, board_texts
from ttt_data.policy import uniform
from ttt_data.selfplay.games import play, random_positions
from ttt_data.yours.agents import kaggle
from ttt_data.yours.agents.convention_search import Changes, advice_for, find_best_changes
from ttt_data.yours.agents.conventions import Convention
from ttt_data.yours.agents.errors import describe_error
from ttt_data.yours.agents.printed_output import OutputCapture
from ttt_data.yours.agents.reloading import AgentFile

FIRST_CHECK_BOARDS = 8  # boards. An agent that fails on all of these first ones is refused.

# Conventions are compared on late positions of random games.
TINY_BOARD_GAMES = 12  # on a board like 3x3, the late positions of this many games
LARGE_BOARD_POSITIONS = 30  # on a larger one, a position from each of this many long games


@dataclass
class FunctionAgent:
    """A user's function of one board, wrapped so that it answers a batch of boards.

    The function *fails* on a board if it raises an error, or its answer is not a legal move. The
    *fault* says how, in words that can follow its name: "returned 9: indexes run from 0 to 8".
    """

    function: Callable[..., Any]
    name: str
    rules: Rules
    convention: Convention
    output: OutputCapture = field(default_factory=OutputCapture)
    # How many boards each call of `ask` was given. Trial copies add to the same list.
    batch_sizes: list[int] = field(default_factory=list)
    # The fault on each board that failed. If this is None, the first failure raises a ValueError.
    failures: dict[str, str] | None = None
    file: AgentFile | None = None  # where it is defined, if it can be loaded anew from there
    clock: kaggle.Clock = kaggle.KAGGLE_CLOCK
    # How it would fare differently on Kaggle. Trial copies add to the same list.
    notes: list[str] = field(default_factory=list)
    _rejected_type: str = field(default="", init=False)  # of a move that is legal only here

    def __post_init__(self) -> None:
        may_be_kaggle = self.rules.gravity or self.convention.inputs is None
        if may_be_kaggle and not self.is_kaggle and kaggle.takes_two_arguments(self.function):
            self.convention = replace(self.convention, inputs="kaggle")

    @property
    def is_kaggle(self) -> bool:
        """Whether it is an agent for Kaggle's ConnectX."""
        return self.convention.inputs == "kaggle"

    def note(self, text: str) -> None:
        """Keep a note for the user, and warn of it the first time."""
        if text not in self.notes:
            self.notes.append(text)
            warnings.warn(text, stacklevel=2)

    def ask(self, boards: Boards) -> Floats:
        """Return move probabilities of shape (boards, cells). The row of a failure is all 0."""
        probabilities = np.zeros(boards.shape)
        legal = self.rules.legal(boards)
        inputs = self._format_boards(boards)
        self.batch_sizes.append(len(boards))

        for row, board_input in enumerate(inputs):
            try:
                answer = self._call_function(board_input, legal[row])
            except ValueError as fault:
                self._record_failure(boards[row], fault)
                continue
            if isinstance(answer, int):
                probabilities[row, answer] = 1
            else:
                probabilities[row] = answer
        return probabilities

    def ask_quietly(self, boards: Boards) -> Floats:
        """Do as `ask` does, and capture what the function prints."""
        with self.output.capturing():
            probabilities = self.ask(boards)
        if self._rejected_type:  # said only now, or the warning would be captured too
            self.note(
                f"Kaggle would reject the moves that {self.name} returns as {self._rejected_type}, "
                "and it would lose those games. Return a Python int, as in int(column)."
            )
        return probabilities

    def trial_copy(self, **changes: Any) -> "FunctionAgent":
        """Return a copy with its own failures and output, and these changes to its convention."""
        convention = replace(self.convention, **changes)
        return replace(self, convention=convention, output=OutputCapture(), failures={})

    def check_convention(self) -> None:
        """Raise a ValueError if the function never moves, or another convention fits it better.

        This looks at a few positions only, for boards that have too many to ask about them all.
        """
        trial = self.trial_copy()
        first_boards = random_positions(self.rules, n_games=1)[:FIRST_CHECK_BOARDS]
        if not trial.ask_quietly(first_boards).any():
            raise self._error_for_first(trial.failures or {})

        trial = self.trial_copy()
        trial.ask_quietly(_late_positions(self.rules))
        if trial.failures and self.better_conventions():
            raise self._error_for_first(trial.failures)

    def better_conventions(self) -> list[Changes]:
        """Return the best changes to the convention, or [] if none makes it fail far less often."""
        n_boards = len(_late_positions(self.rules))
        n_failures = self.count_failures(changes={}, limit=n_boards)
        if n_failures == 0:
            return []
        return find_best_changes(self.convention, n_failures, self.count_failures)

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

    def count_failures(self, changes: Changes, limit: int) -> int:
        """Count the late positions on which the function fails under a changed convention.

        Stop once the count is past `limit`, as a search that misreads its board can take minutes.
        """
        trial = self.trial_copy(**changes)
        count = 0
        for board in _late_positions(self.rules):
            if not trial.ask_quietly(board[None]).any():
                count += 1
            if count > limit:
                break
        return count

    def _error_for_first(self, failures: dict[str, str]) -> ValueError:
        board, fault = next(iter(failures.items()))
        return self.failure_error(board, fault)

    @cached_property
    def _argument_count(self) -> int:
        return kaggle.count_arguments(self.function)

    def _format_boards(self, boards: Boards) -> Any:
        if not self.is_kaggle:
            inputs = self.convention.format_boards(boards, self.rules)
            is_frame = hasattr(inputs, "iloc")  # a loop over it would give its column names
            return inputs.to_numpy() if is_frame else inputs
        arguments = kaggle.observations(boards, self.rules, self.clock)
        if self.file:
            for _, config in arguments:
                config["__raw_path__"] = str(self.file.script.path)
        return arguments

    def _call_function(self, board_input: Any, legal: Flags) -> int | Floats:
        """Return the function's cell or probabilities, or raise a ValueError with the fault."""
        try:
            if self.is_kaggle:
                answer = self.function(*board_input[: self._argument_count])  # obs and config
            else:
                answer = self.function(board_input)
        except (Exception, SystemExit) as error:
            raise ValueError(describe_error(error)) from error

        try:
            move = self.convention.read_answer(answer, legal, self.rules)
        except ValueError as error:
            one_line_repr = " ".join(repr(answer).split())
            raise ValueError(f"returned {one_line_repr:.200}: {error}") from None
        if self.is_kaggle and not kaggle.is_valid_on_kaggle(answer):
            self._rejected_type = type(answer).__name__
        return move

    def _record_failure(self, board: Boards, fault: ValueError) -> None:
        """Keep the first fault on each board, or raise an error if failures are not allowed."""
        [board_text] = board_texts(board[None])
        if self.failures is None:
            raise self.failure_error(board_text, str(fault)) from fault.__cause__
        self.failures.setdefault(board_text, str(fault))


@cache
def _late_positions(rules: Rules) -> Boards:
    """Return crowded boards, on which a move that is misread is likely to be illegal."""
    if is_tiny(rules):
        return random_positions(rules, TINY_BOARD_GAMES, first_ply=rules.shortest_game - 1)

    # Take the longest tenth of some random games, each two moves before its end.
    games = play(uniform, uniform, n_games=10 * LARGE_BOARD_POSITIONS, seed=0, rules=rules)
    lengths = (games.moves >= 0).sum(axis=1)
    longest = np.argsort(lengths, kind="stable")[-LARGE_BOARD_POSITIONS:]
    plies = lengths[longest] - 2
    return np.asarray(games.boards()[longest, plies])
