"""Ask a function about boards, one at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

import numpy as np

from ttt_data.game.rules import Boards, Floats, Rules
from ttt_data.game.text import board_texts
from ttt_data.selfplay.games import random_positions
from ttt_data.yours.agents.chatter import Chatter
from ttt_data.yours.agents.conventions import Convention
from ttt_data.yours.agents.kaggle import takes_two

TRIED_GAMES = 12  # whose late positions show whether another convention fits
FIRST_LOOK = 8  # boards
IS_FORGIVING = ContextVar("is_forgiving", default=False)
FIXES: dict[str, dict[str, Any]] = {
    "this looks like squares from 1: pass count_from=1 (--count-from 1)": {"count_from": 1},
    "these look like scores: pass answers='scores' (--answers scores)": {"answers": "scores"},
    "it works on rows of marks: pass inputs='grid' (--inputs grid)": {"inputs": "grid"},
    "it works on 1, -1 and 0: pass inputs='signed' (--inputs signed)": {"inputs": "signed"},
    "it works on the one-hot inputs: pass inputs='x-o' (--inputs x-o)": {"inputs": "x-o"},
}


@contextmanager
def forgiving() -> Iterator[None]:
    """For the judge: an agent that is loaded within this may fail, and loses those games."""
    token = IS_FORGIVING.set(True)
    try:
        yield
    finally:
        IS_FORGIVING.reset(token)


@dataclass
class Interview:
    function: Callable[[Any], Any]
    name: str
    rules: Rules
    convention: Convention
    chatter: Chatter = field(default_factory=Chatter)
    failures: dict[str, str] | None = field(  # by board; if None, the first is an error
        default_factory=lambda: {} if IS_FORGIVING.get() else None
    )

    def __post_init__(self) -> None:
        if takes_two(self.function) and (self.rules.gravity or self.convention.inputs is None):
            self.convention = replace(self.convention, inputs="kaggle")

    def ask(self, boards: Boards) -> Floats:
        """A row of chances for each board. That of a failure is all 0."""
        rows, legal = np.zeros(boards.shape), self.rules.legal(boards)
        shown = self.convention.show(boards, self.rules)
        for number, board in enumerate(shown.to_numpy() if hasattr(shown, "iloc") else shown):
            try:
                answer = self._answer(board, legal[number])
            except ValueError as fault:
                self._fail(boards[number], fault)
                continue
            if isinstance(answer, int):
                rows[number, answer] = 1
            else:
                rows[number] = answer
        return rows

    def ask_quietly(self, boards: Boards) -> Floats:
        with self.chatter.listening():
            return self.ask(boards)

    def check_convention(self) -> None:
        """Refuse an agent that is misread, or hopeless, where not every board can be asked."""
        boards, trial = random_positions(self.rules, 1)[:FIRST_LOOK], replace(self, failures={})
        trial.ask_quietly(boards)
        if trial.failures and (len(trial.failures) == len(boards) or self.better_convention()):
            raise self.error(*next(iter(trial.failures.items())))

    def better_convention(self) -> tuple[Convention, str] | None:
        """If it fails as it is read now: a reading under which it does not, and how to say so."""
        boards = random_positions(self.rules, TRIED_GAMES, self.rules.shortest_game - 1)

        def works(convention: Convention) -> bool:
            trial = replace(self, convention=convention, chatter=Chatter(), failures={})
            trial.ask_quietly(boards)
            return not trial.failures

        if works(self.convention):
            return None
        fixes = {
            advice: change
            for advice, change in FIXES.items()
            if getattr(self.convention, *change) is None
        }
        for chosen in (*combinations(fixes, 1), *combinations(fixes, 2)):
            change = {name: value for advice in chosen for name, value in fixes[advice].items()}
            if works(replace(self.convention, **change)):
                return replace(self.convention, **change), ", and ".join(chosen)
        return None

    def _answer(self, board: Any, legal: Any) -> int | Floats:
        try:
            is_pair = self.convention.inputs == "kaggle"
            answer = self.function(*board) if is_pair else self.function(board)
        except EOFError:
            raise ValueError("waited for input") from None
        except (Exception, SystemExit) as error:
            raise ValueError(f"raised {error!r:.200}") from error
        try:
            return self.convention.read(answer, legal, self.rules)
        except ValueError as error:
            raise ValueError(f"returned {' '.join(repr(answer).split()):.200}: {error}") from None

    def _fail(self, board: Boards, fault: ValueError) -> None:
        [text] = board_texts(board[None])
        if self.failures is None:
            raise self.error(text, str(fault)) from fault.__cause__
        self.failures.setdefault(text, str(fault))

    def error(self, board: str, fault: str) -> ValueError:
        better = self.better_convention()
        advice = f" But {better[1]}." if better else ""
        return ValueError(f"On board {board}, {self.name} {fault}.{advice}")
