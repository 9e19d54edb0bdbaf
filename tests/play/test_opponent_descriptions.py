"""A page says of each opponent only what is known of it."""

import base64
import gzip
import json

import pandas as pd
import pytest

import ttt_data as ttt

MY_GAMES = pd.DataFrame({"moves": ["1 4 2 5 9 6", "5 1 9 2 4 3"]})  # X loses both


def description(player):
    """The label in the menu, and the sentences under it."""
    setup = json.loads(gzip.decompress(base64.b64decode(ttt.widget(player).data)))
    [shown] = setup["players"]
    stop = shown["levels"][shown["level"]]
    return stop["label"] + ". " + stop["about"]


def trained(recipe, **settings):
    if "classifier" not in settings:
        settings |= {"epochs": 1, "layers": (4,)}
    if "data" not in settings or settings["generations"] > 1:
        settings["games"] = 50
    return list(ttt.train(recipe, **settings).players.values())[-1]


def test_a_model_of_a_loser_is_not_said_to_copy_winners_even_after_saving():
    mine = ttt.read_moves(MY_GAMES, moves_of="X")
    ttt.export(trained("classic", data=mine, generations=1), "me.json")
    resumed = trained("classic", data=mine, generations=1, resume="S")
    for player in ("me.json", resumed):
        assert description(player).endswith(
            "A neural network that learned from a dataset of moves."
        )
        assert "winners" not in description(player)


def test_the_generation_after_a_dataset_does_copy_winners():
    assert "copies winners" in description(trained("classic", data=MY_GAMES, generations=2))


@pytest.mark.parametrize(
    ("recipe", "settings", "true", "untrue"),
    [
        ("classic", {"classifier": "forest"}, "A model that", "neural"),
        ("classic", {"classifier": "logistic"}, "A model that", "neural"),
        ("classic", {"keep_draws": True}, "drawn games", "winners"),
        ("monte-carlo", {"data": MY_GAMES}, "a dataset", "its own games"),
    ],
)
def test_the_words_follow_the_settings(recipe, settings, true, untrue):
    words = description(trained(recipe, generations=1, **settings))
    assert true in words
    assert untrue not in words


@pytest.mark.parametrize("name", ["hard", "U", "classic"])
def test_a_name_earns_no_description(name):
    namesake = ttt.Player(name, ttt.load("easy").model, ttt.load("easy").rules)
    assert description(namesake) == f"{name}. A player of someone's own making."


@pytest.mark.slow
@pytest.mark.parametrize("name", ["easy", "medium", "hard", "U", "simple", "minimax", "alphabeta"])
def test_a_built_in_player_is_known_also_from_its_file(name):
    ttt.export(name, f"{name}.json")
    assert description(name).startswith(f"{name}: ")
    assert description(f"{name}.json") == description(name)
