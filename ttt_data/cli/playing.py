"""ttt play and export."""

import re
import webbrowser
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ttt_data.cli.options import PLAYER, PLAYER_HELP, Seed, with_options
from ttt_data.game.rules import CONNECT_FOUR, SEAT_NAMES, TIC_TAC_TOE, Rules
from ttt_data.game.scrabble import check_scrabble
from ttt_data.game.text import parse_seat
from ttt_data.opponents.catalog import is_named, load, shipped_for
from ttt_data.play.exports.export import export as write
from ttt_data.play.page import page
from ttt_data.play.record import check_record
from ttt_data.play.terminal import Terminal
from ttt_data.players.player import Player
from ttt_data.selfplay.games import make_rng
from ttt_data.system.storage import check_closed, write_atomically

PAGE = Path("runs/play.html")  # not in the temporary folder, which Snap browsers cannot read
LEARNED = ("L", "S", "M", "P", "Q", "DQN", "DDQN")
WEB_PLAYERS = {
    TIC_TAC_TOE: ("easy", "medium", "hard", *LEARNED, "minimax", "alphabeta", "simple", "U"),
    CONNECT_FOUR: ("easy", "medium", "hard", "P-connect-four"),
}


def add_commands(app: Typer, arguments: list[str]) -> None:
    app.command()(play)
    app.command()(export)


@with_options(PLAYER)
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
    **loading: Any,
) -> None:
    """Play against a model, in the terminal or the browser.

    Example: ttt play L --as o --show
    """
    seat = SEAT_NAMES[parse_seat(seat)]
    default = _default_player(Rules.parse(loading["board"] or TIC_TAC_TOE), web)
    opponent = load(player or default, **loading)
    if scrabble:
        check_scrabble(opponent.rules)
    if web:
        if record:
            raise ValueError("A page cannot write to --record. Play in the terminal to record.")
        players = _with_shipped(opponent, is_named(player or default))
        check_closed([PAGE])
        write_atomically({PAGE: page(players, seat, scrabble, seed).encode()})
        if webbrowser.open(PAGE.resolve().as_uri()):
            print(f"Opening {PAGE.resolve()}")
        else:
            print(f"No browser opened. Open this file in one: {PAGE.resolve()}")
        return

    if record:
        check_record(record)
    Terminal(opponent, seat, make_rng(seed), scrabble, show, record).run()


def _default_player(rules: Rules, web: bool) -> str:
    if web and rules in WEB_PLAYERS:
        return "easy"
    if rules == TIC_TAC_TOE:
        return "L"
    return next(iter(shipped_for(rules)), "medium" if web else "alphabeta")


def _with_shipped(opponent: Player, is_shipped: bool) -> list[Player]:
    names = WEB_PLAYERS.get(opponent.rules, ())
    if opponent.name in names and not is_shipped:
        opponent = replace(opponent, name=f"Your {opponent.name}")
    others = [name for name in names if name != opponent.name]
    return [opponent, *(load(name, board=opponent.rules) for name in others)]


@with_options(PLAYER)
def export(
    players: Annotated[
        list[str],
        Argument(
            metavar="PLAYER", help=f"{PLAYER_HELP} A page takes several. NAME=PLAYER renames one."
        ),
    ],
    file: Annotated[
        Path, Argument(help="Ending in .joblib, .json, .html, .mjs, .onnx, .h or .py.")
    ],
    **loading: Any,
) -> None:
    """Save a player for scikit-learn, JavaScript, ONNX, C or Kaggle, as JSON, or as a page.

    Example: ttt export L page.html
    """
    names, loaded = zip(*(_named(each, loading) for each in players), strict=True)
    is_renamed = names != tuple(player.name for player in loaded)
    if is_renamed and len(set(names)) < len(names):
        raise ValueError(f"Two players have one name: {', '.join(names)}. Give each its own.")
    for path in write(dict(zip(names, loaded, strict=True)) if is_renamed else loaded, file):
        print(f"Wrote {path}")


def _named(argument: str, loading: dict[str, Any]) -> tuple[str, Player]:
    """Grandma=easy, unless a file has such a path."""
    name, _, rest = argument.partition("=")
    file = re.sub(r"(:\w+)?(@\d+)?$", "", argument)
    if name and rest and not Path(file).expanduser().exists():
        return name, load(rest, **loading)
    player = load(argument, **loading)
    return player.name, player
