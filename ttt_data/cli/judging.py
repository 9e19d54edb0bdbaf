"""ttt score, match, tournament and beat."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ttt_data.cli.options import AGENT, BOARD, GAMMA, PLAYER, AsJson, PlayerName, Seed, with_options
from ttt_data.judge import scores
from ttt_data.judge.mistakes import can_try_every_reply
from ttt_data.judge.weaknesses import weaknesses
from ttt_data.opponents.catalog import load, load_pair
from ttt_data.system.plain_text import to_csv
from ttt_data.system.storage import check_writable, write_atomically

Exact = Annotated[bool, Option("--exact", help="Refuse to fall back on sampled games.")]
Games = Annotated[int | None, Option(help="Sample this many games per seat, with intervals.")]
Openings = Annotated[
    int | None, Option(metavar="MOVES", help="Begin each pair of games with so many random moves.")
]


def add_commands(app: Typer, arguments: list[str]) -> None:
    for command in (score, match, tournament, beat):
        app.command()(command)


@with_options(PLAYER)
def score(
    player: PlayerName,
    as_json: AsJson = False,
    exact: Exact = False,
    games: Games = None,
    seed: Seed = 0,
    **loading: Any,
) -> None:
    """A player's report card: results against U, worst case, and mistakes.

    Example: ttt score L --gamma inf
    """
    loaded = load(player, allow_failures=True, **loading)
    result = scores.score(loaded, exact=exact or None, games=games, seed=seed)
    print(json.dumps(result.to_dict()) if as_json else result)
    if not as_json and can_try_every_reply(loaded) and games is None:
        print(f"\n{weaknesses(loaded)}")


@with_options(BOARD | AGENT)
def match(
    player: PlayerName,
    opponent: Annotated[str, Argument(help="Another player.")],
    as_json: AsJson = False,
    gamma: Annotated[float | None, Option(help="Play the first player at this gamma.")] = None,
    exact: Exact = False,
    games: Games = None,
    openings: Openings = None,
    seed: Seed = 0,
    **loading: Any,
) -> None:
    """One player against another in both seats, from the first one's side.

    Example: ttt match L S
    """
    first, second = load_pair(player, opponent, allow_failures=True, **loading)
    first = load(first, gamma=gamma)
    result = scores.match(
        first, second, exact=exact or None, games=games, seed=seed, openings=openings
    )
    print(json.dumps(result.to_dict()) if as_json else result)


@with_options(BOARD | AGENT)
def tournament(
    players: Annotated[list[str], Argument(metavar="PLAYER...", help="Two or more.")],
    games: Annotated[int | None, Option(help="Sample this many games per pair and seat.")] = None,
    openings: Openings = None,
    seed: Seed = 0,
    out: Annotated[Path | None, Option(help="A .csv for the table. Its chart goes beside.")] = None,
    **loading: Any,
) -> None:
    """Everyone plays everyone, and gets an Elo rating.

    Example: ttt tournament U S L P
    """
    # Imported here, so that the other commands start without pandas and matplotlib.
    from ttt_data.judge.ratings import describe_ratings
    from ttt_data.judge.tournament import tournament as play
    from ttt_data.show.charts import plot_ratings

    if out and out.suffix.lower() != ".csv":
        raise ValueError(f"{out} must end in .csv.")
    files = [out, out.with_suffix(".png")] if out else []
    check_writable(files)
    table = play(players, games=games, openings=openings, seed=seed, **loading)
    print(describe_ratings(table))
    if files:
        write_atomically({files[0]: to_csv(table), files[1]: plot_ratings(table).png()})
        print(f"Wrote {files[0]} and {files[1]}.")


@with_options(GAMMA | BOARD | AGENT)
def beat(player: PlayerName, **loading: Any) -> None:
    """Try every reply to a player: show games that beat it, or prove that none does.

    On a large board, show the games that it lost and its mistakes in a sample.

    Example: ttt beat P
    """
    found = weaknesses(load(player, allow_failures=True, **loading))
    print(
        "\n  ".join(map(str, [found.verdict(), *found.games]))
        if can_try_every_reply(found.player)
        else found
    )
