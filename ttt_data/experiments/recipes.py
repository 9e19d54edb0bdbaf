"""The recipes by name, and a checked plan for running one."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from ttt_data.catalog import load
from ttt_data.datasets.reading import read_moves
from ttt_data.learners.generation import Generation, head_start
from ttt_data.learners.settings import Settings
from ttt_data.players.models import Network
from ttt_data.players.player import Player


@dataclass(frozen=True)
class Recipe:
    """A settings class and the `learn` beside it. Loaded late, as scikit-learn takes a second."""

    place: str  # module:class
    about: str

    @property
    def settings(self) -> type[Settings]:
        found: type[Settings] = resolve_name(self.place)
        return found

    @property
    def learn(self) -> Callable[..., Iterator[Generation]]:
        found: Callable[..., Iterator[Generation]] = resolve_name(
            f"{self.settings.__module__}:learn"
        )
        return found

    def takes(self, name: str) -> bool:
        return name in inspect.signature(self.learn).parameters


RECIPES = {
    "classic": Recipe("ttt_data.learners.classic:Classic", "Train S and L on winning moves."),
    "monte-carlo": Recipe(
        "ttt_data.learners.monte_carlo:MonteCarlo", "Train M on the moves that end best on average."
    ),
    "rollout": Recipe("ttt_data.learners.rollout:Rollout", "Train P by trying every move."),
    "q-learning": Recipe("ttt_data.learners.qlearning:QLearning", "Train Q, a table of values."),
    "dqn": Recipe("ttt_data.learners.dqn:Dqn", "Train DQN, a small network of move values."),
    "double-dqn": Recipe("ttt_data.learners.dqn:DoubleDqn", "Train DDQN, a Double DQN."),
}


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    settings: Settings
    inputs: dict[str, Any]  # resume, data and opponent, loaded

    def generations(self) -> Iterator[Generation]:
        """The learner's, with the inputs added to the settings that each player records."""
        inputs = {
            name: value.name if isinstance(value, Player) else f"{len(value):,} rows"
            for name, value in self.inputs.items()
        }
        for generation in self.recipe.learn(self.settings, **self.inputs):
            made = generation.player.origin
            origin = {**made, "settings": made["settings"] | inputs}
            yield replace(generation, player=replace(generation.player, origin=origin))


def plan(
    recipe: str, resume: Any = None, data: Any = None, opponent: Any = None, **given: Any
) -> Plan:
    """Check the settings and load the inputs."""
    if recipe not in RECIPES:
        raise ValueError(f"There is no recipe {recipe!r}. Choose from: {', '.join(RECIPES)}.")
    found, inputs = RECIPES[recipe], dict[str, Any]()
    opponent = None if isinstance(opponent, str) and opponent == "self" else opponent
    for name, value in {"resume": resume, "data": data, "opponent": opponent}.items():
        if value is not None and not found.takes(name):
            raise ValueError(f"The {recipe} recipe takes no {name}.")
    if resume is not None:
        inputs["resume"] = player = load(resume)
        # What describes the player itself carries over, unless it is given.
        given.setdefault("board", str(player.rules))
        if isinstance(player.model, Network) and player.origin.get("recipe") == recipe:
            given.setdefault("layers", player.model.hidden or (1,))
    settings = found.settings.make(**given)
    head_start(inputs.get("resume"), settings)
    if opponent is not None:
        inputs["opponent"] = load(opponent, board=settings.rules)
    if data is not None:
        is_frame = isinstance(data, pd.DataFrame)
        inputs["data"] = data if is_frame else read_moves(data, board=settings.rules)
    return Plan(found, settings, inputs)
