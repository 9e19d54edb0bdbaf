"""The notebooks that train longest."""

import pytest
from notebook_cells import Notebook, run_every_cell_twice

import ttt_data as ttt

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

# Settings that make them quick.
SMALLER = {
    "8-perfect": "GAMES = 300; GENERATIONS = 2",
    "11-rivals": "RECIPES = {'dqn': {'games': 200}, 'q-learning': {'games': 500}}",
}


@pytest.mark.programs
@pytest.mark.parametrize("name", SMALLER)
def test_shrunk_every_cell_gives_the_same_when_run_again(name, short_training, capsys, monkeypatch):
    run_every_cell_twice(name, capsys, monkeypatch, SMALLER[name])


@pytest.mark.verify
def test_the_readmes_two_changes_on_ten_seeds():
    """Notebook 5's own loop, at its own settings."""
    notebook = Notebook("8-perfect")
    notebook.run(*notebook.code[:2], notebook.cell("def train_generations"))

    def last(keep, randomness, seed):
        notebook.run(f"SEED = {seed}; CLASSIFIER.set_params(random_state=SEED)")
        row = notebook.names["train_generations"](keep, randomness).iloc[-1]
        is_unbeatable = row["worst_case_loss_x"] + row["worst_case_loss_o"] == 0
        print(keep.__name__, randomness, seed, f"{row['win']:.1%}", f"{row['optimal_share']:.1%}")
        return is_unbeatable

    both = [last(ttt.best_moves, 0.5, seed) for seed in range(10)]
    print(f"unbeatable on {sum(both)} of 10 seeds")
    fewer = [(ttt.best_moves, 0), (ttt.winning_moves, 0.5), (ttt.winning_moves, 0)]
    assert not any(last(*case, seed) for case in fewer for seed in range(3))
    assert sum(both) == 5  # as the notebook says
