"""Ask a function about boards, one at a time."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations, islice
from typing import Any

import numpy as np

from ttt_data.game.rules import Boards, Floats, Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.game.text import board_texts
from ttt_data.policy import uniform
from ttt_data.selfplay.games import play, random_positions
from ttt_data.yours.agents.conventions import Convention
from ttt_data.yours.agents.errors import describe_error
from ttt_data.yours.agents.kaggle import takes_two
from ttt_data.yours.agents.printed_output import OutputCapture

TRIED_GAMES, TRIED_BOARDS = 12, 30  # that show whether another convention fits: small, and large
FAR_BETTER = 3  # another convention must fail so many times less. One small bug may remain.
FIRST_LOOK = 8  # boards
FIXES: dict[tuple[str, Any], str] = {
    ("count_from", 1): "this looks like squares from 1: pass count_from=1 (--count-from 1)",
    ("answers", "scores"): "these look like scores: pass answers='scores' (--answers scores)",
} | {
    ("inputs", name): f"it works on {words}: pass inputs='{name}' (--inputs {name})"
    for name, words in {
        "grid": "rows of marks",
        "signed": "1, -1 and 0",
        "x-o": "the one-hot inputs",
        "mover-opponent": "one-hot inputs with the mover's first",
    }.items()
}

Changes = dict[str, Any]  # to a convention


@dataclass
class FunctionAgent:
    function: Callable[[Any], Any]
    name: str
    rules: Rules
    convention: Convention
    output: OutputCapture = field(default_factory=OutputCapture)
    batches: list[int] = field(default_factory=list)  # the size of each, also of those on trial
    # What went wrong, by board. If this is None, the first failure raises an error.
    failures: dict[str, str] | None = None

    def __post_init__(self) -> None:
        if takes_two(self.function) and (self.rules.gravity or self.convention.inputs is None):
            self.convention = replace(self.convention, inputs="kaggle")

    def ask(self, boards: Boards) -> Floats:
        """A row of chances for each board. That of a failure is all 0."""
        rows, legal = np.zeros(boards.shape), self.rules.legal(boards)
        shown = self.convention.show(boards, self.rules)
        self.batches.append(len(boards))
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
        with self.output.capturing():
            return self.ask(boards)

    def on_trial(self, **changes: Any) -> "FunctionAgent":
        """The same agent, perhaps read in another way, with its failures and prints kept apart."""
        convention = replace(self.convention, **changes)
        return replace(self, convention=convention, output=OutputCapture(), failures={})

    def check_convention(self) -> None:
        """Refuse an agent that is misread, or hopeless, where not every board can be asked."""
        trial, boards = self.on_trial(), random_positions(self.rules, 1)[:FIRST_LOOK]
        if trial.ask_quietly(boards).any():
            trial = self.on_trial()
            trial.ask_quietly(_telling_boards(self.rules))
            if not (trial.failures and self.better_conventions()):
                return
        raise self.error(*next(iter((trial.failures or {}).items())))

    def better_conventions(self) -> list[Changes]:
        """If it fails as it is read now: the readings under which it fails far less, and least."""
        boards = _telling_boards(self.rules)

        def failures(changes: Changes, allowed: int) -> int:
            """Counts no further than needed: a search that misreads its board can take minutes."""
            trial = self.on_trial(**changes)
            failed = (board for board in boards if not trial.ask_quietly(board[None]).any())
            return len([*islice(failed, allowed + 1)])

        if not (now := failures({}, len(boards))):
            return []
        fixes = [fix for fix in FIXES if getattr(self.convention, fix[0]) is None]
        chosen = [fixed for size in (1, 2) for fixed in combinations(fixes, size)]
        best: list[Changes] = []
        least = now // FAR_BETTER
        for changes in (dict(fixed) for fixed in chosen if len(dict(fixed)) == len(fixed)):
            if best and not least and changes.get("inputs") == "x-o":
                break  # it is flawless on one input per cell, so it was not written for two
            allowed = least - bool(best and len(changes) > len(best[0]))  # the simpler wins a tie
            if allowed >= 0 and (count := failures(changes, allowed)) <= allowed:
                best, least = [*best, changes] if count == least else [changes], count
        return best

    def _answer(self, board: Any, legal: Any) -> int | Floats:
        try:
            is_pair = self.convention.inputs == "kaggle"
            answer = self.function(*board) if is_pair else self.function(board)
        except (Exception, SystemExit) as error:
            raise ValueError(describe_error(error)) from error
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
        advice = f" But {advice_for(fits)}." if (fits := self.better_conventions()) else ""
        return ValueError(f"On board {board}, {self.name} {fault}.{advice}")


def advice_for(fits: list[Changes]) -> str:
    """Where several readings fit, all are named: they may well play differently."""
    shared = [fix for fix in fits[0].items() if all(fix in other.items() for other in fits)]
    own = [" and ".join(FIXES[fix] for fix in each.items() if fix not in shared) for each in fits]
    either = [f"either {', or '.join(own)}; choose the one that it was written for"] * (
        len(fits) > 1
    )
    return ", and ".join([FIXES[fix] for fix in shared] + either)


@cache
def _telling_boards(rules: Rules) -> Boards:
    """Late ones, on which a misread move is likely to be illegal."""
    if is_tiny(rules):
        return random_positions(rules, TRIED_GAMES, rules.shortest_game - 1)
    games = play(uniform, uniform, 10 * TRIED_BOARDS, 0, rules)
    lengths = (games.moves >= 0).sum(axis=1)
    longest = np.argsort(lengths, kind="stable")[-TRIED_BOARDS:]
    return np.asarray(games.boards()[longest, lengths[longest] - 2])
