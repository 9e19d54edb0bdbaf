"""The command `ttt play`, for a game in the terminal or the browser."""

import webbrowser
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ttt_data.cli.options import PLAYER_HELP, PLAYER_OPTIONS, Seed, with_options
from ttt_data.front.loading import load
from ttt_data.game.number_scrabble import check_scrabble
from ttt_data.game.rules import CONNECT_FOUR, SEAT_NAMES, TIC_TAC_TOE, Rules
from ttt_data.game.text import parse_seat
from ttt_data.opponents.names import is_named, shipped_for
from ttt_data.play.opponent_descriptions import name_at_gamma
from ttt_data.play.page import page
from ttt_data.play.record import check_record
from ttt_data.play.terminal import Terminal
from ttt_data.players.player import Player
from ttt_data.system.seeding import make_rng
from ttt_data.system.storage import check_closed, write_atomically

PAGE_FILE = Path("runs/play.html")  # not in the temporary folder, which Snap browsers cannot read

# The opponents that the page offers on each board, in the order of its menu.
LEVELS = ("easy", "medium", "hard")
LEARNED_PLAYERS = ("L", "S", "M", "P", "Q", "DQN", "DDQN")
WEB_PLAYERS = {
    TIC_TAC_TOE: (*LEVELS, *LEARNED_PLAYERS, "minimax", "alphabeta", "simple", "U"),
    CONNECT_FOUR: (*LEVELS, "P-connect-four"),
}


@with_options(PLAYER_OPTIONS)
def play(
    player: Annotated[
        str | None, Argument(help=f"{PLAYER_HELP} If left out, L; on a page, easy.")
    ] = None,
    seat: Annotated[
        str | None, Option("--as", help="Your seat: x moves first, o second. If left out, x.")
    ] = None,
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
    if seat is not None:
        seat = SEAT_NAMES[parse_seat(seat)]
    rules = Rules.parse(load_options["board"] or TIC_TAC_TOE)
    if not player:
        player = _default_opponent(rules, web=web)

    opponent = load(player, seed=seed, **load_options)
    if scrabble:
        check_scrabble(opponent.rules)
    name = _name_with_options(opponent, load_options)

    if web:
        if record:
            raise ValueError("A page cannot write to --record. Play in the terminal to record.")
        if opponent.name in WEB_PLAYERS.get(opponent.rules, ()) and not is_named(player):
            name = f"Your {name}"  # the page also offers our player of that name
        opponents = _opponents_for_page(opponent, name)
        check_closed([PAGE_FILE])
        html = page(list(opponents.values()), seat, scrabble, seed, list(opponents), show)
        _open_in_browser(html)
    else:
        if record:
            check_record(record)
        opponent = replace(opponent, name=name)
        Terminal(opponent, seat or "X", make_rng(seed), scrabble, show, record).run()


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


def _name_with_options(chosen: Player, load_options: dict[str, Any]) -> str:
    """Return a name such as "hard at gamma 0", so that its games do not count as those of hard."""
    name = chosen.name
    if load_options["randomness"] is not None:
        name = f"{name} with randomness {chosen.randomness:g}"
    if load_options["gamma"] is not None:
        name = name_at_gamma(name, chosen.gamma)
    return name


def _opponents_for_page(chosen: Player, chosen_name: str) -> dict[str, Player]:
    """Return, by name, the chosen opponent and then the others that are offered on its board."""
    opponents = {chosen_name: chosen}
    for name in WEB_PLAYERS.get(chosen.rules, ()):
        if name != chosen_name:
            opponents[name] = load(name, board=chosen.rules)
    return opponents


def _open_in_browser(html: str) -> None:
    """Save a page, and open it in the browser or else say where it is."""
    write_atomically({PAGE_FILE: html.encode()})

    path = PAGE_FILE.resolve()
    if webbrowser.open(path.as_uri()):
        print(f"Opening {path}")
    else:
        print(f"No browser opened. Open this file in one: {path}")
