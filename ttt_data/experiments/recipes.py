"""The recipes by name, and a checked plan for running one."""

import inspect
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from ttt_data.datasets.frames import NothingToLearn
from ttt_data.learners.generation import Generation, Start, origin
from ttt_data.learners.settings import Settings
from ttt_data.opponents.catalog import load
from ttt_data.players.player import Player
from ttt_data.policy import uniform
from ttt_data.system.storage import as_path
from ttt_data.yours.files.reader import read_moves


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
        found: Callable[..., Iterator[Generation]] = sys.modules[self.settings.__module__].learn
        return found

    def takes(self, name: str) -> bool:
        """Whether it can be given resume, data or opponent. Any learner with a `start` resumes."""
        names = inspect.signature(self.learn).parameters
        return name in names or (name == "resume" and "start" in names)


RECIPES = {
    name: Recipe(f"ttt_data.learners.{place}", about)
    for name, place, about in [
        ("classic", "classic:Classic", "Train S and L on winning moves."),
        ("monte-carlo", "monte_carlo:MonteCarlo", "Train M on the moves that end best on average."),
        ("rollout", "rollout.recipe:Rollout", "Train P by trying every move."),
        ("coached", "coached.recipe:Coached", "Train P with a coach, on large boards."),
        ("q-learning", "q_learning:QLearning", "Train Q, a table of values."),
        ("dqn", "dqn:Dqn", "Train DQN, a small network of move values."),
        ("double-dqn", "double_dqn:DoubleDqn", "Train DDQN, a Double DQN."),
    ]
}


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    settings: Settings
    inputs: dict[str, Any]  # resume, data and opponent, loaded
    sources: list[Path]  # the files of the data and the opponent, which a run must not destroy

    def generations(self) -> Iterator[Generation]:
        """The learner's, each with its name and the record of how it was made."""
        settings, start = self.settings, _start(self.settings, self.inputs.get("resume"))
        inputs = {
            name: value.name if isinstance(value, Player) else f"{len(value):,} rows"
            for name, value in self.inputs.items()
        }
        given, wanted = self.inputs | {"start": start}, inspect.signature(self.recipe.learn)
        arguments = {name: given[name] for name in wanted.parameters if name in given}
        learned, games, names = self.recipe.learn(settings, **arguments), 0, list[str]()
        try:
            for number, generation in enumerate(learned, start.generations + 1):
                player, games = generation.player, games + generation.games
                made = player.origin or origin(settings, number, start.games + games)
                names.append(settings.name_of(number) or player.name)
                made = {**made, "settings": made["settings"] | inputs}
                yield replace(generation, player=replace(player, name=names[-1], origin=made))
                if games >= settings.max_games:
                    return
        except NothingToLearn:
            if len(names) < 2:  # too soon to be the collapse of a long run, which is worth keeping
                raise
            warnings.warn(f"Stopping at {names[-1]}: it only draws against itself.", stacklevel=2)


def plan(
    recipe: str, resume: Any = None, data: Any = None, opponent: Any = None, **given: Any
) -> Plan:
    """Check the settings and load the inputs."""
    if not isinstance(recipe, str) or recipe not in RECIPES:
        raise ValueError(f"There is no recipe {recipe!r}. Choose from: {', '.join(RECIPES)}.")
    found, inputs = RECIPES[recipe], dict[str, Any]()
    opponent = None if isinstance(opponent, str) and opponent == "self" else opponent
    for name, value in {"resume": resume, "data": data, "opponent": opponent}.items():
        if value is not None and not found.takes(name):
            raise ValueError(f"The {recipe} recipe takes no {name}.")
    if resume is not None:
        inputs["resume"] = player = load(resume, lookahead=0)
        # What describes the player itself carries over, unless it is given.
        given.setdefault("board", str(player.rules))
        if player.network and player.origin.get("recipe") == recipe:
            given.setdefault("layers", player.network.hidden or (1,))
            given.setdefault("encoding", player.network.encoding)
    settings = found.settings.make(**given)
    _start(settings, inputs.get("resume"))
    sources = []
    if opponent is not None:
        inputs["opponent"] = load(opponent, board=settings.rules)
        if not isinstance(opponent, Player):
            file = as_path(opponent).absolute()
            sources += [file, file.with_suffix(".json")]
    if data is not None:
        inputs["data"] = read_moves(data, board=settings.rules)
        sources += map(Path, inputs["data"].attrs.get("sources", []))
    return Plan(found, settings, inputs, sources)


def _start(settings: Settings, resume: Player | None) -> Start:
    """Refuses a player that this recipe cannot go on from."""
    if resume is None:
        return Start(Player("U", uniform, settings.rules), np.random.default_rng(settings.seed))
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
    # One that was fitted by hand, as in the notebooks, has only its name to go by.
    by_name = (number for number in range(1, 100) if settings.name_of(number) == resume.name)
    done = resume.origin.get("generation") or next(by_name, 0)
    return Start(
        resume, np.random.default_rng([settings.seed, done]), done, resume.origin.get("games", 0)
    )
