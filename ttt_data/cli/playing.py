"""ttt play and export."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from ttt_data.catalog import TRAINED, load
from ttt_data.cli.options import (
    PLAYER_HELP,
    AgentAnswers,
    AgentCountFrom,
    AgentInputs,
    BoardSize,
    Gamma,
    PlayerName,
    Randomness,
    Seed,
)
from ttt_data.game.rules import SEAT_NAMES, Rules
from ttt_data.game.scrabble import check_scrabble
from ttt_data.game.text import parse_seat
from ttt_data.play.export import export as write
from ttt_data.play.page import open_page
from ttt_data.play.record import check_record
from ttt_data.play.terminal import Terminal
from ttt_data.selfplay.games import make_rng

WEB_PLAYERS = ("L", "S", "M", "P", "Q", "DQN", "DDQN", "minimax", "alphabeta", "simple", "U")


def add_commands(app: Typer, arguments: list[str]) -> None:
    app.command()(play)
    app.command()(export)


def play(
    player: Annotated[str | None, Argument(help=f"{PLAYER_HELP} L if left out.")] = None,
    seat: Annotated[str, Option("--as", help="Your seat: x moves first, o second.")] = "x",
    scrabble: Annotated[bool, Option("--scrabble", help="Play Number Scrabble.")] = False,
    web: Annotated[bool, Option("--web", help="Play in the browser.")] = False,
    show: Annotated[bool, Option("--show", help="Show its probabilities and values.")] = False,
    record: Annotated[Path | None, Option(help="Append each game to this CSV file.")] = None,
    seed: Seed = None,
    gamma: Gamma = None,
    randomness: Randomness = None,
    board: BoardSize = None,
    inputs: AgentInputs = None,
    count_from: AgentCountFrom = None,
    answers: AgentAnswers = None,
) -> None:
    """Play against a model, in the terminal or the browser.

    Example: ttt play L --as o --show
    """
    seat = SEAT_NAMES[parse_seat(seat)]
    size = str(Rules.parse(board or "3x3x3"))
    untrained = "U" if web else "alphabeta"  # a page cannot search
    default = "L" if size == "3x3x3" else f"P-{size}" if f"P-{size}" in TRAINED else untrained
    opponent = load(
        player or default,
        gamma=gamma,
        randomness=randomness,
        board=board,
        inputs=inputs,
        count_from=count_from,
        answers=answers,
    )
    if scrabble:
        check_scrabble(opponent.rules)
    if web:
        if record:
            raise ValueError("A page cannot write to --record. Play in the terminal to record.")
        others = [load(name) for name in WEB_PLAYERS if str(opponent.rules) == "3x3x3"]
        players = [opponent, *(other for other in others if other.name != (player or default))]
        print(f"Opening {open_page(players, seat, scrabble)}")
        return

    if record:
        check_record(record)
    Terminal(opponent, seat, make_rng(seed), scrabble, show, record).run()


def export(
    player: PlayerName,
    file: Annotated[Path, Argument(help="Ending in .joblib, .json or .html.")],
    gamma: Gamma = None,
    randomness: Randomness = None,
    board: BoardSize = None,
    inputs: AgentInputs = None,
    count_from: AgentCountFrom = None,
    answers: AgentAnswers = None,
) -> None:
    """Save a player for scikit-learn, as JSON, or as a page to play on.

    Example: ttt export L page.html
    """
    for path in write(
        load(
            player,
            gamma=gamma,
            randomness=randomness,
            board=board,
            inputs=inputs,
            count_from=count_from,
            answers=answers,
        ),
        file,
    ):
        print(f"Wrote {path}")
