"""The assignment in docs/teaching.md, marked by that page's own code."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import plain
import pytest
from assignment_solutions import copy_p, copy_p_and_tune, own_loop, shrink_s
from common import ROOT
from handing_in import write
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

import ttt_data as ttt
from ttt_data.experiments.recipes import RECIPES

PAGE = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
SEEDS = range(5)
MINIMAX = f"""{Path(plain.__file__).read_text()}
import random

def choose(board):
    values = {{cell: value(after(board, cell)) for cell in free(board)}}
    return PICK([cell for cell in values if values[cell] == min(values.values())])
"""


def marked():
    """Grade the folder `class`, and return the page's table of marks."""
    ttt.grade("class", out="grades.csv")
    [code] = re.findall(r"^```python\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
    names = {}
    exec(code, names)
    return names["grades"]


def hand_in(**players):
    Path("class").mkdir(exist_ok=True)
    for name, player in players.items():
        ttt.export(player, f"class/{name}.json")


@pytest.fixture(scope="module")
def weak():
    return copy_p(seed=0)


@pytest.mark.programs
def test_the_teacher_marks_the_figures_that_the_student_saw(weak, run):
    ttt.export(weak, "mine.joblib")
    Path("class").mkdir()
    outputs = [run("submit", f"mine.{end}", "--out", f"{end}.zip") for end in ("joblib", "json")]
    for end in ("joblib", "json"):
        shutil.copy(f"{end}.zip", "class")
    grades = marked()

    n_parameters = sum(array.size for array in weak.coefs_ + weak.intercepts_)
    assert list(grades["parameters"]) == [n_parameters] * 2 == [177] * 2
    assert list(grades["marks"]) == [25, 25]
    for output, wins in zip(outputs, grades["wins"], strict=True):
        assert "a network of 177 parameters" in output
        as_x, as_o = map(float, re.findall(r"Wins as [XO] +([\d.]+)%", output))
        assert wins == pytest.approx((as_x + as_o) / 2)


@pytest.mark.programs
def test_only_a_plain_network_within_the_budget_earns_marks(weak):
    settings = {"activation": "tanh", "solver": "lbfgs", "random_state": 0}
    X, y, _ = ttt.training_set(ttt.winning_moves(ttt.expected_moves("P", "U")))
    X_as_o, y_as_o, _ = ttt.training_set(ttt.winning_moves(ttt.expected_moves("U", "P")))
    X, y = np.concatenate([X, X_as_o]), np.concatenate([y, y_as_o])
    on_lines = make_pipeline(ttt.BoardEncoder("lines"), MLPClassifier((2, 6), **settings))
    hand_in(
        too_large=ttt.fit(MLPClassifier((7,), **settings), X, y),
        other_inputs=ttt.fit(on_lines, X, y),
        searches=ttt.load(weak, lookahead=10),
    )
    claim = "It is a network of 9 parameters, on the standard inputs."
    claims = f"import warnings\nwarnings.warn({claim!r})\n{MINIMAX.replace('PICK', 'min')}"
    write("class", {"claims.py": claims})
    grades = marked()

    assert grades.loc["too_large", "parameters"] == 18 * 7 + 7 + 7 * 9 + 9
    assert "191 parameters, on the encoding lines" in grades.loc["other_inputs", "notes"]
    assert (grades["wins"] >= 80).all() and (grades["marks"] == 0).all()


@pytest.mark.programs
def test_a_network_in_numpy_can_be_handed_in_as_the_page_says():
    rng = np.random.default_rng(0)
    shapes = {"W1": (18, 6), "b1": 6, "W2": (6, 9), "b2": 9}
    weights = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    X, y, _ = ttt.training_set(ttt.to_frame(ttt.play_games("U", "U", 50, seed=0)))
    names = {"np": np, "MLPClassifier": MLPClassifier, "X": X, "y": y, **weights}
    [code] = re.findall(r"^> ```py\n(.*?)^> ```", PAGE, re.DOTALL | re.MULTILINE)
    exec(re.sub(r"(?m)^> ", "", code), names)
    hand_in(mine=names["model"])

    def network(X):
        return np.maximum(0, X @ weights["W1"] + weights["b1"]) @ weights["W2"] + weights["b2"]

    own_score = ttt.score(ttt.as_player(network, inputs="x-o", answers="scores"))
    [row] = marked().to_dict("records")
    assert row["parameters"] == 177
    assert row["win_o"] == pytest.approx(own_score.as_o.win)


@pytest.mark.programs
def test_nothing_that_is_handed_out_earns_marks_and_random_ties_cost_nothing():
    shutil.copytree(ROOT / "data/small-networks", "class")
    shutil.copy(ROOT / "data/example-class/starter.py", "class")
    hand_in(**{name: ttt.load(name) for name in ("S", "L", "M", "P", "Q", "DQN", "DDQN")})
    write("class", {"first_tie.py": MINIMAX.replace("PICK", "min")})
    write("class", {"random_tie.py": MINIMAX.replace("PICK", "random.choice")})
    grades = marked()

    assert len(grades) == 14 and (grades["marks"] == 0).all()
    assert not grades.loc["random_tie", "exact"]
    assert grades.query("parameters <= 200")["wins"].max() < 73


def test_the_pages_ceilings_are_the_known_ones():
    at_any_risk = (191 / 192 + 887 / 945) / 2
    in_perfect_play = (191 / 192 + 866 / 945) / 2
    assert f"more than {at_any_risk:.1%}" in PAGE and f"more than {in_perfect_play:.1%}" in PAGE


@pytest.mark.verify
def test_no_recipe_earns_marks_at_its_defaults():
    for recipe in RECIPES:
        hand_in(**{recipe: ttt.train(recipe, games=200, generations=1).generations[-1]})
    assert not (marked()["parameters"] <= 200).any()  # its size does not depend on its games


@pytest.mark.verify
@pytest.mark.parametrize("recipe", ["classic", "monte-carlo", "rollout", "coached"])
def test_a_recipe_that_is_cut_to_the_budget_earns_no_marks(recipe):
    shorter = {"rollout": {"generations": 12}, "coached": {"games": 50_000}}.get(recipe, {})
    for seed in SEEDS:
        run = ttt.train(recipe, seed=seed, layers=(6,), encoding="x-o", **shorter)
        hand_in(**{f"seed{seed}": run.generations[-1]})
    grades = marked()
    assert (grades["parameters"] == 177).all() and (grades["marks"] == 0).all()


@pytest.mark.verify
def test_the_best_ready_made_command_earns_only_the_first_marks(run):
    [command] = re.findall(r"^ttt (train dqn .*) --out", PAGE, re.MULTILINE)
    for seed in SEEDS:
        run(*shlex.split(command), "--seed", seed, "--out", seed)
        for number, file in enumerate(Path(f"{seed}/checkpoints").glob("*.json")):
            hand_in(**{f"seed{seed}_{number}": ttt.load(file)})
    assert marked()["marks"].max() == 25


@pytest.mark.verify
@pytest.mark.parametrize(
    ("solution", "best_marks"),
    [(shrink_s, [0]), (copy_p, [25]), (copy_p_and_tune, [40, 55]), (own_loop, [70])],
)
def test_better_work_earns_more(solution, best_marks):
    hand_in(**{f"seed{seed}": solution(seed) for seed in SEEDS})
    assert marked()["marks"].max() in best_marks
