"""Sampled games between two players, in pairs: each opening is played from both seats."""

import time
import warnings
from collections.abc import Iterator

import numpy as np

from ttt_data.game.rules import Boards, Floats, O, Rules, X
from ttt_data.game.sizes import fits_a_table
from ttt_data.players.player import Player
from ttt_data.policy import Policy, normalise, uniform
from ttt_data.selfplay.games import Games, check_game_count, play
from ttt_data.system.checks import check_whole_number
from ttt_data.system.progress import progress

# The first player's games as X, and as O. Row by row, they began alike.
GamePairs = tuple[Games, Games]

MINUTE = 60.0
# The games per seat by default: plainly; from openings or one at a time; and if a side searches.
USUAL_GAMES, FEWER_GAMES, SEARCHED_GAMES = 10_000, 1000, 50
MAX_BATCH = 20_000


def check_openings(moves: int, rules: Rules) -> None:
    name = f"On {rules}, where the random moves must end no game, openings"
    check_whole_number(name, moves, low=0, high=rules.shortest_game - 1)


def default_openings(rules: Rules) -> int:
    """Under gravity two moves have too few ways to go. With short lines, four can miss a block."""
    return min(4 if rules.gravity and rules.line > 3 else 2, rules.shortest_game - 1)


def with_openings(player: Player, moves: int) -> Policy:
    """For the exact judge: the player, but at random until the opening is over."""

    def policy(boards: Boards) -> Floats:
        is_opening = np.count_nonzero(boards[0]) < moves  # it is asked a ply at a time
        return normalise(player.rules.legal(boards)) if is_opening else player(boards)

    return policy if moves else player


def would_repeat(player: Player, opponent: Player, rng: np.random.Generator) -> bool:
    """Play a few games, and ask both sides how likely they are to play those again."""
    if player.is_uniform or opponent.is_uniform:
        return False
    if player.searches or opponent.searches:  # too costly to find out, and most searches do
        return True
    chances = []
    for x, o in [(player, opponent), (opponent, player)] * 2:
        game, chance = play(x, o, 1, rng, player.rules), 1.0
        for seat, side in ((X, x), (O, o)):
            boards, moves = game.turns(seat)
            chance *= side(boards)[np.arange(len(moves)), moves].prod()
        chances.append(chance)
    # A small board has so few games that any two players often repeat one.
    return bool(np.mean(chances) > (0.5 if fits_a_table(player.rules) else 0.01))


def play_match(
    player: Player,
    opponent: Player,
    games: int | None,
    openings: int,
    rng: np.random.Generator,
    seconds: float = MINUTE,
    usual: int | None = None,
) -> Iterator[GamePairs]:
    """`games` pairs, batch by batch. If None, the usual number or as many as `seconds` allow."""
    if games is not None:
        check_game_count(games, player.rules)
    searches = player.searches or opponent.searches
    is_fewer = openings or player.is_stateful or opponent.is_stateful
    usual = usual or (SEARCHED_GAMES if searches else FEWER_GAMES if is_fewer else USUAL_GAMES)
    wanted = games or usual
    played = play_batches(player, opponent, wanted, openings, rng, np.inf if games else seconds)
    label = f"{player.name} against {opponent.name}"
    return iter(progress(played, label, wanted, size=lambda pairs: len(pairs[0])))


def play_batches(
    player: Player,
    opponent: Player,
    wanted: int,
    openings: int,
    rng: np.random.Generator,
    seconds: float = np.inf,
) -> Iterator[GamePairs]:
    """They start small, so that a slow player shows progress at once."""
    rules, in_order = player.rules, player.is_stateful or opponent.is_stateful
    is_quick = not any(side.searches or side.is_stateful for side in (player, opponent))
    is_quick &= player.is_deterministic and opponent.is_deterministic
    size = 1 if in_order else 1000 if is_quick else max(player.batch_size, opponent.batch_size)
    played, began, has_warned = 0, time.monotonic(), False
    while size := min(size, wanted - played):
        first = play(uniform, uniform, size, rng, rules).moves[:, :openings] if openings else None
        sides = (player, opponent), (opponent, player)
        as_x, as_o = (play(x, o, size, rng, rules, first) for x, o in sides)
        yield as_x, as_o
        played, spent = played + size, time.monotonic() - began + 1e-9
        affordable = max(0, (seconds - spent) * played / spent)
        size = int(min(1 if in_order else 3 * size, MAX_BATCH, affordable))
        if spent > 1 and affordable < (wanted - played) / 10 and not has_warned:
            has_warned = True
            warnings.warn(
                f"{player.name} against {opponent.name} is slow, so it stops after about "
                f"{seconds:.0f} s. A match with a number of games plays them all.",
                stacklevel=2,
            )
