from dataclasses import dataclass

import numpy as np

from ttt_data import to_frame, train, winning_moves
from ttt_data.datasets.frames import boards_and_moves
from ttt_data.experiments.recipes import RECIPES, Recipe
from ttt_data.game.graph import position_graph
from ttt_data.learners.generation import Generation, origin
from ttt_data.learners.settings import Settings, setting
from ttt_data.players.models import Table
from ttt_data.players.player import Player
from ttt_data.policy import uniform
from ttt_data.selfplay.games import play


@dataclass(frozen=True, kw_only=True)
class Counting(Settings):
    recipe = "counting"
    games: int = setting(20_000, "Games to play.", low=1, high=1_000_000)


def learn(settings):
    rules, graph = settings.rules, position_graph(settings.rules)
    data = winning_moves(to_frame(play(uniform, uniform, settings.games, settings.seed, rules)))
    boards, moves = boards_and_moves(data)
    counts = np.zeros(graph.boards.shape)
    np.add.at(counts, (graph.find(boards), moves), 1)
    made = origin(settings, generation=1, games=settings.games)
    yield Generation(Player("C", Table(counts, rules), rules, gamma=3, origin=made), data=data)


RECIPES["counting"] = Recipe(f"{__name__}:Counting", "Train C by counting.")
print(train("counting", out="runs/counting").scores)
