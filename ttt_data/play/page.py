"""A web page on which to play against one or more players."""

from collections.abc import Sequence
from string import Template

from ttt_data.play.web_assets import board_script, board_style, read_assets
from ttt_data.play.web_data import game_title, pack_setup
from ttt_data.players.player import Player


def page(
    players: Sequence[Player],
    seat: str | None = None,
    scrabble: bool = False,
    seed: int | None = None,
    names: Sequence[str] = (),
    show: bool = False,
) -> str:
    """Return the HTML of a whole page, which needs no other file and no server.

    The human starts in `seat`: by default that of an unfinished game, or else X. The game is
    Number Scrabble if `scrabble` is true. `seed` fixes the opponents' random moves. If `names` are
    given, the page shows them in place of the players' own. With `show`, even the levels start with
    their probabilities shown.
    """
    data = pack_setup(players, seat=seat, scrabble=scrabble, seed=seed, names=names, show=show)
    title = "Number Scrabble" if scrabble else game_title(players[0].rules)
    template = Template(read_assets("page.html"))
    return template.substitute(title=title, style=board_style(), script=board_script(), data=data)
