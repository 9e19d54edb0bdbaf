"""What notebooks 2 to 6 say of their own results, with room for another processor's rounding."""

import numpy as np
import pytest
from notebook_cells import Notebook
from sklearn.calibration import calibration_curve
from sklearn.metrics import accuracy_score, recall_score

import ttt_data as ttt

pytestmark = [pytest.mark.verify, pytest.mark.filterwarnings("error::UserWarning")]


def names_after(name, seed=0):
    notebook = Notebook(name)
    lesson = notebook.code[: notebook.code.index(notebook.tagged("attempt")[0])]
    notebook.run(*(source.replace("SEED = 0", f"SEED = {seed}") for source in lesson))
    return notebook.names


@pytest.mark.parametrize("seed", range(3))
def test_gamma_gives_most_of_the_lead_of_l(seed):
    wins = names_after("2-generations", seed)["wins"]
    lead = wins["L"] - wins["S"]
    assert 8 < lead["3"] < 13
    assert lead["inf"] < lead["3"] / 2


@pytest.mark.parametrize("seed", range(3))
def test_the_hand_written_network_learns_what_logistic_regression_cannot(seed):
    names = names_after("3-what-fit-does", seed)
    assert 0.5 < ttt.score(names["linear_player"]).win < 0.6
    assert 0.76 < ttt.score(names["network_player"]).win < 0.84
    too_low, right, too_high = names["curves"].tail(20).mean()
    assert right + 0.2 < min(too_low, too_high)
    overshooting = names["curves"]["learning rate 10"]
    assert overshooting.max() > overshooting[0] + 0.3
    X, y = names["X"], names["y"]
    overshot, _ = names["train"](names["network_gradients"], names["start"], X, y, 10, 200)
    hidden, _ = names["forward"](overshot, X[:10_000])
    assert (hidden == 0).all(axis=0).mean() > 0.3
    assert accuracy_score(names["y_test"], names["guesses"]) > 0.95

    mlp, X = names["mlp"], names["X"][:1000]
    _, ours = names["forward"]([names[name] for name in ("W1", "b1", "W2", "b2")], X)
    assert np.allclose(ours, mlp.predict_proba(X))


@pytest.mark.parametrize("seed", range(3))
def test_overfitting_and_its_cures(seed):
    names = names_after("4-overfitting", seed)
    floor, guessing = names["floor"], names["guessing"]
    assert (floor, guessing) == pytest.approx((1.486153, 1.572116), abs=1e-6)

    losses, by_alpha, by_games = names["losses"], names["by_alpha"], names["by_games"]
    assert losses["training"].iloc[-1] == pytest.approx(1, abs=0.1)
    assert losses["true"].iloc[-1] > 2
    assert by_alpha["true"].idxmin() in by_alpha.index[1:-1]
    stopped_early = losses.loc[names["best_epoch"], "true"]
    assert floor < by_games["true"].iloc[-1] < guessing < stopped_early < by_alpha["true"].min()

    costs = names["costs"]
    small_tests = costs.groupby(costs.index // 50).mean()
    assert small_tests.std() == pytest.approx(0.03, abs=0.007)
    assert small_tests.min() < floor and small_tests.max() > guessing

    played = np.eye(9)[names["fresh_y"]].ravel()
    happened, said = calibration_curve(played, names["s_probabilities"].ravel(), n_bins=10)
    assert np.allclose(happened[:4], said[:4], atol=0.02)
    overfitted = names["overfitted"]
    assert ttt.score(overfitted).win > 0.55
    said = overfitted.predict_proba(names["fresh_X"]).ravel()
    happened, _ = calibration_curve(played, said, n_bins=10)
    assert happened[7] < 0.45

    threats, boards = names["test_threats"], names["test_boards"]
    assert recall_score(threats, names["logistic"].predict(boards), pos_label=False) < 0.45
    assert names["network"].score(boards, threats) > 0.98
    assert names["ideal_wins"] == pytest.approx(0.9488, abs=0.001)


def test_accuracy_and_wins_disagree():
    names = names_after("5-how-good")
    assert (names["guessing"], names["highest"]) == pytest.approx((0.257549, 0.345635), abs=1e-6)
    accuracy, win = names["results"]["mean_test_accuracy"], names["results"]["mean_test_win"]
    assert accuracy.idxmax() == 10 and win.is_monotonic_increasing
    assert abs(accuracy[6] - accuracy[16]) < 0.01 and win[16] > win[6] + 0.04
    assert accuracy[2] < names["guessing"] and win[2] > 0.5


def test_the_experiments_end_as_they_are_told():
    names = names_after("6-experiments")
    gains, margins = names["gains"], names["margins"]
    assert (names["differences"]["symmetries"] > 0).all()
    assert -1.5 < gains["keep draws"] + margins["keep draws"] < 0
    assert abs(gains["other start"]) < margins["other start"]
    assert names["more_games"]["logistic"][3] < names["more_games"]["network"][2]

    unfair, fair = (ttt.compare(names[name], 3, 1, "win").iloc[0] for name in ("unfair", "fair"))
    assert fair["high"] < unfair["difference"] / 2
