"""Teach a classifier tic-tac-toe from its own games, and then prove how good it is.

Every player is a policy: it gives a probability to each move on a board. A board is text, row by
row, with a dot for an empty cell. A move is a cell, counted from 0.

The main names are below. Each has its own help, as in ``help(ttt.train)``.

Players
    `load` one by its name or from a file, make one of your own function or model with
    `as_player`, and save one with `export`.
Data
    `play_games` plays, `to_frame` makes a DataFrame of the moves, and `read_moves` reads your own.
    `expected_moves` is the dataset of endless games.
Training
    `train` runs a whole recipe, such as "classic" or "q-learning", and `sweep` compares settings.
    `training_set` and `fit` are the steps for doing it by hand.
Judging
    `score`, `match` and `tournament` say how good players are, and `weaknesses` where one fails.
Showing
    `Board` draws a position, `widget` lets you play in a notebook, and the `plot_` functions
    draw charts.

Examples
--------
Ask a trained player for a move. X completes the top row:

>>> import ttt_data as ttt
>>> ttt.load("P").move("XX.OO....")
2

Now train a player of your own. Let the random player U play itself, keep the winners' moves, and
fit any scikit-learn classifier to them:

>>> from sklearn.tree import DecisionTreeClassifier
>>> games = ttt.play_games("U", "U", n_games=5000, seed=0)
>>> moves = ttt.winning_moves(ttt.to_frame(games))
>>> inputs, cells, _ = ttt.training_set(moves)
>>> tree = ttt.fit(DecisionTreeClassifier(random_state=0), inputs, cells)
>>> player = ttt.as_player(tree, "tree")

Score it against U. As X, it wins more often than U itself does, but it can still be beaten:

>>> print(f"{ttt.score('U').as_x.win:.0%}")
58%
>>> print(ttt.score(player).as_x.win > 0.7)
True
>>> ttt.weaknesses(player).unbeatable
False
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ttt_data.system.packages import VERSION

__version__ = VERSION

# Type checkers and editors read these imports. At run time, __getattr__ below does their work.
if TYPE_CHECKING:
    from ttt_data.charts.matrix import plot_matrix as plot_matrix
    from ttt_data.charts.score_charts import plot_generations as plot_generations
    from ttt_data.charts.score_charts import plot_ratings as plot_ratings
    from ttt_data.charts.sweep_charts import plot_lines as plot_lines
    from ttt_data.charts.sweep_charts import plot_sweep as plot_sweep
    from ttt_data.charts.units import plot_units as plot_units
    from ttt_data.course.course import Course as Course
    from ttt_data.datasets.frames import to_frame as to_frame
    from ttt_data.datasets.selection import best_moves as best_moves
    from ttt_data.datasets.selection import winning_moves as winning_moves
    from ttt_data.datasets.training_sets import training_set as training_set
    from ttt_data.experiments.sweeps import sweep as sweep
    from ttt_data.experiments.training import train as train
    from ttt_data.files.reader import read_moves as read_moves
    from ttt_data.front.adapting import as_player as as_player
    from ttt_data.front.loading import load as load
    from ttt_data.front.loading import play_games as play_games
    from ttt_data.front.scorer import scorer as scorer
    from ttt_data.front.scores import match as match
    from ttt_data.front.scores import score as score
    from ttt_data.front.scores import weaknesses as weaknesses
    from ttt_data.front.tables import expected_moves as expected_moves
    from ttt_data.front.tables import generalisation as generalisation
    from ttt_data.front.tables import score_table as score_table
    from ttt_data.front.tournament import tournament as tournament
    from ttt_data.grading.grade import grade as grade
    from ttt_data.judge.comparisons import compare as compare
    from ttt_data.judge.tables import ceilings as ceilings
    from ttt_data.judge.tables import positions as positions
    from ttt_data.model_inputs.board_encoder import BoardEncoder as BoardEncoder
    from ttt_data.model_inputs.position_k_fold import PositionKFold as PositionKFold
    from ttt_data.opponents.alphabeta import search as search
    from ttt_data.play.exports.export import export as export
    from ttt_data.play.exports.openspiel import from_openspiel as from_openspiel
    from ttt_data.play.exports.openspiel import openspiel_bot as openspiel_bot
    from ttt_data.play.exports.openspiel import openspiel_game as openspiel_game
    from ttt_data.play.exports.pettingzoo import pettingzoo_agent as pettingzoo_agent
    from ttt_data.play.replay import replay as replay
    from ttt_data.play.widget import widget as widget
    from ttt_data.players.fitting import fit as fit
    from ttt_data.players.player import Player as Player
    from ttt_data.show.board import Board as Board
    from ttt_data.show.board import Gallery as Gallery

# The public interface: each module, and the names that it defines.
_PUBLIC_NAMES = {
    "course.course": ["Course"],
    "datasets.frames": ["to_frame"],
    "datasets.selection": ["best_moves", "winning_moves"],
    "datasets.training_sets": ["training_set"],
    "charts.sweep_charts": ["plot_lines", "plot_sweep"],
    "experiments.sweeps": ["sweep"],
    "experiments.training": ["train"],
    "charts.units": ["plot_units"],
    "files.reader": ["read_moves"],
    "front.adapting": ["as_player"],
    "front.loading": ["load", "play_games"],
    "front.scorer": ["scorer"],
    "front.scores": ["match", "score", "weaknesses"],
    "front.tables": ["expected_moves", "generalisation", "score_table"],
    "front.tournament": ["tournament"],
    "grading.grade": ["grade"],
    "judge.comparisons": ["compare"],
    "judge.tables": ["ceilings", "positions"],
    "model_inputs.board_encoder": ["BoardEncoder"],
    "model_inputs.position_k_fold": ["PositionKFold"],
    "opponents.alphabeta": ["search"],
    "play.exports.export": ["export"],
    "play.exports.openspiel": ["from_openspiel", "openspiel_bot", "openspiel_game"],
    "play.exports.pettingzoo": ["pettingzoo_agent"],
    "play.replay": ["replay"],
    "play.widget": ["widget"],
    "players.fitting": ["fit"],
    "players.player": ["Player"],
    "show.board": ["Board", "Gallery"],
    "charts.score_charts": ["plot_generations", "plot_ratings"],
    "charts.matrix": ["plot_matrix"],
}
__all__ = sorted(name for names in _PUBLIC_NAMES.values() for name in names)


def __getattr__(name: str) -> Any:
    """Import a public name when it is used, so that asking for a move loads NumPy alone."""
    for module_name, names in _PUBLIC_NAMES.items():
        if name in names:
            module = import_module(f"ttt_data.{module_name}")
            return getattr(module, name)
    raise AttributeError(f"module 'ttt_data' has no attribute {name!r}")


def __dir__() -> list[str]:
    """List the public names, for help() and tab completion."""
    return __all__
