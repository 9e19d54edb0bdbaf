"""Teach a classifier tic-tac-toe from its own games, and then prove how good it is.

The names below are the public interface. Each is imported at first use, so that asking a player
for a move needs NumPy alone.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ttt_data.system.version import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from ttt_data.course.course import Course as Course
    from ttt_data.datasets.frames import best_moves as best_moves
    from ttt_data.datasets.frames import to_frame as to_frame
    from ttt_data.datasets.frames import training_set as training_set
    from ttt_data.datasets.frames import winning_moves as winning_moves
    from ttt_data.experiments.charts import plot_lines as plot_lines
    from ttt_data.experiments.charts import plot_sweep as plot_sweep
    from ttt_data.experiments.sweeps import sweep as sweep
    from ttt_data.experiments.training import train as train
    from ttt_data.grading.grade import grade as grade
    from ttt_data.judge.comparisons import compare as compare
    from ttt_data.judge.scores import match as match
    from ttt_data.judge.scores import score as score
    from ttt_data.judge.tables import ceilings as ceilings
    from ttt_data.judge.tables import generalisation as generalisation
    from ttt_data.judge.tables import positions as positions
    from ttt_data.judge.tables import score_table as score_table
    from ttt_data.judge.tournament import tournament as tournament
    from ttt_data.judge.weaknesses import weaknesses as weaknesses
    from ttt_data.opponents.alphabeta import search as search
    from ttt_data.opponents.catalog import load as load
    from ttt_data.opponents.catalog import play_games as play_games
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
    from ttt_data.show.charts import plot_generations as plot_generations
    from ttt_data.show.charts import plot_matrix as plot_matrix
    from ttt_data.show.charts import plot_ratings as plot_ratings
    from ttt_data.yours.agents.adapting import as_player as as_player
    from ttt_data.yours.files.reader import read_moves as read_moves

_HOMES = {
    "opponents.catalog": ["load", "play_games"],
    "show.board": ["Board", "Gallery"],
    "show.charts": ["plot_generations", "plot_matrix", "plot_ratings"],
    "experiments.charts": ["plot_lines", "plot_sweep"],
    "judge.comparisons": ["compare"],
    "course.course": ["Course"],
    "grading.grade": ["grade"],
    "datasets.frames": ["best_moves", "to_frame", "training_set", "winning_moves"],
    "yours.files.reader": ["read_moves"],
    "experiments.sweeps": ["sweep"],
    "experiments.training": ["train"],
    "play.exports.openspiel": ["from_openspiel", "openspiel_bot", "openspiel_game"],
    "play.exports.pettingzoo": ["pettingzoo_agent"],
    "judge.tournament": ["tournament"],
    "judge.scores": ["match", "score"],
    "opponents.alphabeta": ["search"],
    "judge.tables": ["ceilings", "generalisation", "positions", "score_table"],
    "judge.weaknesses": ["weaknesses"],
    "play.exports.export": ["export"],
    "play.replay": ["replay"],
    "play.widget": ["widget"],
    "yours.agents.adapting": ["as_player"],
    "players.fitting": ["fit"],
    "players.player": ["Player"],
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"ttt_data.{home}"), name)
    raise AttributeError(f"module 'ttt_data' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
