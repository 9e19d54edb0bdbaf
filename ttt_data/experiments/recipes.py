"""List the recipes by name, and turn a recipe and its settings into a plan, ready to run."""

import inspect
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from ttt_data.datasets.training_sets import NothingToLearn
from ttt_data.files.reader import read_moves
from ttt_data.front.loading import load
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.settings import Settings
from ttt_data.players.player import Player
from ttt_data.players.source import is_estimator
from ttt_data.policy import uniform
from ttt_data.system.packages import library_versions
from ttt_data.system.storage import as_path

# A run that finds nothing more to learn after so many generations has collapsed, and what it has
# is worth keeping. If that happens sooner, it is an error.
MIN_GENERATIONS_TO_KEEP = 2
MAX_NAMED_GENERATIONS = 99  # how far we search for the generation that a name such as L7 stands for


@dataclass(frozen=True)
class Recipe:
    """A way to train: a settings class, and the function `learn` in the same module.

    The module is imported at first use, because importing scikit-learn takes a second.

    Parameters
    ----------
    place : str
        Where the settings class is, as "module:Class".
    about : str
        One sentence that says what the recipe trains, for the help.
    """

    place: str
    about: str

    @property
    def settings(self) -> type[Settings]:
        """The recipe's settings class."""
        settings_class: type[Settings] = resolve_name(self.place)
        return settings_class

    @property
    def learn(self) -> Callable[..., Iterator[Generation]]:
        """The recipe's learner: a function that yields one generation after another."""
        module = sys.modules[self.settings.__module__]
        learner: Callable[..., Iterator[Generation]] = module.learn
        return learner

    def takes(self, name: str) -> bool:
        """Return whether the recipe accepts this input: "resume", "data" or "opponent"."""
        return name == "resume" or name in inspect.signature(self.learn).parameters


RECIPES = {
    "classic": Recipe(
        place="ttt_data.learners.classic:Classic",
        about="Train S and L on winning moves.",
    ),
    "monte-carlo": Recipe(
        place="ttt_data.learners.monte_carlo:MonteCarlo",
        about="Train M on the moves that end best on average.",
    ),
    "rollout": Recipe(
        place="ttt_data.learners.rollout.recipe:Rollout",
        about="Train P by trying every move.",
    ),
    "coached": Recipe(
        place="ttt_data.learners.coached.recipe:Coached",
        about="Train P with a coach, on large boards.",
    ),
    "q-learning": Recipe(
        place="ttt_data.learners.q_learning:QLearning",
        about="Train Q, a table of values.",
    ),
    "dqn": Recipe(
        place="ttt_data.learners.dqn:Dqn",
        about="Train DQN, a small network of move values.",
    ),
    "double-dqn": Recipe(
        place="ttt_data.learners.dqn:DoubleDqn",
        about="Train DDQN, a Double DQN.",
    ),
}


@dataclass(frozen=True)
class Plan:
    """A run that is ready to start: its settings are checked, and its inputs are loaded."""

    learn: Callable[..., Iterator[Generation]]  # itself, as a worker may not find it by its name
    settings: Settings
    inputs: dict[str, Any]  # those of "resume", "opponent" and "data" that were given
    input_files: list[Path]  # the files of the data and the opponent, which a run must not destroy
    without_effect: dict[str, str]  # the settings that were changed and do nothing, and why

    def generations(self) -> Iterator[Generation]:
        """Train, and yield each generation with its player named and its origin recorded."""
        inputs = dict(self.inputs)
        start = _starting_point(self.settings, resumed=inputs.pop("resume", None))
        learned = self.learn(self.settings, start, **inputs)

        names: list[str] = []
        games_played = 0
        try:
            for number, generation in enumerate(learned, start=start.generations + 1):
                games_played += generation.games
                player = self._label_player(generation.player, number, start.games + games_played)
                names.append(player.name)
                yield replace(generation, player=player)
        except NothingToLearn:
            if len(names) < MIN_GENERATIONS_TO_KEEP:
                raise
            warnings.warn(f"Stopping at {names[-1]}: it only draws against itself.", stacklevel=2)

    def _label_player(self, player: Player, generation: int, games: int) -> Player:
        """Return a copy of the player, with its name and the record of how it was made."""
        name = self.settings.name_of(generation) or player.name
        origin = {
            "recipe": self.settings.recipe,
            "settings": self.settings.plain() | self._describe_inputs(),
            "seed": self.settings.seed,
            "generation": generation,
            "games": games,  # of all generations so far
            "versions": library_versions(),
        }
        return replace(player, name=name, origin=origin)

    def _describe_inputs(self) -> dict[str, str]:
        """Return each input as a short text: a player's name, or a dataset's size."""
        return {
            name: value.name if isinstance(value, Player) else f"{len(value):,} rows"
            for name, value in self.inputs.items()
        }


def make_plan(
    recipe: str,
    resume: Any = None,
    data: Any = None,
    opponent: Any = None,
    agent_options: dict[str, Any] | None = None,
    **given: Any,
) -> Plan:
    """Check the `given` settings of a recipe, load its inputs, and return the plan for a run.

    `agent_options` are the options of `load` that say how the opponent works, such as `inputs`.
    """
    if isinstance(opponent, str) and opponent == "self":
        opponent = None
    _check_recipe_and_inputs(recipe, resume=resume, data=data, opponent=opponent)

    given, parameters = split_parameters(given)
    chosen = set(given)  # before any are inherited
    inputs: dict[str, Any] = {}
    if resume is not None:
        inputs["resume"] = load(resume, lookahead=0)
        for name, value in _inherited_settings(inputs["resume"], recipe).items():
            given.setdefault(name, value)

    input_files = []
    if data is not None:
        inputs["data"] = read_moves(data, board=given.get("board", TIC_TAC_TOE))
        input_files += [Path(source) for source in inputs["data"].attrs.get("sources", [])]
        given.setdefault("board", inputs["data"].attrs["board"])  # saved games name their own

    settings = RECIPES[recipe].settings.make(**given)
    if resume is not None:
        _check_can_resume(inputs["resume"], settings)

    if opponent is not None:
        inputs["opponent"] = load(opponent, board=settings.rules, **agent_options or {})
        if isinstance(opponent, str | Path):
            file = as_path(opponent).absolute()
            input_files += [file, file.with_suffix(".json")]  # a .joblib has a .json beside it

    defaults = settings.make(board=settings.board)
    without_effect = {
        name: reason
        for name, reason in settings.without_effect(inputs).items()
        if name in chosen and getattr(settings, name) != getattr(defaults, name)
    }
    for name, its_parameters in parameters.items():
        tuned = with_parameters(name, settings.estimator(name), its_parameters)
        settings = replace(settings, **{name: tuned})
    return Plan(RECIPES[recipe].learn, settings, inputs, input_files, without_effect)


def split_parameters(given: dict[str, Any]) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """Return the plain settings, and those such as `classifier__alpha` under their estimator."""
    plain = {}
    parameters: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, value in given.items():
        name, _, parameter = key.partition("__")
        if parameter:
            parameters[name][parameter] = value
        else:
            plain[key] = value
    return plain, parameters


def with_parameters(name: str, estimator: Any, parameters: dict[str, Any]) -> Any:
    """Return an unfitted copy of the estimator, with these parameters."""
    if not is_estimator(estimator):
        raise ValueError(
            f"{name}__{next(iter(parameters))} is a parameter of {name}, so {name} must be a "
            "setting that holds a scikit-learn estimator."
        )
    from sklearn.base import clone  # scikit-learn is loaded by now

    return clone(estimator).set_params(**parameters)


def check_settings_have_effect(plans: list[Plan]) -> None:
    """Raise a ValueError if a setting was changed, and does nothing in any of these runs."""
    for plan in plans:
        for name, reason in plan.without_effect.items():
            value = getattr(plan.settings, name)
            alike = [other for other in plans if getattr(other.settings, name) == value]
            if all(name in other.settings.without_effect(other.inputs) for other in alike):
                raise ValueError(f"The setting {name} has no effect here: {reason}. Leave it out.")


def _check_recipe_and_inputs(recipe: str, **inputs: Any) -> None:
    """Raise a ValueError unless the recipe exists, and takes each input that is not None."""
    if not isinstance(recipe, str) or recipe not in RECIPES:
        raise ValueError(f"There is no recipe {recipe!r}. Choose from: {', '.join(RECIPES)}.")

    for name, value in inputs.items():
        if value is not None and not RECIPES[recipe].takes(name):
            raise ValueError(f"The {recipe} recipe takes no {name}.")


def _inherited_settings(player: Player, recipe: str) -> dict[str, Any]:
    """Return the settings that describe a resumed player itself, and so carry over by default."""
    settings: dict[str, Any] = {"board": str(player.rules)}
    if player.network and player.origin.get("recipe") == recipe:
        # A linear model has no hidden layer, but the setting needs at least one size.
        settings["layers"] = player.network.hidden_layer_sizes or (1,)
        settings["encoding"] = player.network.encoding
    return settings


def _check_can_resume(player: Player, settings: Settings) -> None:
    """Raise a ValueError unless this recipe can go on from the player, on this board."""
    if player.rules != settings.rules:
        raise ValueError(
            f"{player.name} plays on {player.rules}, not {settings.rules}. "
            f"Resume it with --board {player.rules}."
        )
    if player.origin.get("recipe") not in (settings.recipe, *settings.also_resumes):
        raise ValueError(
            f"{player.name} is another kind of player. "
            f"Resume from one that {settings.recipe} trained."
        )


def _starting_point(settings: Settings, resumed: Player | None) -> Start:
    """Return where training begins: at the random player U, or at the resumed player."""
    if resumed is None:
        random_player = Player("U", uniform, settings.rules)
        return Start(random_player, np.random.default_rng(settings.seed))

    generations_done = _generation_number(resumed, settings)
    games_done = resumed.origin.get("games", 0)
    # The generation is part of the seed, so that the earlier random draws are not repeated.
    rng = np.random.default_rng([settings.seed, generations_done])
    return Start(resumed, rng, generations_done, games_done)


def _generation_number(player: Player, settings: Settings) -> int:
    """Return which generation a player is, or 0 if that is unknown."""
    recorded: int | None = player.origin.get("generation")
    if recorded:
        return recorded

    # A player that was fitted by hand, as in the notebooks, has only its name to go by.
    for number in range(1, MAX_NAMED_GENERATIONS + 1):
        if settings.name_of(number) == player.name:
            return number
    return 0
