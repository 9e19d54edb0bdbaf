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


@pytest.mark.slow
def test_endless_games_collapse_as_is_known_and_for_the_reasons_that_notebook_8_gives():
    notebook = Notebook("8-perfect")
    first = notebook.code.index(notebook.cell("def pupil_of"))
    last = notebook.code.index(notebook.cell("exploring ="))
    notebook.run(*notebook.code[:2], *notebook.code[first : last + 1])
    names = notebook.names

    def wins_as_o(players):
        return ttt.score_table(players)["win_o"].tolist()

    known = [0.7985, 0.9186, 0.8788, 0.7997]
    assert wins_as_o(names["endless"].values()) == pytest.approx(known, abs=6e-5)

    mixed = names["wins_as_o"]  # a row for each of X's teachers
    assert (mixed.loc["S"] > 0.91).all()
    assert (mixed.diff().dropna() < -0.04).all(axis=None)
    assert wins_as_o([names["helped"]]) == pytest.approx([(known[1] + known[3]) / 2], abs=0.01)
    moves = [names["endless"][name].move("O...X..X.", seed=0) for name in ("L", "L2", "L3")]
    assert moves == [1, 1, 6]

    exploring = wins_as_o(names["exploring"].values())
    assert exploring == sorted(exploring)


@pytest.mark.slow
def test_notebook_11s_own_q_learning_finds_the_values_of_perfect_play():
    notebook = Notebook("11-rivals")
    cells = [notebook.cell(text) for text in ("def minimax", "def q_update", "q_values =")]
    notebook.run(*notebook.code[:2], *cells)

    # On XOX.....O, index 6 forks and wins on X's next move. Index 5 lets O fork.
    expected = [0, 0, 0, 0, 0, -(0.95**3), 0.95**2, 0, 0]
    assert notebook.names["learned"] == pytest.approx(expected, abs=0.02)
    assert notebook.names["true"].tolist() == [0, 0, 0, 0, 0, -1, 1, 0, 0]


@pytest.mark.verify
def test_the_readmes_two_changes_on_ten_seeds():
    """Notebook 8's own loop, at its own settings."""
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
