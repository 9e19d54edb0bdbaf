"""Check the exercise on the inside of a network: pruning its hidden units."""

import math
from copy import deepcopy
from typing import Any

from ttt_data.course.answers import Solved, WrongAnswer, read_list, read_number
from ttt_data.front.loading import load
from ttt_data.judge.weaknesses import weaknesses


def check_prune(answer: Any) -> Solved:
    """Check a list of at least half of M's hidden units, without which M must stay unbeatable."""
    network = deepcopy(load("M").estimator)
    weights_out = network.coefs_[1]
    n_units = len(weights_out)
    units = _read_units(answer, n_units)

    weights_out[units] = 0
    report = weaknesses(load(network, gamma=math.inf), count=1)
    if report.games:
        game = report.games[0]
        raise WrongAnswer(f"without those units, M loses this game as {game.seat}.", game.gallery())
    if len(units) < n_units // 2:
        raise WrongAnswer(
            f"M is still unbeatable, but only with {len(units)} of its {n_units} units off. "
            f"The aim is {n_units // 2} different units."
        )
    return Solved(f"M is unbeatable with {n_units - len(units)} of its {n_units} units.")


def _read_units(answer: Any, n_units: int) -> list[int]:
    """Return the answer as a list of different units."""
    units = read_list(answer, "units", example=[0, 1, 2])
    return sorted({read_number(unit, "unit", lowest=0, highest=n_units - 1) for unit in units})
