"""Tell of the boards on which an agent makes no legal move, and so loses the game."""

import warnings
from collections.abc import Mapping

Failures = Mapping[str, str]  # what an agent did wrong, by the text of the board


def example_of_failure(failures: Failures | None) -> str:
    """Return a sentence about the latest failure, or "" if there was none."""
    if not failures:
        return ""
    board, fault = list(failures.items())[-1]
    return f"On {board} it {fault}."


def warn_of_failures(name: str, n_boards: int, example: str) -> None:
    """Warn the caller of a function whose table has no place for an agent's failures, if any."""
    if n_boards == 0:
        return
    boards = "1 board" if n_boards == 1 else f"{n_boards:,} boards"
    message = f"{name} fails on {boards}, and loses each game in which it fails. {example}"
    warnings.warn(message, stacklevel=3)
