"""The public function `train`, whose help lists every recipe.

Importing this module imports every learner and scikit-learn, to write that help. So the command
line and a sweep's workers do not import it, and use `runs.py` directly.
"""

import inspect
from typing import Any

from ttt_data.experiments.recipe_help import describe_all_recipes
from ttt_data.experiments.recipes import check_settings_have_effect, make_plan
from ttt_data.experiments.runs import Report, Run, run_in_folder, run_plan
from ttt_data.system.storage import PathLike, as_path


def train(
    recipe: str,
    *,
    out: PathLike | None = None,
    force: bool = False,
    report: Report | None = None,
    **settings: Any,
) -> Run:
    """Train players by a recipe, and score each generation.

    Parameters
    ----------
    recipe : str
        The way to train, such as "classic" or "q-learning". The Notes list them all.
    out : str or Path, default=None
        A folder for the players, their data, their scores and the checkpoints. By default no file
        is written.
    force : bool, default=False
        Whether to overwrite an earlier run in that folder.
    report : callable, default=None
        A function to call as each generation finishes, with its row of scores as a dict. It takes
        the place of the progress bar.
    **settings : dict
        The recipe's settings, such as ``games=5000``, and its inputs. The Notes list those of each
        recipe. Give `layers` as a tuple or as text: ``(128, 128)`` or ``"128x128"``.

        - `resume` is a player to train further: a Player, a name or a path. The board and the
          layers come from it, and `games` and `generations` say how much more to do.
        - `opponent` is a player to train against, in place of self-play.
        - `data` is a DataFrame or a file of moves. The first generation learns from those, and
          plays no games. The classic recipe keeps only the winners' rows of them, and any whose
          winner is unknown. The Monte Carlo recipe keeps the moves with the best mean result.

    Returns
    -------
    Run
        Its `players` are the trained players by name. Its `scores` are a DataFrame with a row for
        the random player U, and then one for each generation. The columns are `generation`,
        `games` and those of `score_table`, such as `win`. ``help(run)`` describes the rest.

    See Also
    --------
    sweep : Train with several settings and seeds.
    plot_generations : Draw a run's scores.
    export : Save a player.

    Notes
    -----
    {recipes}

    Examples
    --------
    >>> import ttt_data as ttt
    >>> run = ttt.train("q-learning", games=200, generations=2)
    >>> run.scores[["player", "generation", "games"]]
      player  generation  games
    0      U           0      0
    1      Q           1    100
    2      Q           2    200
    >>> list(run.players)
    ['Q']
    """
    training_plan = make_plan(recipe, **settings)
    check_settings_have_effect([training_plan])
    if report is not None and not callable(report):
        raise ValueError(f"report must be a function of a row of scores, not {report!r:.80}.")

    if out is None:
        return run_plan(training_plan, report=report)
    return run_in_folder(
        training_plan, as_path(out), force=force, report=report, keep_generations=True
    )


def _insert_recipes(docstring: str) -> str:
    """Return the docstring with the list of all recipes in place of "{recipes}"."""
    unindented = inspect.cleandoc(docstring) + "\n"
    return unindented.replace("{recipes}", describe_all_recipes())


if train.__doc__:  # `python -OO` removes docstrings
    train.__doc__ = _insert_recipes(train.__doc__)
