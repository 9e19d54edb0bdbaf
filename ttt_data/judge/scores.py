"""How a player does: against another, and against every reply. Begin here."""

from dataclasses import replace

from ttt_data.game.rules import O, X
from ttt_data.game.sizes import fits_a_table, search_depth
from ttt_data.judge import exact as exactly
from ttt_data.judge.results import Score, SeatScore
from ttt_data.judge.sampling import SAMPLED_GAMES, SEARCHED_GAMES, is_exact, sampled
from ttt_data.opponents.alphabeta import alphabeta_model
from ttt_data.opponents.catalog import PlayerLike, load, load_pair
from ttt_data.players.player import Player
from ttt_data.selfplay.games import Seed, make_rng
from ttt_data.yours.agents.interview import forgiving


def match(
    player: PlayerLike,
    opponent: PlayerLike,
    *,
    exact: bool | None = None,
    games: int | None = None,
    seed: Seed = 0,
) -> Score:
    """`player` against `opponent` in each seat: exactly if possible, unless `games` are given."""
    with forgiving():
        player, opponent = players = load_pair(player, opponent)
    if is_exact(players, exact, games):
        as_x, as_o = (SeatScore(*exactly.outcomes(*players, seat, player.rules)) for seat in (X, O))
        method = estimate_of(max(players, key=lambda each: each.asks))
    else:
        if games is None:
            games = SEARCHED_GAMES if player.searches or opponent.searches else SAMPLED_GAMES
        rng = make_rng(seed)
        as_x, as_o = (sampled(player, opponent, seat, games, rng) for seat in (X, O))
        method = f"estimated from {games:,} games per seat, with 95% intervals"
    result = Score(player.name, opponent.name, as_x, as_o, method == "exact", method)
    heading = " against ".join(map(_as_played, players))
    return replace(result, heading=heading, failures=len(player.failures or ()))


def score(
    player: PlayerLike, *, exact: bool | None = None, games: int | None = None, seed: Seed = 0
) -> Score:
    """Results against U, worst-case loss and optimal share.

    A sampled score has results against depth-limited alpha-beta in place of the last two.
    """
    with forgiving():
        player = load(player)
    rules = player.rules
    result = match(player, "U", exact=exact, games=games, seed=seed)
    if not is_exact([player], exact, games):
        name = f"alphabeta to depth {search_depth(rules)}"
        searcher = Player(name, alphabeta_model(rules), rules)
        second = match(player, searcher, games=SEARCHED_GAMES, seed=seed)
        return replace(result, against_search=second)
    passed, offered = exactly.wins_passed_up(player, rules) if fits_a_table(rules) else (None, None)
    return replace(
        result,
        wins_passed_up=passed,
        wins_offered=offered,
        as_x=replace(result.as_x, worst_case_loss=exactly.worst_case_loss(player, X, rules)),
        as_o=replace(result.as_o, worst_case_loss=exactly.worst_case_loss(player, O, rules)),
        optimal_share=float(exactly.optimal_chances(player, rules).mean()),
    )


def estimate_of(player: Player) -> str:
    if not player.asks:
        return "exact"
    calls = player.origin["settings"].get("calls")
    in_all = f", {calls:,} in all" if isinstance(calls, int) else ""
    return f"estimated from up to {player.asks} answers per position{in_all}"


def _as_played(player: Player) -> str:
    gamma = f" at gamma {player.gamma:g}" * (player.gamma != 1)
    randomness = f" with randomness {player.randomness:g}" * (player.randomness != 0)
    return player.name + gamma + randomness
