"""Let a ConnectX agent begin each game with no memory of the last, as on Kaggle.

There an agent sees one game, from one seat, and each move that it returns is played. So whenever a
board does not follow from its last answer, it is loaded anew. That is at the start of a game, and
also after a move of a random opening, which would mislead an agent that reuses its search tree.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from ttt_data.game.rules import Boards, Floats
from ttt_data.yours.agents.function_agent import FunctionAgent
from ttt_data.yours.agents.reloading import AgentFile, LoadedFunction

# A first move may take this much longer than others, since many agents get ready in it.
SECONDS_TO_GET_READY = 1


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
    if agent.is_kaggle and agent.file:
        return FreshGames(agent, agent.file).ask
    return agent.ask_quietly


@dataclass
class _Seat:
    """What one side has seen of the game that is being played."""

    boards: list[Boards] = field(default_factory=list)
    last_answer: Floats = field(default_factory=lambda: np.zeros(0))
    loaded: LoadedFunction | None = None
    needs_whole_game: bool = False  # it has failed to join this game after its start

    def unload(self) -> None:
        if self.loaded:
            self.loaded.discard()
        self.loaded = None


class FreshGames:
    """Asks a function that is defined in a file, and loads that file anew for each game."""

    def __init__(self, agent: FunctionAgent, file: AgentFile) -> None:
        self._agent = agent
        self._file = file
        self._seats = [_Seat(), _Seat()]  # X and O, as one player may be given both
        self._kept: Callable[..., object] | None = None  # if it is too slow to get ready again

    def ask(self, boards: Boards) -> Floats:
        """Return move probabilities, (boards, cells). Several boards at once share one load."""
        if len(boards) == 1:
            return self._ask_in_game(boards[0].copy())[None]

        seat = _Seat()
        answers = self._loaded_anew(seat).ask_quietly(boards)
        seat.unload()
        return answers

    def join_game(self, earlier_boards: Boards, board: Boards) -> Floats:
        """Return the probabilities on one board, in a game whose earlier turns it did not play."""
        seat = _Seat(boards=list(earlier_boards))
        answer = self._join(seat, board)
        seat.unload()
        return answer

    def _ask_in_game(self, board: Boards) -> Floats:
        """Return the probabilities on one board, which may be the next of a game."""
        seat = self._seat_at(board)
        goes_on = seat.loaded is not None and (
            seat.needs_whole_game or follows_answer(seat.boards[-1], seat.last_answer, board)
        )
        try:
            if seat.loaded and goes_on:
                agent = replace(self._agent, function=seat.loaded.function)
                [answer] = agent.ask_quietly(board[None])
            else:
                answer = self._join(seat, board)
        except BaseException:  # an error or Ctrl-C may have left it in any state
            seat.unload()
            raise

        seat.boards.append(board)
        seat.last_answer = answer
        return np.asarray(answer)

    def _seat_at(self, board: Boards) -> _Seat:
        """Return the seat that is to move, after ending any game that this board is no part of."""
        mover = int(np.count_nonzero(board)) % 2
        for number, seat in enumerate(self._seats):
            if not seat.boards:
                continue
            last = seat.boards[-1]
            if number == mover:
                is_same_game = is_next_turn(last, board)
            else:
                is_same_game = np.count_nonzero(board != last) == 1
            if not is_same_game:
                seat.unload()
                self._seats[number] = _Seat()
        return self._seats[mover]

    def _join(self, seat: _Seat, board: Boards) -> Floats:
        """Load the function anew, and return its first answer."""
        agent = self._loaded_anew(seat)
        if not seat.boards:
            return self._first_answer(seat, agent, board)

        answer = self._first_answer(seat, replace(agent, failures={}), board)
        if answer.any():
            return answer

        # Some set themselves up only on a game's first board, so show it the game from there.
        agent = self._loaded_anew(seat)
        replace(agent, failures={}).ask_quietly(np.array(seat.boards))
        [answer] = agent.ask_quietly(board[None])
        seat.needs_whole_game = True
        return np.asarray(answer)

    def _loaded_anew(self, seat: _Seat) -> FunctionAgent:
        """Give the seat a function that remembers nothing, and return the agent that calls it."""
        seat.unload()
        seat.loaded = LoadedFunction(self._kept) if self._kept else self._file.load_anew()
        if self._file.obstacle and not self._kept:
            self._agent.note(
                f"{self._file.script.path.name} {self._file.obstacle}, so it was not run anew for "
                "each game, as it is on Kaggle. Its global variables of up to 1 MB were put back "
                "instead. If it remembers anything elsewhere, it may play differently there."
            )
        return replace(self._agent, function=seat.loaded.function)

    def _first_answer(self, seat: _Seat, agent: FunctionAgent, board: Boards) -> Floats:
        """Ask a function that was just loaded. If it is slow to get ready, keep it from now on."""
        began = time.process_time()
        [answer] = agent.ask_quietly(board[None])
        limit = agent.clock.move_seconds + SECONDS_TO_GET_READY
        if time.process_time() - began > limit and not self._kept:
            self._kept = agent.function
            seat.loaded = LoadedFunction(self._kept)  # with nothing to be cleared
            agent.note(
                f"The first move of {agent.name} took over {limit:g} s, so it was not loaded anew "
                "for each game, as it is on Kaggle. If it remembers anything between its moves, "
                "it may play differently there."
            )
        return np.asarray(answer)
