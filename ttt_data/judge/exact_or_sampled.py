"""Whether a result is computed exactly or sampled, and what an exact one rests on."""

from collections.abc import Iterable

from ttt_data.game.sizes import can_be_listed, fits_a_table
from ttt_data.players.player import Player


def should_be_exact(players: Iterable[Player], exact: bool | None, games: int | None) -> bool:
    """Return whether to add up all games, given what the user asked for and the players allow.

    Raise a ValueError if the user asked for an exact result that cannot be had.
    """
    if exact and games is not None:
        raise ValueError("An exact score plays no games. Ask for one or the other.")

    for player in players:
        obstacle = _why_not_exact(player, is_requested=bool(exact))
        if obstacle and exact:
            raise ValueError(
                f"{player.name} on {player.rules} {obstacle}, so it cannot be scored exactly. "
                "Leave out the exact option for a sampled score with intervals."
            )
        if obstacle:
            return False

    if exact is None:
        return games is None
    return exact


def _why_not_exact(player: Player, is_requested: bool) -> str | None:
    """Return why the player cannot be scored exactly, or None if it can."""
    if player.searches:
        # A search in every position is slow, so it is done only on request, and on a small board.
        is_affordable = is_requested and fits_a_table(player.rules)
    else:
        is_affordable = can_be_listed(player.rules)

    if not is_affordable:
        return "has too many positions"
    if not player.is_deterministic:
        return "may answer differently each time"
    return None


def describe_exact_method(players: Iterable[Player], openings: int) -> str:
    """Say what a result that adds up all games rests on.

    If the move probabilities of any player were themselves estimated, it is only an estimate.
    """
    estimates = [player.estimate for player in players if player.estimate]
    method = "exact"
    if estimates:
        method = max(estimates, key=lambda estimate: estimate.asks).describe()
    if openings:
        method += f", over all openings of {openings} random moves"
    return method
