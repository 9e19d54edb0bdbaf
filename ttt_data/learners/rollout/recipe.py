"""Agent P: try every move, let the current player finish the game, and learn what ended best.

This is policy iteration with a classifier (Lagoudakis and Parr, 2003). It sees only how its
trials end. Beside it, syllabus.py chooses the positions, trials.py labels them, and
fitting.py fits the network.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ttt_data.game.rules import Rules
from ttt_data.game.sizes import can_be_listed, fits_a_table, is_tiny
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.rollout.fitting import teach
from ttt_data.learners.rollout.positions import syllabus
from ttt_data.learners.rollout.trials import Labeller
from ttt_data.learners.settings import Settings, encoding_setting, setting
from ttt_data.players.player import Player
from ttt_data.selfplay.game_tree import check_can_try_every_reply

# A generation's work grows as its games x cells**4: a game has up to `cells` positions, each with
# as many trials, which last as many plies, on a board of that size.
USUAL_WORK, MAX_WORK = 600_000_000, 1_500_000_000  # about 0.5 GB of memory, and a few times that


@dataclass(frozen=True, kw_only=True)
class Rollout(Settings):
    recipe = "rollout"

    games: int = setting(10**9, "Stop after the generation that passes so many trials.", 1, 10**12)
    generations: int = setting(30, "Stop after this many, if it has not settled.", 1, 10_000)
    layers: tuple[int, ...] = setting((128, 128), "Sizes of the hidden layers.")
    encoding: str = encoding_setting()
    epochs: int = setting(300, "Most passes over the labels per generation.", 1, 10_000)
    batch_size: int = setting(256, "Rows in one step of a fit.", 1, 10_000)
    learning_rate: float = setting(0.003, "Adam's step size at the start.", 1e-7, 1)
    decay: float = setting(1.0, "The share of the learning rate left at the end.", 1e-4, 1)
    width: int = setting(10_000, "Most openings per ply to try moves after.", 0, 300_000)
    own_games: int = setting(0, "Games per generation that supply more positions.", 0, 20_000)
    tie_break: bool = setting(True, "Of equal moves, prefer those that win most against U.")
    practice: int = setting(0, "Most extra generations on the lines it still loses.", 0, 10_000)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.practice:
            check_can_try_every_reply(self.rules)
        if self.tie_break and not fits_a_table(self.rules):
            raise ValueError(f"tie_break plays too many games on {self.board}. Turn it off.")
        limit = MAX_WORK // self.rules.cells**4
        if not can_be_listed(self.rules) and self.width + self.own_games > limit:
            raise ValueError(f"On {self.board}, width plus own_games can be {limit:,} at most.")

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        if is_tiny(rules):
            return {}
        larger = {"tie_break": False, "decay": 0.02}
        if fits_a_table(rules):  # every position can be tried
            practice = {"practice": 50} if rules.gravity else {}
            return larger | {"generations": 20, "epochs": 10} | practice
        larger |= {"epochs": 1, "batch_size": 512, "learning_rate": 0.002}
        if can_be_listed(rules):  # most can, and every reply to the player can be walked
            more = {"layers": (288,) * 3, "width": 120_000, "generations": 20, "practice": 200}
            return larger | more
        own = {"width": 0, "own_games": USUAL_WORK // rules.cells**4}
        return larger | own | {"layers": (256,) * 3, "generations": 300}

    @property
    def max_games(self) -> float:
        return self.games


def learn(settings: Rollout, start: Start) -> Iterator[Generation]:
    rules, network = settings.rules, start.network(settings.layers, settings.encoding)
    labeller = Labeller(rules, settings.tie_break)
    lessons = syllabus(settings, start, latest=lambda: network)
    for boards, games, epochs, rate in lessons:
        best, statistics, trials = labeller.label(network, boards)
        network, learned = teach(network, best, epochs, settings.batch_size, rate, start.rng)
        yield Generation(Player("P", network, rules, math.inf), statistics, best, games + trials)
        if not (learned or settings.own_games or settings.practice):
            return  # the next generation would be this one again
