"""Agent P: try every move, let the current player finish the game, and learn what ended best.

This is policy iteration with a classifier (Lagoudakis and Parr, 2003). It sees only games and
how they ended.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ttt_data.game.rules import EMPTY, Boards, Floats, Rules
from ttt_data.game.symmetry import distinct_positions
from ttt_data.learners import trials
from ttt_data.learners.generation import Generation, head_start, origin, starting_network
from ttt_data.learners.settings import Settings, setting
from ttt_data.learners.teaching import teach
from ttt_data.players.models import MAX_TABLE_CELLS, Network
from ttt_data.players.player import Player
from ttt_data.policy import Policy
from ttt_data.selfplay.tree import check_walkable

MAX_TRIAL_CELLS = 300_000_000  # trials x cells in one generation, which bounds the memory
PRACTICE_EPOCHS = 10
PATIENCE = 20  # rounds of practice with no gain before it stops: on some boards O must lose
REVISION = 20_000  # other positions mixed into a round of practice, so that none are forgotten


@dataclass(frozen=True, kw_only=True)
class Rollout(Settings):
    recipe = "rollout"

    games: int = setting(10**9, "Stop after the generation that passes this many.", 1, 10**12)
    generations: int = setting(30, "Stop after this many, if it has not settled.", 1, 10_000)
    layers: tuple[int, ...] = setting((128, 128), "Sizes of the hidden layers.")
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
        cells = self.rules.cells
        if self.practice:
            check_walkable(self.rules)
        if self.tie_break and cells > MAX_TABLE_CELLS:
            raise ValueError(f"tie_break plays too many games past {MAX_TABLE_CELLS} cells.")
        limit = MAX_TRIAL_CELLS * 5 // cells**4
        if cells > 16 and self.width + self.own_games > limit:
            raise ValueError(f"On {self.board}, width plus own_games can be {limit:,} at most.")

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        if rules.cells <= 9:
            return {}
        larger = {"tie_break": False, "decay": 0.02}
        if rules.cells <= MAX_TABLE_CELLS:  # every position can be tried
            return larger | {"generations": 20, "epochs": 10}
        larger |= {"epochs": 1, "batch_size": 512, "learning_rate": 0.002}
        if rules.cells <= 16:  # most can, and every reply to the player can be walked
            return larger | {
                "layers": (288,) * 3,
                "width": 120_000,
                "generations": 20,
                "practice": 200,
            }
        own_games = 600_000_000 // rules.cells**4
        return larger | {
            "layers": (256,) * 3,
            "width": 0,
            "own_games": own_games,
            "generations": 300,
        }


def learn(settings: Rollout, resume: Player | None = None) -> Iterator[Generation]:
    rules = settings.rules
    done, earlier = head_start(resume, settings)
    rng = np.random.default_rng([settings.seed, done])
    network = starting_network(resume, settings.layers, rules, rng)
    openings = trials.openings(rules, settings.width, np.random.default_rng(settings.seed))
    practised, losses = rules.empty(0), list[int]()
    games, last, is_sound = 0, done + settings.generations, False
    for generation in range(done + 1, last + settings.practice + 1):
        player = first_choice(network)

        # Where to try moves.
        boards, epochs = openings, settings.epochs
        if generation > last:
            lines, played = trials.lost_lines(Player("P", network, rules, math.inf), rules)
            losses.append(len(lines))
            if not len(lines) or len(losses) - losses.index(min(losses)) > PATIENCE:
                return
            practised = distinct_positions([practised, lines], rules)
            boards = distinct_positions([practised, rng.permutation(openings)[:REVISION]], rules)
            games, epochs = games + played, PRACTICE_EPOCHS
        elif settings.own_games:
            own = trials.own_positions(player, settings.own_games, rules, rng)
            boards, games = distinct_positions([openings, own], rules), games + settings.own_games

        # Which moves end best. Ties cost many games, so they wait until the rest has settled.
        results = trials.try_every_move(player, boards, rules)
        best, chosen = trials.best_of(results), player(boards) > 0
        games += int(np.isfinite(results).sum())
        is_sound = is_sound or bool(best[chosen].all())
        if settings.tie_break and is_sound:
            best, played = trials.break_ties(player, boards, best, rules)
            games += played
        data = trials.best_moves_frame(boards, results, best)

        # Learn them.
        fall = (1 + math.cos(math.pi * min(1, (generation - 1) / last))) / 2
        rate = settings.learning_rate * (settings.decay + (1 - settings.decay) * fall)
        network, fitted = teach(network, data, rules, epochs, settings.batch_size, rate, rng)
        made = origin(settings, generation, earlier + games)
        statistics = {"positions": len(boards), "corrected": int((~best[chosen]).sum())}
        yield Generation(Player("P", network, rules, math.inf, origin=made), dict(statistics), data)
        if (not fitted and not settings.practice) or games >= settings.games:
            return  # with nothing left to learn, the next generation would be this one again


def first_choice(network: Network) -> Policy:
    """The network's top move and no other, so that one trial is one game."""

    def choose(boards: Boards) -> Floats:
        outputs = np.where(boards == EMPTY, network.outputs(boards, np.float32), -np.inf)
        return np.asarray(np.eye(boards.shape[1])[outputs.argmax(axis=1)])

    return choose
