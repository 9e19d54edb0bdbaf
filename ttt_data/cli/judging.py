"""The commands that judge players: `ttt score`, `match`, `tournament` and `beat`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ttt_data.cli.options import (
    AGENT_OPTIONS,
    BOARD_OPTION,
    GAMMA_OPTION,
    PLAYER_OPTIONS,
    AsJson,
    PlayerName,
    Seed,
    with_options,
)
from ttt_data.front.loading import load, load_pair
from ttt_data.judge import scores
from ttt_data.judge.mistakes import can_try_every_reply
from ttt_data.judge.weaknesses import weaknesses
from ttt_data.system.plain_text import to_csv
from ttt_data.system.storage import check_writable, would_change, write_atomically

# Without this flag we pass exact=None, not False, so the judge is still exact where it can be.
Exact = Annotated[bool, Option("--exact", help="Refuse to fall back on sampled games.")]
Games = Annotated[int | None, Option(help="Sample this many games per seat, with intervals.")]
Openings = Annotated[
    int | None, Option(metavar="MOVES", help="Begin each pair of games with so many random moves.")
]


@with_options(PLAYER_OPTIONS)
def score(
    player: PlayerName,
    as_json: AsJson = False,
    exact: Exact = False,
    games: Games = None,
    seed: Seed = 0,
    **load_options: Any,
) -> None:
    """Print a player's report card: results against U, worst case, and mistakes.

    Example: ttt score L --gamma inf
    """
    loaded = load(player, allow_failures=True, seed=seed, **load_options)
    result = scores.score(loaded, exact=exact or None, games=games, seed=seed)
    if as_json:
        print(json.dumps(result.to_dict()))
        return

    print(result)
    if can_try_every_reply(loaded) and games is None:
        print(f"\n{weaknesses(loaded)}")


@with_options(BOARD_OPTION | AGENT_OPTIONS)
def match(
    player: PlayerName,
    opponent: Annotated[str, Argument(help="Another player.")],
    as_json: AsJson = False,
    gamma: Annotated[float | None, Option(help="Play the first player at this gamma.")] = None,
    exact: Exact = False,
    games: Games = None,
    openings: Openings = None,
    seed: Seed = 0,
    **load_options: Any,
) -> None:
    """Score one player against another in both seats, from the first one's side.

    Example: ttt match L S
    """
    first, second = load_pair(player, opponent, allow_failures=True, seed=seed, **load_options)
    first = load(first, gamma=gamma)  # the opponent keeps its own gamma
    result = scores.match(
        first, second, exact=exact or None, games=games, seed=seed, openings=openings
    )

    if as_json:
        print(json.dumps(result.to_dict()))
    else:
        print(result)


@with_options(BOARD_OPTION | AGENT_OPTIONS)
def tournament(
    players: Annotated[list[str], Argument(metavar="PLAYER...", help="Two or more.")],
    games: Annotated[int | None, Option(help="Sample this many games per pair and seat.")] = None,
    openings: Openings = None,
    seed: Seed = 0,
    out: Annotated[Path | None, Option(help="A .csv for the table. Its chart goes beside.")] = None,
    **load_options: Any,
) -> None:
    """Let everyone play everyone, and give each an Elo rating.

    Example: ttt tournament U S L P
    """
    # Imported here, so that the other commands start without pandas and matplotlib.
    from ttt_data.charts.score_charts import plot_ratings
    from ttt_data.front.tournament import tournament as play_tournament
    from ttt_data.judge.ratings import describe_ratings

    if out:
        if out.suffix.lower() != ".csv":
            raise ValueError(f"{out} must end in .csv.")
        chart_file = out.with_suffix(".png")
        check_writable([out, chart_file])

    table = play_tournament(players, games=games, openings=openings, seed=seed, **load_options)
    print(describe_ratings(table))

    if out:
        chart = {chart_file: plot_ratings(table).png()}
        to_keep = [chart_file] if would_change(chart) else []  # the user did not name this one
        write_atomically({out: to_csv(table), **chart}, to_keep)
        print(f"Wrote {out} and {chart_file}.")


@with_options(GAMMA_OPTION | BOARD_OPTION | AGENT_OPTIONS)
def beat(player: PlayerName, **load_options: Any) -> None:
    """Try every reply to a player: show games that beat it, or prove that none does.

    On a large board, show the games that it lost and its mistakes in a sample.

    Example: ttt beat P
    """
    loaded = load(player, allow_failures=True, **load_options)
    result = weaknesses(loaded)

    if can_try_every_reply(result.player):
        print(result.verdict())
        for game in result.games:
            print(f"  {game}")
    else:
        print(result)
