"""Settings are checked even in a file like this one, where every annotation is only a string."""

from __future__ import annotations

from dataclasses import dataclass, fields

import pytest

import ttt_data as ttt
from ttt_data.experiments.grid import plan_runs
from ttt_data.learners.settings import Settings, setting, setting_type


@dataclass(frozen=True, kw_only=True)
class Postponed(Settings):
    recipe = "postponed"

    games: int = setting(10, "Play this many games.", low=1, high=1000)
    share: float = setting(0.5, "Keep this share of them.", low=0, high=1)
    mirror: bool = setting(False, "Also mirror them.")


def test_a_type_is_recognised_by_its_name():
    specs = fields(Postponed)[-3:]
    assert [spec.type for spec in specs] == ["int", "float", "bool"]
    assert [setting_type(spec) for spec in specs] == [int, float, bool]


def test_text_is_converted_to_the_type_of_its_field():
    settings = Postponed.make(games="1e2", share="1", mirror="no")
    assert settings.games == 100 and type(settings.games) is int
    assert settings.share == 1 and type(settings.share) is float
    assert settings.mirror is False


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"games": 0}, "games must be a whole number from 1 to 1,000"),
        ({"games": 2.5}, "games must be a whole number"),
        ({"games": True}, "games must be a number, not True"),
        ({"share": 1.5}, "share must be a number from 0 to 1"),
        ({"share": "half"}, "share must be a number"),
        ({"mirror": "maybe"}, "mirror must be true or false"),
    ],
)
def test_a_bad_value_is_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        Postponed.make(**given)


def test_a_setting_that_has_no_effect_is_refused(moves):
    with pytest.raises(ValueError, match="layers has no effect"):
        ttt.sweep("classic", {"layers": [8, 16]}, classifier="logistic")
    with pytest.raises(ValueError, match="epochs has no effect"):
        ttt.train("classic", classifier="forest", epochs=3)
    with pytest.raises(ValueError, match="games has no effect"):
        ttt.train("monte-carlo", data=moves, generations=1, games=5)


def test_a_sweep_may_fix_a_setting_that_only_some_of_its_arms_use():
    _, plans = plan_runs("classic", {"classifier": ["mlp", "forest"]}, 1, {"epochs": 3})
    assert [plan.settings.epochs for plan in plans] == [3, 3]
