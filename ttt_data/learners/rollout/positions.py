"""Where the rollout recipe tries moves: in every position, if they are few enough.

If not, it adds the positions of the player's own games, and at the end the lines that it loses.
"""

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ttt_data.game.rules import Boards, Floats, O, Rules, X, place
from ttt_data.game.symmetry import unique_positions
from ttt_data.learners.generation import Start
from ttt_data.learners.rollout.trials import first_choice
from ttt_data.learners.schedules import cosine_rates
from ttt_data.players.models import Network
from ttt_data.players.player import Player
from ttt_data.policy import explore
from ttt_data.selfplay.game_tree import every_reply, won_by
from ttt_data.selfplay.games import play

if TYPE_CHECKING:
    from ttt_data.learners.rollout.recipe import Rollout

VARIETY = 0.25  # the share of random moves in its own games, which would else all be the same
PRACTICE_EPOCHS = 10
PATIENCE = 20  # rounds of practice with no gain before it stops: on some boards O must lose
REVISION = 20_000  # other positions mixed into a round of practice, so that none are forgotten


class Lesson(NamedTuple):
    boards: Boards
    games: int  # played to find them
    epochs: int
    rate: float


def syllabus(settings: "Rollout", start: Start, latest: Callable[[], Network]) -> Iterator[Lesson]:
    """A lesson for each generation. `latest` gives the network as it is by then."""
    rules, rng = settings.rules, start.rng
    boards = fixed = openings(rules, settings.width, settings.seed)
    for rate in cosine_rates(settings.learning_rate, settings.decay, settings.generations, start):
        if settings.own_games:
            own = own_positions(latest(), settings.own_games, rng)
            boards = unique_positions([fixed, own], rules)
        yield Lesson(boards, settings.own_games, settings.epochs, rate)

    practised, losses = rules.empty(0), list[int]()
    for _ in range(settings.practice):
        lines, games = lost_lines(latest())
        losses.append(len(lines))
        if not len(lines) or len(losses) - losses.index(min(losses)) > PATIENCE:
            return
        practised = unique_positions([practised, lines], rules)
        boards = unique_positions([practised, rng.permutation(fixed)[:REVISION]], rules)
        yield Lesson(boards, games, PRACTICE_EPOCHS, settings.learning_rate * settings.decay)


def openings(rules: Rules, width: int, seed: int) -> Boards:
    """The positions after any number of moves, or `width` at random where a ply has more."""
    plies, rng = [rules.empty()], np.random.default_rng(seed)
    while len(plies[-1]):
        rows, moves = np.nonzero(rules.legal(plies[-1]))
        reached = unique_positions([place(plies[-1][rows], moves)], rules)
        plies.append(rng.permutation(reached)[:width])
    return np.concatenate(plies)


def own_positions(network: Network, n_games: int, rng: np.random.Generator) -> Boards:
    """The positions of the network's games against itself."""
    rules, player = network.rules, first_choice(network)

    def varied(boards: Boards) -> Floats:
        return explore(player(boards), VARIETY, rules.legal(boards))

    return play(varied, varied, n_games, rng, rules).positions()


def lost_lines(network: Network) -> tuple[Boards, int]:
    """The positions on the way to any loss when the opponent tries every reply, and the games."""
    rules, greedy = network.rules, Player("P", network, network.rules, gamma=math.inf)
    trees = {seat: every_reply(greedy, seat, rules) for seat in (X, O)}
    lines = [tree.leading_to(won_by(-seat, rules)) for seat, tree in trees.items()]
    return np.concatenate(lines), sum(tree.count_games() for tree in trees.values())
