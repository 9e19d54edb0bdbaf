"""The notebooks' cells, run here in the orders that people run them."""

import ast
import re
import shutil
from pathlib import Path

import joblib
import nbformat
import pandas as pd
import pytest
from sklearn.neural_network import MLPClassifier

import ttt_data as ttt

ROOT = Path(__file__).parents[1]
NAMES = sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


class Notebook:
    def __init__(self, name):
        self.cells = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4).cells
        self.code = [cell.source for cell in self.cells if cell.cell_type == "code"]
        self.names = {}

    def tagged(self, tag):
        return [cell.source for cell in self.cells if tag in cell.metadata.get("tags", [])]

    def run(self, *sources):
        """Gives the value of the last line, as a notebook shows it."""
        for source in sources:
            *lines, last = ast.parse(source).body
            shows = isinstance(last, ast.Expr)
            exec(ast.unparse([*lines] if shows else [*lines, last]), self.names)
            value = eval(ast.unparse(last), self.names) if shows else None
        return value

    def cell(self, text):
        [source] = [source for source in self.code if text in source]
        return source


@pytest.fixture(autouse=True)
def in_a_clone(monkeypatch):
    for folder in ("data", "models"):
        shutil.copytree(ROOT / folder, folder)
    Path("notebooks").mkdir()
    monkeypatch.chdir("notebooks")


@pytest.mark.parametrize("name", NAMES)
def test_the_exercise_is_unsolved_and_its_solution_solves_it(name, capsys):
    notebook = Notebook(name)
    [check] = [cell for cell in notebook.cells if "check" in cell.metadata.get("tags", [])]
    assert check.outputs[0].text.startswith("Not yet")
    [solution] = re.findall(r"```python\n(.*?)```", notebook.cells[-1].source, re.DOTALL)
    notebook.run(*notebook.code[:2], *notebook.tagged("needed"), solution)
    capsys.readouterr()
    notebook.run(check.source)
    assert capsys.readouterr().out.startswith("Solved")


@pytest.mark.verify
@pytest.mark.parametrize("name", NAMES)
def test_every_cell_gives_the_same_when_run_again(name, capsys):
    def result(source):
        value = notebook.run(source)
        if isinstance(value, pd.DataFrame):
            value = value.drop(columns="seconds", errors="ignore").to_csv()
        picture = getattr(value, "_repr_png_", None) or getattr(value, "_repr_mimebundle_", None)
        return picture() if picture else str(value), capsys.readouterr().out

    notebook = Notebook(name)
    for source in notebook.code:
        assert result(source) == result(source), source


def test_the_pandas_cure_is_the_packages(moves):
    notebook = Notebook("5-perfect")
    notebook.run(notebook.code[0], notebook.cell("def best_moves"))
    assert notebook.names["best_moves"](moves).reset_index(drop=True).equals(ttt.best_moves(moves))


DATA, FIT_S, FIT_L = "rng = np", "moves_of_S = ", "later = {}"
TABLE, CHART, EXPORT = "ttt.match", "plot_generations", "ttt.export"


@pytest.fixture
def generations():
    """Notebook 2, run once at a small size."""
    notebook = Notebook("2-generations")
    smaller = "GAMES = 300; CLASSIFIER.set_params(max_iter=3)"
    notebook.run(*notebook.code[:2], smaller, *notebook.code[2:])
    return notebook


def saved_files():
    return {path: path.read_bytes() for path in Path("../models").iterdir()}


@pytest.mark.parametrize(
    ("change", "again", "names"),
    [
        ("GAMMA = 10", [FIT_S], "USL"),
        ("GAMES = 200", [DATA], "USL"),
        ("SEED = 5", [DATA, FIT_S], "USL"),
        ("GENERATIONS = 4", [FIT_L], ["U", "S", "L", "L2", "L3"]),
    ],
)
def test_the_table_chart_and_files_have_the_same_players(change, again, names, generations, capsys):
    generations.run(change, *map(generations.cell, again))
    capsys.readouterr()
    generations.run(generations.cell(TABLE), generations.cell(EXPORT))
    table, chart = capsys.readouterr().out, generations.run(generations.cell(CHART))
    players = ["U", *(f"../models/{name}.joblib" for name in names[1:])]
    assert all(str(ttt.match(player, "U")) in table for player in players)
    heights = [bar.get_height() for bar in chart.axes[0].containers[0]]
    assert heights == pytest.approx(ttt.score_table(players)["win_x"].tolist())
    assert ttt.load(players[1]).gamma == generations.names["GAMMA"]


def test_the_same_seed_gives_the_same_l_and_its_real_loss_curve(generations):
    before = saved_files()
    generations.run(*map(generations.cell, [FIT_L, FIT_L, EXPORT]))
    assert saved_files() == before
    assert (
        joblib.load("../models/S.joblib").loss_curve_ == generations.names["classifier"].loss_curve_
    )


@pytest.mark.parametrize("cell", [FIT_S, FIT_L])
def test_stop_during_a_fit_stops_the_cell_and_exports_no_half_model(cell, generations, monkeypatch):
    before = saved_files()
    # Inside the block in which scikit-learn swallows the interrupt.
    monkeypatch.setattr(MLPClassifier, "_update_no_improvement_count", interrupt)
    with pytest.raises(KeyboardInterrupt):
        generations.run(generations.cell(cell))
    generations.run(generations.cell(EXPORT))
    assert saved_files() == before


def interrupt(*_):
    raise KeyboardInterrupt
