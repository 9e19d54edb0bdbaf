"""The command `ttt play`, for a game in the terminal or the browser."""

import webbrowser
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ttt_data.cli.options import PLAYER_HELP, PLAYER_OPTIONS, Seed, with_options
from ttt_data.game.number_scrabble import check_scrabble
from ttt_data.game.rules import CONNECT_FOUR, SEAT_NAMES, TIC_TAC_TOE, Rules
from ttt_data.game.text import parse_seat
from ttt_data.opponents.catalog import load
from ttt_data.opponents.names import is_named, shipped_for
from ttt_data.play.page import page
from ttt_data.play.record import check_record
from ttt_data.play.terminal import Terminal
from ttt_data.players.player import Player
from ttt_data.selfplay.games import make_rng
from ttt_data.system.storage import check_closed, write_atomically

PAGE_FILE = Path("runs/play.html")  # not in the temporary folder, which Snap browsers cannot read

# The opponents that the page offers on each board, in the order of its menu.
LEVELS = ("easy", "medium", "hard")
LEARNED_PLAYERS = ("L", "S", "M", "P", "Q", "DQN", "DDQN")
WEB_PLAYERS = {
    TIC_TAC_TOE: (*LEVELS, *LEARNED_PLAYERS, "minimax", "alphabeta", "simple", "U"),
    CONNECT_FOUR: (*LEVELS, "P-connect-four"),
}


def add_commands(app: Typer, arguments: list[str]) -> None:
    """Add `play` to the application."""
    app.command()(play)


@with_options(PLAYER_OPTIONS)
def play(
    player: Annotated[
        str | None, Argument(help=f"{PLAYER_HELP} If left out, L; on a page, easy.")
    ] = None,
    seat: Annotated[str, Option("--as", help="Your seat: x moves first, o second.")] = "x",
    scrabble: Annotated[bool, Option("--scrabble", help="Play Number Scrabble.")] = False,
    web: Annotated[bool, Option("--web", help="Play in the browser.")] = False,
    show: Annotated[bool, Option("--show", help="Show its probabilities and values.")] = False,
    record: Annotated[Path | None, Option(help="Append each game to this CSV file.")] = None,
    seed: Seed = None,
    **load_options: Any,
) -> None:
    """Play against a model, in the terminal or the browser.

    Example: ttt play L --as o --show
    """
    seat = SEAT_NAMES[parse_seat(seat)]
    rules = Rules.parse(load_options["board"] or TIC_TAC_TOE)
    if not player:
        player = _default_opponent(rules, web=web)

    opponent = load(player, **load_options)
    if scrabble:
        check_scrabble(opponent.rules)

    if web:
        if record:
            raise ValueError("A page cannot write to --record. Play in the terminal to record.")
        opponents = _opponents_for_page(opponent, is_shipped=is_named(player))
        check_closed([PAGE_FILE])
        _open_in_browser(page(opponents, seat, scrabble, seed, show=show))
    else:
        if record:
            check_record(record)
        Terminal(opponent, seat, make_rng(seed), scrabble, show, record).run()


def _default_opponent(rules: Rules, *, web: bool) -> str:
    """Return the name of the player to play against when the user names none."""
    if web and rules in WEB_PLAYERS:
        return "easy"
    if rules == TIC_TAC_TOE:
        return "L"

    trained_players = shipped_for(rules)
    if trained_players:
        return trained_players[0]
    return "medium" if web else "alphabeta"


def _opponents_for_page(chosen: Player, *, is_shipped: bool) -> list[Player]:
    """Return the chosen opponent, and then the others that the page offers on its board."""
    offered_names = WEB_PLAYERS.get(chosen.rules, ())
    if chosen.name in offered_names and not is_shipped:  # such as the user's own L, beside ours
        chosen = replace(chosen, name=f"Your {chosen.name}")

    others = [load(name, board=chosen.rules) for name in offered_names if name != chosen.name]
    return [chosen, *others]


def _open_in_browser(html: str) -> None:
    """Save a page, and open it in the browser or else say where it is."""
    write_atomically({PAGE_FILE: html.encode()})

    path = PAGE_FILE.resolve()
    if webbrowser.open(path.as_uri()):
        print(f"Opening {path}")
    else:
        print(f"No browser opened. Open this file in one: {path}")
