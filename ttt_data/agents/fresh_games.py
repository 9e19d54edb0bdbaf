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
    if agent.run_again:
        return FreshGames(agent, agent.run_again).ask
    return agent.ask


@dataclass
class _Seat:
    """What one side has seen of the game that is being played."""

    boards: list[Boards] = field(default_factory=list)
    last_answer: Floats = field(default_factory=lambda: np.zeros(0))
    names: Names = field(default_factory=dict)  # what the file defined, for this game
    needs_whole_game: bool = False  # it has failed to join this game after its start


class FreshGames:
    """Asks a function that is defined in a file, and runs that file anew for each game."""

    def __init__(self, agent: FunctionAgent, run_again: Callable[[], Names]) -> None:
        self._agent = agent
        self._run_again = run_again
        self._seats = [_Seat(), _Seat()]  # X and O, as one player may be given both

    def ask(self, boards: Boards) -> Floats:
        """Return the weights of its moves, (boards, cells)."""
        return np.array([self._ask_in_game(board.copy()) for board in boards])

    def _ask_in_game(self, board: Boards) -> Floats:
        """Return the answer on one board, which may be the next of a game."""
        seat = self._seat_at(board)
        if seat.boards and (
            seat.needs_whole_game or follows_answer(seat.boards[-1], seat.last_answer, board)
        ):
            [answer] = self._agent_of(seat).ask(board[None])
        else:
            answer = self._join(seat, board)

        seat.boards.append(board)
        seat.last_answer = answer
        return np.asarray(answer)

    def _seat_at(self, board: Boards) -> _Seat:
        """Return the seat that is to move, after ending any game that this board is no part of."""
        mover = np.count_nonzero(board) % 2
        for number, seat in enumerate(self._seats):
            if not seat.boards:
                continue
            last = seat.boards[-1]
            if number == mover:
                is_same_game = is_next_turn(last, board)
            else:
                is_same_game = bool(np.count_nonzero(board != last) == 1)
            if not is_same_game:
                seat.boards.clear()
                seat.needs_whole_game = False
        return self._seats[mover]

    def _join(self, seat: _Seat, board: Boards) -> Floats:
        """Load the function anew, and return its first answer."""
        self._load_anew(seat)
        if seat.boards:
            [answer] = self._agent_of(seat).trial_copy().ask(board[None])
            if answer.any():
                return np.asarray(answer)

            # Some set themselves up only on a game's first board, so show it the game from there.
            self._load_anew(seat)
            self._agent_of(seat).trial_copy().ask(np.array(seat.boards))
            seat.needs_whole_game = True
        return np.asarray(self._agent_of(seat).ask(board[None])[0])

    def _load_anew(self, seat: _Seat) -> None:
        seat.names.clear()  # the garbage collector might let many games' tables pile up first
        seat.names = self._run_again()

    def _agent_of(self, seat: _Seat) -> FunctionAgent:
        return replace(self._agent, function=seat.names[self._agent.name])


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
