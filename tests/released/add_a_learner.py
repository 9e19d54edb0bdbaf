from dataclasses import dataclass

import numpy as np

from ttt_data import play_games, to_frame, train, winning_moves
from ttt_data.datasets.frames import boards_and_moves
from ttt_data.experiments.recipes import RECIPES, Recipe
from ttt_data.game.graph import position_graph
from ttt_data.learners.generation import Generation
from ttt_data.learners.settings import Settings, setting
from ttt_data.players.models import Table
from ttt_data.players.player import Player


@dataclass(frozen=True, kw_only=True)
class Counting(Settings):
    recipe = "counting"
    games: int = setting(20_000, "Games to play.", low=1, high=1_000_000)


def learn(settings, start):
    graph = position_graph(settings.rules)
    games = play_games(start.player, start.player, settings.games, start.rng)
    data = winning_moves(to_frame(games))
    boards, moves = boards_and_moves(data)
    counts = np.zeros(graph.boards.shape)
    np.add.at(counts, (graph.find(boards), moves), 1)
    player = Player("C", Table(counts, settings.rules), settings.rules, gamma=3)
    yield Generation(player, data=data, games=settings.games)


RECIPES["counting"] = Recipe(f"{__name__}:Counting", "Train C by counting.")
print(train("counting", out="runs/counting").scores)
