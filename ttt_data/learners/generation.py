"""What every learner yields."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.game.rules import Rules
from ttt_data.learners.settings import Settings
from ttt_data.players.models import Network
from ttt_data.players.player import Player
from ttt_data.version import library_versions


@dataclass(frozen=True, eq=False)
class Generation:
    """A frozen player, with what it took to train. Its name says which file it will become."""

    player: Player
    statistics: dict[str, float] = field(default_factory=dict)
    data: pd.DataFrame | None = None  # the moves it was trained on


def origin(settings: Settings, generation: int, games: int) -> dict[str, Any]:
    """The record that a player keeps. `games` counts all that were played on the way to it."""
    return {
        "recipe": settings.recipe,
        "settings": settings.plain(),
        "seed": settings.seed,
        "generation": generation,
        "games": games,
        "versions": library_versions(),
    }


def head_start(resume: Player | None, settings: Settings) -> tuple[int, int]:
    """The generations and games behind a player to go on from. Refuses one that does not fit."""
    if resume is None:
        return 0, 0
    if resume.rules != settings.rules:
        raise ValueError(
            f"{resume.name} plays on {resume.rules}, not {settings.rules}. "
            f"Resume it with --board {resume.rules}."
        )
    if resume.origin.get("recipe") not in (settings.recipe, *settings.also_resumes):
        raise ValueError(
            f"{resume.name} is another kind of player. "
            f"Resume from one that {settings.recipe} trained."
        )
    return resume.origin.get("generation", 0), resume.origin.get("games", 0)


def starting_network(
    resume: Player | None,
    hidden: tuple[int, ...],
    rules: Rules,
    rng: np.random.Generator,
    **details: str,
) -> Network:
    """The network to go on from, or random weights on the scale that scikit-learn starts from."""
    if resume is not None:
        if not isinstance(resume.model, Network) or resume.model.hidden != hidden:
            raise ValueError(f"{resume.name} has other layers than {hidden}. Leave layers out.")
        return resume.model
    layers = []
    for inputs, outputs in pairwise([2 * rules.cells, *hidden, rules.cells]):
        weights = rng.uniform(-1, 1, (inputs, outputs)) * np.sqrt(6 / (inputs + outputs))
        layers.append((weights.astype(np.float32), np.zeros(outputs, dtype=np.float32)))
    return Network(tuple(layers), **details)
