"""ttt score, match and beat."""

import json
from typing import Annotated

from typer import Argument, Option, Typer

from ttt_data import catalog
from ttt_data.cli.options import (
    AgentAnswers,
    AgentCountFrom,
    AgentInputs,
    AsJson,
    BoardSize,
    Gamma,
    PlayerName,
    Randomness,
    Seed,
)
from ttt_data.judge.weaknesses import can_walk
from ttt_data.reports import scores
from ttt_data.reports.weaknesses import weaknesses

Exact = Annotated[bool, Option("--exact", help="Refuse to fall back on sampled games.")]
Games = Annotated[int | None, Option(help="Sample this many games per seat, with intervals.")]


def add_commands(app: Typer, arguments: list[str]) -> None:
    for command in (score, match, beat):
        app.command()(command)


def score(
    player: PlayerName,
    as_json: AsJson = False,
    gamma: Gamma = None,
    randomness: Randomness = None,
    board: BoardSize = None,
    exact: Exact = False,
    games: Games = None,
    seed: Seed = 0,
    inputs: AgentInputs = None,
    count_from: AgentCountFrom = None,
    answers: AgentAnswers = None,
) -> None:
    """A player's report card: results against U, worst case, and mistakes.

    Example: ttt score L --gamma inf
    """
    loaded = catalog.load(
        player,
        gamma=gamma,
        randomness=randomness,
        board=board,
        inputs=inputs,
        count_from=count_from,
        answers=answers,
    )
    result = scores.score(loaded, exact=exact or None, games=games, seed=seed)
    print(json.dumps(result.to_dict()) if as_json else result)
    if not as_json and can_walk(loaded) and games is None:
        print(f"\n{weaknesses(loaded)}")


def match(
    player: PlayerName,
    opponent: Annotated[str, Argument(help="Another player.")],
    as_json: AsJson = False,
    gamma: Annotated[float | None, Option(help="Play the first player at this gamma.")] = None,
    board: BoardSize = None,
    exact: Exact = False,
    games: Games = None,
    seed: Seed = 0,
    inputs: AgentInputs = None,
    count_from: AgentCountFrom = None,
    answers: AgentAnswers = None,
) -> None:
    """One player against another in both seats, from the first one's side.

    Example: ttt match L S
    """
    first, second = catalog.load_pair(
        player, opponent, board, inputs=inputs, count_from=count_from, answers=answers
    )
    first = catalog.load(first, gamma=gamma)
    result = scores.match(first, second, exact=exact or None, games=games, seed=seed)
    print(json.dumps(result.to_dict()) if as_json else result)


def beat(
    player: PlayerName,
    gamma: Gamma = None,
    board: BoardSize = None,
    inputs: AgentInputs = None,
    count_from: AgentCountFrom = None,
    answers: AgentAnswers = None,
) -> None:
    """Try every reply to a player: show games that beat it, or prove that none does.

    Example: ttt beat P
    """
    found = weaknesses(
        catalog.load(
            player, gamma=gamma, board=board, inputs=inputs, count_from=count_from, answers=answers
        )
    )
    print(found.verdict(), *found.games, sep="\n  ")
