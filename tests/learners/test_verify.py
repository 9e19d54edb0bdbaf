"""Full-size training on many seeds: make verify. Each test prints the figures in the docs."""

import numpy as np
import pytest

import ttt_data as ttt

pytestmark = pytest.mark.verify


def train(recipe, seed, **settings):
    run = ttt.train(recipe, seed=seed, **settings)
    scores = run.scores
    safe = scores[scores["worst_case_loss_x"] + scores["worst_case_loss_o"] == 0]
    print(f"\n{recipe} {settings}, seed {seed}: {run.seconds:.1f} s")
    print(f"unbeatable at these numbers of games: {safe['games'].tolist()}")
    print(scores[["player", "games", "win", "optimal_share"]].tail(2).to_string(index=False))
    return run, scores.iloc[-1], safe


@pytest.mark.parametrize("seed", range(5))
def test_classic(seed):
    run, last, _ = train("classic", seed)
    assert run.scores["win"][1] >= 0.78 and last["win"] >= 0.91
    duel = ttt.match(run.players["L"], run.players["S"])
    assert duel.as_x.win + duel.as_o.win > duel.as_x.loss + duel.as_o.loss


def test_classic_collapses_past_l():
    table = ttt.sweep("classic", {}, seeds=3, generations=5, cache=None)
    means = table.groupby("generation")[["win_o", "positions"]].mean()
    assert means["win_o"][5] < means["win_o"][2] - 0.1
    assert means["positions"][5] < means["positions"][2] / 5


@pytest.mark.parametrize("seed", range(10))
def test_monte_carlo(seed):
    _, last, safe = train("monte-carlo", seed)
    assert last["win"] >= 0.95 and last["optimal_share"] >= 0.99 and last.name in safe.index


@pytest.mark.parametrize("seed", range(10))
def test_monte_carlo_never_collapses(seed):
    wins = train("monte-carlo", seed, generations=12)[0].scores["win"][3:]
    print(f"fewest wins from the third generation on: {wins.min():.2%}")
    assert wins.min() >= 0.93


@pytest.mark.parametrize("seed", range(3))
def test_winning_moves_stay_beatable_on_monte_carlos_kind_of_games(seed):
    alike = {"games": 200_000, "generations": 5, "randomness": 0.5, "symmetries": True}
    assert train("classic", seed, gamma=np.inf, epochs=15, **alike)[2].empty


@pytest.mark.parametrize("seed", range(10))
def test_rollout(seed, boards):
    run, last, safe = train("rollout", seed)
    assert last["optimal_share"] == 1 and last.name in safe.index
    assert [last["win_x"], last["win_o"]] == pytest.approx([191 / 192, 866 / 945], abs=1e-12)
    assert last["games"] < 100_000
    score = ttt.score(run.players["P"])
    assert score.wins_passed_up == score.blocks_missed == 0
    unmasked_moves = run.players["P"].network.outputs(boards).argmax(axis=1)
    assert (unmasked_moves == run.players["P"](boards).argmax(axis=1)).all()
    assert sum(array.size for layer in run.players["P"].network.layers for array in layer) <= 700


def test_rollout_with_16_units():
    shares = [train("rollout", seed, layers=16)[1]["optimal_share"] for seed in range(10)]
    assert shares.count(1) >= 8


def test_rollout_with_adam():
    last = train("rollout", 0, solver="adam")[1]
    assert [last["optimal_share"], last["win_o"]] == pytest.approx([1, 866 / 945], abs=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_q_learning(seed):
    assert train("q-learning", seed)[1]["optimal_share"] == 1


@pytest.mark.parametrize("seed", range(5))
def test_dqn(seed):
    assert train("dqn", seed)[1]["win"] >= 0.9


def test_double_dqn():
    runs = [train("double-dqn", seed) for seed in range(5)]
    assert np.sum([last.name in safe.index for _, last, safe in runs]) >= 4


@pytest.mark.parametrize("seed", range(5))
def test_rollout_on_3x4x3(seed):
    last = train("rollout", seed, board="3x4x3")[1]
    assert (last["draw_x"], last["loss_x"]) == (0, 0)


@pytest.mark.parametrize("seed", range(5))
def test_rollout_on_misere(seed):
    assert train("rollout", seed, board="3x3x3-misere")[1]["optimal_share"] == 1


@pytest.mark.parametrize("seed", range(3))
def test_rollout_under_gravity(seed):
    _, last, safe = train("rollout", seed, board="4x4x4-gravity")
    assert last.name in safe.index


@pytest.mark.parametrize("seed", range(3))
def test_coached_on_a_small_board(seed):
    last = train("coached", seed, board="4x4x4-gravity", games=40_000, generations=2)[1]
    assert (
        last["optimal_share"] > ttt.score(ttt.load("medium", board="4x4x4-gravity")).optimal_share
    )


def last_means(grid, **settings):
    """As in the Experiments notebook."""
    base = {"games": 10_000}
    if "classifier" not in grid:  # only a network has these settings
        base |= {"layers": 64, "epochs": 25}
    fixed = {name: value for name, value in base.items() if name not in grid} | settings
    table = ttt.sweep("classic", grid, seeds=4, cache=None, **fixed)
    return table[table["generation"] == table["generation"].max()].groupby([*grid])["win"].mean()


@pytest.mark.parametrize(
    ("name", "worse", "better", "more"),
    [
        ("symmetries", False, True, {}),
        ("keep_data", True, False, {}),
        ("keep_draws", True, False, {}),
        ("gamma", 30, 3, {"judge_gamma": 3}),
        ("randomness", 0, 0.2, {"generations": 4}),
        ("classifier", "logistic", "forest", {}),
        ("games", 2000, 20_000, {}),
        ("layers", "8", "64", {}),
    ],
)
def test_the_claims_of_the_experiments(name, worse, better, more):
    wins = last_means({name: [worse, better]}, **more).to_dict()
    assert wins[worse] < wins[better]


def test_shaping_helps_early_and_a_large_bonus_harms():
    table = ttt.sweep("q-learning", {"shaping": [0, 0.1, 0.5]}, games=40_000, cache=None)
    shares = table.groupby(["generation", "shaping"])["optimal_share"].mean()
    assert shares[1, 0.1] > shares[1, 0] and shares[10, 0.5] < shares[10, 0]
