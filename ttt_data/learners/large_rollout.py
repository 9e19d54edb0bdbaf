"""The rollout recipe where not every position can be tried, so that it must choose where to look.

It adds two sources of positions: the player's own games, and at the end the lines that it loses.
"""

import math
from collections.abc import Iterator

import numpy as np

from ttt_data.game.rules import Boards, Floats, O, Rules, X
from ttt_data.game.symmetry import distinct_positions
from ttt_data.learners import trials
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.rollout import Rollout
from ttt_data.learners.schedules import cosine_rates
from ttt_data.learners.teaching import teach
from ttt_data.players.models import Network
from ttt_data.players.player import Player
from ttt_data.policy import explore
from ttt_data.selfplay.games import play
from ttt_data.selfplay.tree import every_reply, won_by

VARIETY = 0.25  # the share of random moves in its own games, which would else all be the same
PRACTICE_EPOCHS = 10
PATIENCE = 20  # rounds of practice with no gain before it stops: on some boards O must lose
REVISION = 20_000  # other positions mixed into a round of practice, so that none are forgotten


def learn(settings: Rollout, start: Start) -> Iterator[Generation]:
    rules, rng, network = (
        settings.rules,
        start.rng,
        start.network(settings.layers, settings.encoding),
    )
    openings = trials.openings(rules, settings.width, settings.seed)
    labeller = trials.Labeller(rules, settings.tie_break)

    def improve(boards: Boards, games: int, epochs: int, rate: float) -> Generation:
        nonlocal network
        best, statistics, n_trials = labeller.best_moves(network, boards)
        network, _ = teach(network, best, epochs, settings.batch_size, rate, rng)
        return Generation(greedy(network), statistics, best, games + n_trials)

    for rate in cosine_rates(settings.learning_rate, settings.decay, settings.generations, start):
        boards = openings
        if settings.own_games:
            own = own_positions(network, settings.own_games, rng)
            boards = distinct_positions([openings, own], rules)
        yield improve(boards, settings.own_games, settings.epochs, rate)

    practised, losses = rules.empty(0), list[int]()
    for _ in range(settings.practice):
        lines, games = lost_lines(greedy(network), rules)
        losses.append(len(lines))
        if not len(lines) or len(losses) - losses.index(min(losses)) > PATIENCE:
            return
        practised = distinct_positions([practised, lines], rules)
        boards = distinct_positions([practised, rng.permutation(openings)[:REVISION]], rules)
        yield improve(boards, games, PRACTICE_EPOCHS, settings.learning_rate * settings.decay)


def greedy(network: Network) -> Player:
    return Player("P", network, network.rules, gamma=math.inf)


def own_positions(network: Network, n_games: int, rng: np.random.Generator) -> Boards:
    """The positions of the network's games against itself."""
    rules, player = network.rules, trials.first_choice(network)

    def varied(boards: Boards) -> Floats:
        return explore(player(boards), VARIETY, rules.legal(boards))

    games = play(varied, varied, n_games, rng, rules)
    return games.boards()[:, :-1][games.moves >= 0]


def lost_lines(player: Player, rules: Rules) -> tuple[Boards, int]:
    """The positions on the way to any loss when the opponent tries every reply, and the games."""
    trees = {seat: every_reply(player, seat, rules) for seat in (X, O)}
    lines = [tree.leading_to(won_by(-seat, rules)) for seat, tree in trees.items()]
    return np.concatenate(lines), sum(tree.count_games() for tree in trees.values())
