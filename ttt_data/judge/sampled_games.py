"""Sampled games between two players, in pairs: each opening is played from both seats.

An opening is a few random moves at the start of a game. Without one, two greedy players would play
the same game over and over. The argument `openings` is always the number of those moves.
"""

import math
import time
import warnings
from collections.abc import Iterator

import numpy as np

from ttt_data.game.rules import Boards, Floats, Integers, O, Rules, X
from ttt_data.game.sizes import fits_a_table
from ttt_data.players.player import Player
from ttt_data.policy import Policy, normalise, uniform
from ttt_data.selfplay.finished_games import Games
from ttt_data.selfplay.games import check_game_count, play
from ttt_data.system.checks import check_whole_number
from ttt_data.system.progress import progress

# The first player's games as X, and its games as O. Game i of each has the same opening.
GamePairs = tuple[Games, Games]

# The limits of a match for which no number of games is given. Games are counted per seat.
MATCH_SECONDS = 60.0
DEFAULT_GAMES = 10_000
DEFAULT_GAMES_IF_SLOW = 1000  # with openings, or if the games must be played one at a time
DEFAULT_GAMES_IF_SEARCHING = 50

# The pairs of games that are played side by side.
FIRST_BATCH_SIZE_IF_FAST = 1000
BATCH_GROWTH_FACTOR = 3
MAX_BATCH_SIZE = 20_000

# Two players need openings if they are likelier than this to play a game of theirs again.
MAX_REPEAT_PROBABILITY = 0.01
MAX_REPEAT_PROBABILITY_ON_SMALL_BOARDS = 0.5  # with so few games, any players often repeat one
TEST_GAMES_PER_SEAT = 2  # from which that probability is estimated


def check_openings(moves: int, rules: Rules) -> None:
    """Raise a ValueError unless an opening of so many moves is too short to end a game."""
    name = f"On {rules}, where the random moves must end no game, openings"
    check_whole_number(name, moves, low=0, high=rules.shortest_game - 1)


def default_openings(rules: Rules) -> int:
    """Return the usual number of random moves in an opening on this board."""
    # Under gravity, two moves give too few different openings, so it takes four.
    # But with short lines, the fourth random move could already miss a block.
    moves = 4 if rules.gravity and rules.line > 3 else 2
    return min(moves, rules.shortest_game - 1)


def with_openings(player: Player, moves: int) -> Policy:
    """Return a policy for the exact judge that is random in the opening, and then the player's."""
    if moves == 0:
        return player

    def policy(boards: Boards) -> Floats:
        ply = np.count_nonzero(boards[0])  # the exact judge asks about one ply at a time
        if ply < moves:
            return normalise(player.rules.legal(boards))
        return player(boards)

    return policy


def would_repeat(player: Player, opponent: Player, rng: np.random.Generator) -> bool:
    """Return whether these two would often play the same game, if there were no openings."""
    if player.is_uniform or opponent.is_uniform:
        return False
    if player.model.searches or opponent.model.searches:
        return True  # too costly to find out, and most searches do repeat

    probabilities = []
    for _ in range(TEST_GAMES_PER_SEAT):
        probabilities.append(_repeat_probability(player, opponent, rng))
        probabilities.append(_repeat_probability(opponent, player, rng))

    is_small = fits_a_table(player.rules)
    limit = MAX_REPEAT_PROBABILITY_ON_SMALL_BOARDS if is_small else MAX_REPEAT_PROBABILITY
    return bool(np.mean(probabilities) > limit)


def _repeat_probability(x: Player, o: Player, rng: np.random.Generator) -> float:
    """Play one game, and return the probability that both sides make all its moves again."""
    game = play(x, o, n_games=1, seed=rng, rules=x.rules)
    probability = 1.0
    for seat, player in ((X, x), (O, o)):
        boards, moves = game.turns(seat)
        probability *= probability_of_moves(player, boards, moves)
    return probability


def probability_of_moves(player: Player, boards: Boards, moves: Integers) -> float:
    """Return the probability that the player makes every one of these moves, each on its board."""
    move_probabilities = player(boards)
    rows = np.arange(len(moves))
    return float(move_probabilities[rows, moves].prod())


def play_match(
    player: Player,
    opponent: Player,
    games: int | None,
    openings: int,
    rng: np.random.Generator,
    *,
    seconds: float = MATCH_SECONDS,
    default_games: int | None = None,
) -> Iterator[GamePairs]:
    """Return the batches of a match of `games` pairs, which are played as they are asked for.

    If `games` is None, the match has `default_games` pairs, or as many as fit in `seconds`. If that
    is None too, the number suits the players' speed. A long match shows a progress bar.
    """
    if games is None:
        games = default_games or _default_game_count(player, opponent, openings)
    else:
        check_game_count(games, player.rules)
        seconds = math.inf

    batches = play_batches(player, opponent, games, openings, rng, seconds)
    label = f"{player.name} against {opponent.name}"
    return iter(progress(batches, label, games, size=lambda pairs: len(pairs[0])))


def _default_game_count(player: Player, opponent: Player, openings: int) -> int:
    if player.model.searches or opponent.model.searches:
        return DEFAULT_GAMES_IF_SEARCHING
    if openings or player.model.is_stateful or opponent.model.is_stateful:
        return DEFAULT_GAMES_IF_SLOW
    return DEFAULT_GAMES


def play_batches(
    player: Player,
    opponent: Player,
    n_pairs: int,
    openings: int,
    rng: np.random.Generator,
    seconds: float = math.inf,
) -> Iterator[GamePairs]:
    """Yield pairs of games in batches, until `n_pairs` pairs are played or `seconds` have passed.

    The batches start small and grow, so that even a slow player shows progress at once.
    """
    batch_size, max_batch_size = _batch_size_range(player, opponent)
    start_time = time.monotonic()
    played = 0
    has_warned = False

    while played < n_pairs and batch_size > 0:
        batch_size = min(batch_size, n_pairs - played)
        yield _play_pairs(player, opponent, batch_size, openings, rng)
        played += batch_size

        # Work out how many more pairs fit in the time that is left, at the speed so far.
        elapsed = time.monotonic() - start_time + 1e-9  # never 0, since it is a divisor
        affordable = max(0, (seconds - elapsed) * played / elapsed)
        batch_size = int(min(BATCH_GROWTH_FACTOR * batch_size, max_batch_size, affordable))

        will_fall_far_short = elapsed > 1 and affordable < (n_pairs - played) / 10
        if will_fall_far_short and not has_warned:
            has_warned = True
            warnings.warn(
                f"{player.name} against {opponent.name} is slow, so it stops after about "
                f"{seconds:.0f} s. A match with a number of games plays them all.",
                stacklevel=2,
            )


def _batch_size_range(player: Player, opponent: Player) -> tuple[int, int]:
    """Return the number of pairs in the first batch, and the most in any later one."""
    if player.model.is_stateful or opponent.model.is_stateful:
        return 1, 1  # it must see one whole game after another
    is_fast = all(side.is_deterministic and not side.model.searches for side in (player, opponent))
    if is_fast:
        return FIRST_BATCH_SIZE_IF_FAST, MAX_BATCH_SIZE
    return max(player.model.batch_size, opponent.model.batch_size), MAX_BATCH_SIZE


def _play_pairs(
    player: Player, opponent: Player, n_pairs: int, openings: int, rng: np.random.Generator
) -> GamePairs:
    """Draw `n_pairs` openings, and play each with the player as X and again with it as O."""
    rules = player.rules
    opening_moves = None
    if openings:
        random_games = play(uniform, uniform, n_pairs, rng, rules)
        opening_moves = random_games.moves[:, :openings]

    as_x = play(player, opponent, n_pairs, rng, rules, opening_moves)
    as_o = play(opponent, player, n_pairs, rng, rules, opening_moves)
    return as_x, as_o
