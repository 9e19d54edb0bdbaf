"""The rollout recipe: try every move, let the player finish the game, and learn what ended best.

It trains the player P. A game that is played out from a chosen position is a rollout, which we call
a trial. The network sees only how its trials end. It learns the best moves, and tries them all
again. Books call this policy iteration (here after Lagoudakis and Parr, 2003).

The network is fitted by one of scikit-learn's `solver`s: L-BFGS, which uses all the rows in each
step, or Adam, which uses a few.

Beside this file, positions.py finds positions to try moves in. trials.py and tie_breaking.py label
them, and one of the two fit_ files fits the network on the labels.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from ttt_data.game.rules import Boards, Rules
from ttt_data.game.sizes import can_be_listed, fits_a_table, is_tiny
from ttt_data.game.symmetry import unique_positions
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.rollout.fit_with_adam import fit_with_adam
from ttt_data.learners.rollout.fit_with_lbfgs import fit_with_lbfgs
from ttt_data.learners.rollout.positions import (
    lost_game_positions,
    positions_by_ply,
    self_play_positions,
)
from ttt_data.learners.rollout.trials import Labeller
from ttt_data.learners.schedules import cosine_rate
from ttt_data.learners.settings import (
    DEFAULT_BOARD,
    Settings,
    encoding_setting,
    learning_rate_setting,
    setting,
)
from ttt_data.players.network import Network
from ttt_data.players.player import Player
from ttt_data.selfplay.game_tree import check_can_try_every_reply

# A generation's work is its games x cells**4: a game has up to `cells` positions, each with as
# many trials, which last as many moves, on a board of that size.
DEFAULT_WORK = 600_000_000  # takes about 0.5 GB of memory
MAX_WORK = 1_500_000_000  # takes a few times that

LBFGS_DEFAULTS = {"layers": (24,), "generations": 50, "epochs": 2000, "decay": 1.0}
ADAM_SETTINGS = ("batch_size", "learning_rate", "decay")  # L-BFGS has no use for these
# In a small network every unit counts. A ReLU unit can get stuck at 0, and a tanh unit cannot.
ACTIVATION_BY_SOLVER = {"adam": "relu", "lbfgs": "tanh"}

# The first labels come from a weak player, and are not worth a long fit. So with L-BFGS the first
# generation gets this many epochs, the second twice as many, and so on.
LBFGS_EPOCHS_GROWTH = 40

# Practice means extra generations at the end, on the games that the player can still lose.
PRACTICE_EPOCHS = {"adam": 10, "lbfgs": 200}  # an epoch of L-BFGS is only one step
PRACTICE_PATIENCE = 20  # it stops after this many without a gain: on some boards O must lose
PRACTICE_OTHER_POSITIONS = 20_000  # mixed into each, so that the network does not forget them


def learn(settings: "Rollout", start: Start) -> Iterator[Generation]:
    """Yield P after each round of policy iteration."""
    rules = settings.rules
    activation = ACTIVATION_BY_SOLVER[settings.solver]
    network = start.network(settings.layers, settings.encoding, activation=activation)
    labeller = Labeller(rules, settings.tie_break)
    games_played = 0

    def current_network() -> Network:
        """Return the network as the loop below has trained it so far."""
        return network

    # 1. Choose the positions to learn from. On a small board, that is all of them.
    for plan in plan_generations(settings, start, current_network):
        # 2. Try every move in each position, and keep those that end best.
        labels = labeller.label(network, plan.boards)

        # 3. Fit the network on those moves.
        if settings.solver == "lbfgs":
            network, has_changed = fit_with_lbfgs(network, labels.moves, plan.epochs)
        else:
            network, has_changed = fit_with_adam(
                network,
                labels.moves,
                plan.epochs,
                settings.batch_size,
                plan.learning_rate,
                start.rng,
            )

        player = Player("P", network, rules, gamma=math.inf)
        n_games = plan.games + labels.trials
        yield Generation(player, labels.statistics, data=labels.moves, games=n_games)

        games_played += n_games
        if games_played >= settings.games:
            return
        if not (has_changed or settings.own_games or settings.practice):
            return  # the next generation would be this one again


class GenerationPlan(NamedTuple):
    """The positions that one generation learns from, and how it is fitted."""

    boards: Boards
    games: int  # played to find those positions
    epochs: int
    learning_rate: float


def plan_generations(
    settings: "Rollout", start: Start, current_network: Callable[[], Network]
) -> Iterator[GenerationPlan]:
    """Yield a plan for each generation: first the regular ones, and then those of practice.

    A plan may depend on how the network plays by then, so it calls `current_network` to get it.
    """
    rules = settings.rules
    fixed_boards = positions_by_ply(rules, settings.width, settings.seed)
    last_generation = start.generations + settings.generations

    for generations_done in range(start.generations, last_generation):
        boards = fixed_boards
        if settings.own_games:
            own_boards = self_play_positions(current_network(), settings.own_games, start.rng)
            boards = unique_positions([fixed_boards, own_boards], rules)

        epochs = settings.epochs
        if settings.solver == "lbfgs":
            epochs = min(epochs, (generations_done + 1) * LBFGS_EPOCHS_GROWTH)
        progress = generations_done / last_generation
        learning_rate = cosine_rate(settings.learning_rate, settings.decay, progress)
        yield GenerationPlan(boards, settings.own_games, epochs, learning_rate)

    yield from plan_practice(settings, start, current_network, fixed_boards)


def plan_practice(
    settings: "Rollout", start: Start, current_network: Callable[[], Network], fixed_boards: Boards
) -> Iterator[GenerationPlan]:
    """Yield plans to learn from the games that the network loses, for as long as that helps."""
    rules = settings.rules
    learning_rate = settings.learning_rate * settings.decay
    practice_boards = rules.empty(0)  # from the lost games of all rounds so far
    fewest_lost = math.inf
    best_round = 0

    for this_round in range(settings.practice):
        lost_boards, n_games = lost_game_positions(current_network())
        if len(lost_boards) < fewest_lost:
            fewest_lost = len(lost_boards)
            best_round = this_round
        if len(lost_boards) == 0 or this_round - best_round >= PRACTICE_PATIENCE:
            return

        practice_boards = unique_positions([practice_boards, lost_boards], rules)
        other_rows = start.rng.permutation(len(fixed_boards))[:PRACTICE_OTHER_POSITIONS]
        boards = unique_positions([practice_boards, fixed_boards[other_rows]], rules)
        yield GenerationPlan(boards, n_games, PRACTICE_EPOCHS[settings.solver], learning_rate)


@dataclass(frozen=True, kw_only=True)
class Rollout(Settings):
    """The settings of the rollout recipe."""

    recipe = "rollout"

    games: int = setting(
        10**9, "Stop after the generation that reaches this many trials.", low=1, high=10**12
    )
    generations: int = setting(
        30,
        "Train this many generations, or fewer if nothing is left to learn.",
        low=1,
        high=10_000,
    )
    layers: tuple[int, ...] = setting((128, 128), "Give the network hidden layers of these sizes.")
    encoding: str = encoding_setting()
    solver: str = setting(
        "adam",
        "Fit with lbfgs, which suits a small network on a small board, or with adam. "
        "Giving a batch size, a learning rate or a decay chooses adam, and layers of 128x128.",
    )
    epochs: int = setting(
        300, "Make at most this many passes over the labels in a generation.", low=1, high=10_000
    )
    batch_size: int = setting(256, "Use this many rows in each gradient step.", low=1, high=10_000)
    learning_rate: float = learning_rate_setting(0.003, "Start with this step size for Adam.")
    decay: float = setting(
        1.0, "Let the learning rate fall to this share of itself by the end.", low=1e-4, high=1
    )
    width: int = setting(
        10_000,
        "Try moves in at most this many positions of each ply, chosen at random.",
        low=0,
        high=300_000,
    )
    own_games: int = setting(
        0,
        "Also try moves in the positions of this many self-play games in each generation.",
        low=0,
        high=20_000,
    )
    tie_break: bool = setting(True, "When moves tie, prefer those that beat U most often.")
    practice: int = setting(
        0,
        "Add at most this many generations on the games that the player can still lose.",
        low=0,
        high=10_000,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.solver not in ACTIVATION_BY_SOLVER:
            raise ValueError(f"solver must be lbfgs or adam, not {self.solver!r}.")
        if self.solver == "lbfgs" and not fits_a_table(self.rules):
            raise ValueError(f"{self.board} has too many positions for lbfgs. Use adam.")
        for name in ADAM_SETTINGS:
            is_changed = getattr(self, name) != getattr(Rollout, name)
            if self.solver == "lbfgs" and is_changed:
                raise ValueError(f"lbfgs takes no {name}. Leave it out, or use adam.")
        if self.practice:
            check_can_try_every_reply(self.rules)
        if self.tie_break and not fits_a_table(self.rules):
            raise ValueError(f"tie_break plays too many games on {self.board}. Turn it off.")
        limit = MAX_WORK // self.rules.cells**4
        if not can_be_listed(self.rules) and self.width + self.own_games > limit:
            raise ValueError(f"On {self.board}, width plus own_games can be {limit:,} at most.")

    @classmethod
    def make(cls, **given: Any) -> Self:
        """Return the given settings, completed by the defaults for their board and solver."""
        tunes_adam = any(name in given for name in ADAM_SETTINGS)
        rules = Rules.parse(given.get("board", DEFAULT_BOARD))
        if is_tiny(rules) and not tunes_adam:
            given.setdefault("solver", "lbfgs")
        if given.get("solver") == "lbfgs":
            given = LBFGS_DEFAULTS | given
        return super().make(**given)

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        """Return the defaults that differ on a larger board."""
        if is_tiny(rules):
            return {}

        defaults: dict[str, Any] = {"tie_break": False, "decay": 0.02}
        if fits_a_table(rules):  # every position can be tried
            defaults.update(generations=20, epochs=10)
            if rules.gravity:
                defaults.update(practice=50)
            return defaults

        defaults.update(epochs=1, batch_size=512, learning_rate=0.002)
        if can_be_listed(rules):  # most positions can be tried, and so can every reply
            defaults.update(layers=(288, 288, 288), generations=20, width=120_000, practice=200)
        else:  # only the positions of its own games can
            own_games = DEFAULT_WORK // rules.cells**4
            defaults.update(layers=(256, 256, 256), generations=300, width=0, own_games=own_games)
        return defaults
