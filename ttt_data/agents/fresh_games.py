"""Let a ConnectX agent begin each game with no memory of the last, as on Kaggle.

There an agent sees one game, from one seat, and each move that it returns is played. So whenever a
board does not follow from its last answer, it is loaded anew. That is at the start of a game, and
also after a move of a random opening, which would mislead an agent that reuses its search tree.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ttt_data.agents.function_agent import FunctionAgent
from ttt_data.agents.job import Seen
from ttt_data.agents.printed_output import OutputCapture
from ttt_data.agents.scripts import Names
from ttt_data.game.rules import Boards, Floats

MAX_RELOAD_SECONDS = 2  # of processor time, to run a ConnectX agent's file for one more game


def is_next_turn(earlier: Boards, board: Boards) -> bool:
    """Return whether a board is an earlier one after one more move by each side."""
    changed = board != earlier
    return np.count_nonzero(changed) == 2 and not earlier[changed].any()


def follows_answer(earlier: Boards, answer: Floats, board: Boards) -> bool:
    """Return whether a board comes of playing the answer to an earlier one, and then a reply."""
    own_mark = -1 if np.count_nonzero(earlier) % 2 else 1
    own_move = (board == own_mark) & (earlier == 0)
    return is_next_turn(earlier, board) and bool(answer[own_move].any())


def asking_in_games(agent: FunctionAgent) -> Callable[[Boards], Floats]:
    """Return the way to ask a function about the boards of one game after another."""
    if agent.run_again is None:
        return agent.ask
    seats = [Seat(agent, agent.run_again) for _ in "XO"]  # as one player may be given both

    def ask(boards: Boards) -> Floats:
        return np.array([seats[np.count_nonzero(board) % 2].ask(board) for board in boards])

    return ask


@dataclass
class Seat:
    """One side of a game, played by a function whose file is run anew for each game."""

    agent: FunctionAgent
    run_again: Callable[[], Names]
    names: Names = field(default_factory=dict)  # what the file defined, for this game
    boards: list[Boards] = field(default_factory=list)  # its turns in this game so far
    last_answer: Floats = field(init=False)
    needs_whole_game: bool = False  # it has failed to join this game after its start

    @property
    def loaded(self) -> FunctionAgent:
        """The agent, with the function from the latest run of its file."""
        return replace(self.agent, function=self.names[self.agent.name])

    def ask(self, board: Boards) -> Floats:
        """Return the answer on one board, which may be the next of a game."""
        if not (self.boards and is_next_turn(self.boards[-1], board)):
            self.boards = []
            self.needs_whole_game = False
            self._load_anew()
            [answer] = self.loaded.ask(board[None])
        elif self.needs_whole_game or follows_answer(self.boards[-1], self.last_answer, board):
            [answer] = self.loaded.ask(board[None])
        else:
            [answer] = self._join_in_mid_game(board[None])
        self.boards.append(board.copy())
        self.last_answer = answer
        return np.asarray(answer)

    def _join_in_mid_game(self, boards: Boards) -> Floats:
        """Load the function anew after a move that it did not choose, and ask it."""
        self._load_anew()
        answers = self.loaded.trial_copy().ask(boards)
        if answers.any():
            return answers

        # Some set themselves up only on a game's first board, so show it the game from there.
        self._load_anew()
        self.loaded.trial_copy().ask(np.array(self.boards))
        self.needs_whole_game = True
        return self.loaded.ask(boards)

    def _load_anew(self) -> None:
        self.names.clear()  # the garbage collector might let many games' tables pile up first
        self.names = self.run_again()


def run_again(run: Callable[[], Names], seen: Seen) -> Names:
    """Run the code anew, and with it the modules of its own that it imports."""
    own_files = {str(file) for file in [*seen.read, *seen.written]}
    for name, module in list(sys.modules.items()):
        if getattr(module, "__dict__", {}).get("__file__") in own_files:
            del sys.modules[name]
    with OutputCapture().capturing():  # what it prints as it loads has been kept once
        return run()


def check_quick_to_load(run: Callable[[], Names], file: Path) -> None:
    """Refuse code that takes too long to run a second time, when its libraries are imported."""
    began = time.process_time()
    run()
    if time.process_time() - began > MAX_RELOAD_SECONDS:
        raise ValueError(
            f"{file.name} is too slow to load. As on Kaggle, it is run anew for each game, and "
            f"here that may take {MAX_RELOAD_SECONDS} s. Train in another file, and let this one "
            "only read the result."
        )
