import errno
from dataclasses import fields
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from common import ROOT, TINY, files_in
from sklearn.ensemble import StackingClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

import ttt_data as ttt
from ttt_data.experiments.recipes import RECIPES
from ttt_data.learners import classic


@pytest.mark.slow
@pytest.mark.parametrize("recipe", TINY)
def test_the_same_seed_gives_the_same_files_and_another_does_not(recipe):
    for folder, seed in (("a", 1), ("b", 1), ("c", 2)):
        ttt.train(recipe, out=folder, seed=seed, **TINY[recipe])
    a, b, c = ({p.name: v for p, v in files_in(folder).items()} for folder in "abc")
    assert a == b
    assert a["scores.csv"] != c["scores.csv"]


@pytest.mark.parametrize("recipe", TINY)
@pytest.mark.usefixtures("no_chart")
def test_resuming_goes_on_from_a_checkpoint(recipe):
    first = ttt.train(recipe, out="run", **TINY[recipe]).scores.iloc[-1]
    checkpoint = next(Path("run/checkpoints").glob("*-002.json"))
    scores = ttt.train(recipe, resume=checkpoint, **TINY[recipe]).scores
    assert scores["generation"].tolist() == [0, 3, 4]
    assert scores["games"].iloc[-1] == 2 * first["games"]


@pytest.mark.parametrize(("recipe", "name"), [("q-learning", "Q"), ("double-dqn", "DDQN")])
def test_resuming_keeps_what_was_learned(recipe, name):
    run = ttt.train(recipe, resume=name, games=10, generations=1)
    assert run.scores["optimal_share"].iloc[-1] > 0.98


@pytest.mark.usefixtures("no_chart")
def test_resuming_in_place_keeps_the_earlier_players():
    ttt.train("classic", out="run", **TINY["classic"])
    run = ttt.train(
        "classic", resume="run/models/L.joblib", out="run", force=True, **TINY["classic"]
    )
    assert {path.stem for path in Path("run/models").iterdir()} == {"S", "L", "L2", "L3"}
    assert run.players["L3"].origin["settings"]["resume"] == "L"
    by_hand = ttt.as_player(run.players["L2"].estimator, "L2")
    assert list(ttt.train("classic", resume=by_hand, **TINY["classic"]).players) == ["L3", "L4"]


def test_a_late_generation_that_only_draws_ends_the_run_and_loses_nothing(monkeypatch):
    self_play = classic.self_play

    players = iter(["U", "S", "minimax"])

    def draw_after_l(_, *rest, **keywords):
        return self_play(ttt.load(next(players)), *rest, **keywords)

    monkeypatch.setattr(classic, "self_play", draw_after_l)
    with pytest.warns(UserWarning, match="only draws"):
        assert list(ttt.train("classic", generations=5, **TINY["classic"]).players) == ["S", "L"]


def test_practice_gives_up_where_o_must_lose():
    assert len(ttt.train("rollout", board="2x2x2", generations=1, practice=500).scores) < 30


@pytest.mark.slow
def test_a_long_run_thins_out_its_checkpoints():
    ttt.train("q-learning", board="2x2x2", games=43, generations=43, out="run")
    kept = sorted(int(path.stem[2:]) for path in Path("run/checkpoints").iterdir())
    assert kept == [*range(1, 21), 40, 43]


@pytest.mark.slow
def test_a_run_has_the_promised_files():
    run = ttt.train("classic", out="run", generations=3, **TINY["classic"])
    assert list(run.players) == ["S", "L", "L2"]
    expected = {"scores.csv", "scores.png", "data/S.csv.gz", "models/L.joblib", "models/L2.json"}
    assert expected <= {path.relative_to("run").as_posix() for path in files_in("run")}
    assert ttt.read_moves("run/data/L.csv.gz").equals(run.data["L"])

    Path("run/models/mine.json").write_text("mine")
    with pytest.raises(ValueError, match="--force"):
        ttt.train("classic", out="run", **TINY["classic"])
    ttt.train("classic", out="run", force=True, **TINY["classic"])
    assert {path.stem for path in Path("run/models").iterdir()} == {"S", "L", "mine"}


@pytest.mark.parametrize("classifier", ["mlp", "logistic", "forest", KNeighborsClassifier(2)])
@pytest.mark.usefixtures("no_chart")
def test_one_game_still_gives_nine_outputs(classifier, boards):
    run = ttt.train("classic", games=1, seed=1, generations=1, classifier=classifier, out="run")
    assert len(run.data["S"]) <= 5
    assert joblib.load("run/models/S.joblib").classes_.tolist() == list(range(9))
    for suffix in ("json", "joblib"):
        assert np.allclose(ttt.load(f"run/models/S.{suffix}")(boards), run.players["S"](boards))


def test_no_decisive_game_is_an_error_that_says_so():
    drawn = ttt.to_frame(ttt.play_games("minimax", "minimax", 20))
    with pytest.raises(ValueError, match="no decisive game"):
        ttt.train("classic", data=drawn)
    run = ttt.train("classic", data=drawn, keep_draws=True, generations=1, epochs=1)
    assert len(run.data["S"]) == 20 * 9


@pytest.mark.slow
def test_the_switches_change_the_data_as_they_say(monkeypatch):
    def rows(**switches):
        return ttt.train("classic", **TINY["classic"], **switches).scores["rows"].tolist()[1:]

    plain = rows()
    assert rows(symmetries=True)[0] == 8 * plain[0]
    assert rows(keep_data=True) == [plain[0], sum(plain)]
    assert (rows(keep_draws=True)[0] - plain[0]) % 9 == 0
    assert rows(randomness=1) == rows(gamma=0)
    monkeypatch.setattr("ttt_data.learners.self_play_data.GAMES_PER_CHUNK", 100)
    folded = ttt.train("classic", **TINY["classic"]).data["S"]
    assert folded["count"].sum() > len(folded)
    assert 3 * 200 < folded["count"].sum() < 5 * 300


@pytest.mark.usefixtures("no_chart")
def test_ctrl_c_inside_a_fit_stops_the_run_and_spares_earlier_files(monkeypatch):
    ttt.train("classic", out="run", **TINY["classic"])
    before = files_in("run")

    def interrupt(*_):
        raise KeyboardInterrupt

    # Called inside the block in which scikit-learn swallows the interrupt.
    monkeypatch.setattr(MLPClassifier, "_update_no_improvement_count", interrupt)
    with pytest.raises(KeyboardInterrupt):
        ttt.train("classic", out="run", force=True, seed=1, **TINY["classic"])
    assert files_in("run") == before


@pytest.mark.usefixtures("no_chart")
def test_a_full_disk_spares_earlier_files(monkeypatch):
    ttt.train("classic", out="run", **TINY["classic"])
    before, open_file = files_in("run"), Path.open

    def open_until_full(path, mode="r", *rest, **more):
        if path.parent.name == "data" and mode == "xb":
            path.touch()
            raise OSError(errno.ENOSPC, "No space left on device")
        return open_file(path, mode, *rest, **more)

    monkeypatch.setattr(Path, "open", open_until_full)
    with pytest.raises(OSError, match=r"No space.*S\.csv\.gz"):
        ttt.train("classic", out="run", force=True, seed=1, **TINY["classic"])
    assert {p: v for p, v in files_in("run").items() if "checkpoints-2" not in p.parts} == before


@pytest.mark.parametrize(
    ("recipe", "settings", "cause"),
    [
        ("classics", {}, "Choose from: classic"),
        ("classic", {"gama": 2}, "Choose from: .*gamma"),
        ("classic", {"games": 0}, "games must be"),
        ("classic", {"games": 10**12}, "100,000,000"),
        ("classic", {"gamma": "nan"}, "gamma must be"),
        ("classic", {"layers": "0x3"}, "layers"),
        ("classic", {"seed": -1}, "seed"),
        ("classic", {"classifier": "svm"}, "predict_proba"),
        ("classic", {"board": "7x7x4", "games": 10**7}, "fit in memory"),
        ("classic", {"board": "4x4x4", "classifier": "forest"}, "too large for a table"),
        ("rollout", {"board": "5x5x4", "practice": 1}, "too many games"),
        ("rollout", {"board": "5x5x4", "own_games": 0, "width": 10**5}, "at most"),
        ("rollout", {"resume": "P", "layers": 8}, "other layers"),
        ("rollout", {"opponent": "U"}, "takes no opponent"),
        ("q-learning", {"board": "4x4x4"}, "Use a network"),
        ("q-learning", {"discount": 1.5}, "discount"),
        ("q-learning", {"resume": "DQN"}, "another kind"),
        ("q-learning", {"resume": "Q", "board": "3x4x3"}, "plays on 3x3x3"),
        ("q-learning", {"opponent": "P-3x4x3"}, "plays on 3x4x3"),
        ("double-dqn", {"target_network": False}, "needs the target network"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(recipe, settings, cause):
    with pytest.raises(ValueError, match=cause):
        ttt.train(recipe, out="run", **settings)
    assert not Path("run").exists()


def test_rollout_plays_a_small_board_perfectly_and_stops_by_itself():
    scores = ttt.train("rollout", board="2x3x3", layers=64).scores
    assert scores["optimal_share"].iloc[-1] == 1
    assert len(scores) < 15


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["lbfgs", "adam"])
def test_practice_on_lost_lines_ends_when_none_is_left(solver):
    settings = {"width": 20, "generations": 2, "practice": 60, "tie_break": False}
    run = ttt.train("rollout", solver=solver, **settings)
    assert not ttt.weaknesses(run.generations[2]).unbeatable
    assert ttt.weaknesses(run.players["P"]).unbeatable


@pytest.mark.slow
@pytest.mark.parametrize(
    ("recipe", "settings"),
    [
        ("classic", TINY["classic"]),
        ("rollout", {"generations": 1, "layers": 8, "own_games": 3}),
        ("dqn", {"games": 20, "generations": 1}),
    ],
)
def test_recipes_work_on_a_large_board(recipe, settings):
    run = ttt.train(recipe, board="7x7x4", out="run", **settings)
    assert not pd.read_csv("run/scores.csv")["exact"].any()
    assert all(data.shape[1] == 4 + 3 * 49 for data in run.data.values())
    for path in Path("run/models").iterdir():
        assert ttt.load(path).probabilities(["." * 49]).shape == (1, 49)


@pytest.mark.usefixtures("no_chart")
def test_monte_carlo_learns_from_a_file_of_games(run):
    games = ROOT / "data" / "example-games.csv"
    run("train", "monte-carlo", "--from", games, "--generations=1", "--epochs=20", "--out=run")
    player = ttt.load("run/models/M.joblib")
    assert player.origin["games"] == 0 and ttt.score(player).as_x.win > 0.8
    assert joblib.load("run/models/M.joblib").loss_curve_ == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("recipe", "switch"),
    [
        (recipe, spec.name)
        for recipe in TINY
        for spec in fields(RECIPES[recipe].settings)
        if spec.type is bool and recipe != "double-dqn"
    ],
)
def test_every_switch_changes_the_player(recipe, switch):
    settings = {} if recipe == "rollout" else dict(TINY[recipe])  # it breaks ties only at the end
    settings |= {"games": 1000} if recipe == "dqn" else {}
    on, off = (
        ttt.train(recipe, **settings, **{switch: each}).generations[-1] for each in (True, False)
    )
    boards = np.eye(on.rules.cells, dtype=np.int8)
    assert (on.model.outputs(boards) != off.model.outputs(boards)).any()


@pytest.mark.parametrize(
    ("change", "cause"), [({"x1": 7}, "0 nor 1"), ({f"y{n}": 0 for n in range(1, 10)}, "no move")]
)
def test_a_dataframe_gets_the_checks_of_a_file(change, cause, moves):
    with pytest.raises(ValueError, match=cause):
        ttt.train("classic", data=moves.assign(**change))
    with pytest.raises(ValueError, match="only 0 and 1"):
        ttt.training_set(moves.assign(**change))


def test_lower_case_marks_mean_the_same(moves):
    lower = moves.assign(player=moves["player"].str.lower(), winner=moves["winner"].str.lower())
    assert ttt.winning_moves(lower)["ply"].equals(ttt.winning_moves(moves)["ply"])
    with pytest.raises(ValueError, match="holds 'me'"):
        ttt.winning_moves(moves.assign(winner="me"))


@pytest.mark.filterwarnings("ignore")
def test_a_stacking_classifier_is_a_classifier():
    stack = StackingClassifier([("tree", DecisionTreeClassifier())])
    assert ttt.train("classic", classifier=stack, games=200, generations=1).scores["win"][1] > 0.4
