"""Describe each recipe's settings, for both `ttt train RECIPE --help` and `help(ttt.train)`."""

import textwrap
from dataclasses import fields

from ttt_data.experiments.recipes import RECIPES, Recipe
from ttt_data.learners.settings import json_value

DEFAULTS_NOTE = "The defaults shown are for 3x3."
INPUT_HELP = {
    "resume": "Go on from this player.",
    "opponent": "Train against this player, in place of self-play.",
    "data": "Learn the first generation from these moves, chosen as from its own games: "
    "classic keeps only the winners' rows.",
}
LINE_CHARACTERS = 92  # help() indents a docstring, and this keeps its lines under 100


def describe_settings(recipe: Recipe) -> dict[str, str]:
    """Return, for each setting of a recipe, a text that says what it does and gives its default."""
    # A recipe can adapt its defaults to the board, so the dataclass alone may not have them.
    defaults = recipe.settings.make()

    descriptions = {}
    for setting in fields(defaults):
        default = json_value(getattr(defaults, setting.name))
        descriptions[setting.name] = f"{setting.metadata['about']} Default: {default}."
    return descriptions


def describe_inputs(recipe: Recipe) -> dict[str, str]:
    """Return, for each input that a recipe takes, a text that says what it does."""
    return {name: text for name, text in INPUT_HELP.items() if recipe.takes(name)}


def describe_all_recipes() -> str:
    """Return a text that lists every recipe with its settings and inputs.

    This imports every learner, and scikit-learn with them, which takes a second.
    """
    paragraphs = [f"These are the recipes, with their settings and inputs. {DEFAULTS_NOTE}"]
    for name, recipe in RECIPES.items():
        paragraphs.append(f'"{name}": {recipe.about}')
        try:
            paragraphs.append(_bullet_list(describe_settings(recipe) | describe_inputs(recipe)))
        except Exception:
            # A learner that someone is adding may be unfinished, or still being imported. That
            # must not keep `train` from loading. Any fault in it shows when it is trained.
            paragraphs.append(f"See `ttt train {name} --help` for its settings.")
    return "\n\n".join(paragraphs)


def _bullet_list(descriptions: dict[str, str]) -> str:
    """Return a line "- name: description" for each entry, wrapped where it is long."""
    bullets = [
        textwrap.fill(
            f"- {name}: {description}",
            width=LINE_CHARACTERS,
            subsequent_indent="  ",
            break_on_hyphens=False,
        )
        for name, description in descriptions.items()
    ]
    return "\n".join(bullets)
