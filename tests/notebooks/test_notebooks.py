"""The notebooks' cells, run here in the orders that people run them."""

import ast
import re
import shutil
from pathlib import Path

import joblib
import nbformat
import pandas as pd
import pytest
from common import ROOT
from sklearn.neural_network import MLPClassifier

import ttt_data as ttt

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


@pytest.fixture
def in_a_clone(monkeypatch):
    for folder in ("data", "models"):
        shutil.copytree(ROOT / folder, folder)
    for folder in ("ttt_data", "notebooks"):
        Path(folder).mkdir()
    Path("ttt_data/__init__.py").touch()
    monkeypatch.chdir("notebooks")


@pytest.mark.parametrize("name", NAMES)
def test_the_exercises_are_unsolved_and_the_linked_solution_solves_them(name, capsys):
    notebook = Notebook(name)
    checks = [cell for cell in notebook.cells if "check" in cell.metadata.get("tags", [])]
    assert checks and all(check.outputs[0].text.startswith("Not yet") for check in checks)
    [anchor] = re.findall(r"solutions.md#([\w-]+)", *notebook.tagged("solution"))
    needed = [
        source.split("\n\n\ndef trained")[0] for source in notebook.code if "LINES =" in source
    ]
    needed += [source for source in notebook.code if "def switch_off" in source]
    notebook.run(notebook.code[0], *needed, solutions()[anchor])
    for check in checks:
        notebook.run(check.source)
        assert capsys.readouterr().out.startswith("Solved")


def solutions():
    """By the anchors of their headings."""
    page = (ROOT / "notebooks/solutions.md").read_text("utf-8")
    found = re.findall(r"^## (.*?)\n.*?```python\n(.*?)```", page, re.DOTALL | re.MULTILINE)
    return {re.sub(r"[.?]", "", title).lower().replace(" ", "-"): code for title, code in found}


@pytest.mark.parametrize("name", NAMES)
def test_no_notebook_names_a_path_above_itself(name):
    assert not any("../" in source for source in Notebook(name).code)


def test_alone_it_uses_the_shipped_players_until_there_are_others_and_says_so(capsys):
    course = ttt.Course()
    assert course.player("L").origin == ttt.load("L").origin
    assert "shipped" in capsys.readouterr().out
    ttt.export("S", "models/L.json")
    assert course.player("L").origin == ttt.load("S").origin
    assert str(Path("models/L.json")) in capsys.readouterr().out


def test_an_example_is_copied_once_and_then_is_the_students():
    course = ttt.Course()
    assert len([*course.example("example-class").glob("*.py")]) == 5
    course.example("example-games.csv").write_text("mine")
    assert course.example("example-games.csv").read_text() == "mine"


def test_only_a_clones_own_notebooks_use_its_folders(in_a_clone, monkeypatch):
    assert ttt.Course().models == Path("../models")
    Path("../handout").mkdir()
    monkeypatch.chdir("../handout")
    assert ttt.Course().models == Path("models")


def run_every_cell_twice(name, capsys, monkeypatch, smaller="pass"):
    """In an empty folder. `smaller` is code that follows the cell of settings."""

    def result(source):
        value = notebook.run(source)
        if isinstance(value, pd.DataFrame):
            value = value.drop(columns="seconds", errors="ignore").to_csv()
        if hasattr(value, "channel"):  # a live board's address, by which its games find it
            value.channel = ""
        picture = getattr(value, "_repr_png_", None) or getattr(value, "_repr_mimebundle_", None)
        return picture() if picture else str(value), capsys.readouterr().out

    notebook = Notebook(name)
    Path("empty").mkdir()
    monkeypatch.chdir("empty")
    for source in notebook.code:
        assert result(source) == result(source), source
        if source.startswith("# Settings"):
            notebook.run(smaller)
    assert [path.name for path in Path("..").iterdir()] == ["empty"]


@pytest.mark.verify
@pytest.mark.parametrize("name", NAMES)
def test_alone_every_cell_gives_the_same_when_run_again(name, capsys, monkeypatch):
    run_every_cell_twice(name, capsys, monkeypatch)


# The notebooks that start worker processes, by a sweep, by joblib or by both in turn.
SMALLER = {
    "5-perfect": "GAMES = 300; GENERATIONS = 2; CLASSIFIER.set_params(max_iter=3)",
    "7-rivals": "RECIPES = {'dqn': {'games': 200}, 'q-learning': {'games': 500}}",
}


@pytest.mark.programs
@pytest.mark.parametrize("name", SMALLER)
def test_shrunk_every_cell_gives_the_same_when_run_again(name, short_training, capsys, monkeypatch):
    run_every_cell_twice(name, capsys, monkeypatch, SMALLER[name])


@pytest.mark.verify
def test_the_readmes_two_changes_on_ten_seeds():
    """Notebook 5's own loop, at its own settings."""
    notebook = Notebook("5-perfect")
    notebook.run(*notebook.code[:2], notebook.cell("def generations"))

    def last(keep, randomness, seed):
        notebook.run(f"SEED = {seed}; CLASSIFIER.set_params(random_state=SEED)")
        row = notebook.names["generations"](keep, randomness).iloc[-1]
        is_unbeatable = row["worst_case_loss_x"] + row["worst_case_loss_o"] == 0
        print(keep.__name__, randomness, seed, f"{row['win']:.1%}", f"{row['optimal_share']:.1%}")
        return is_unbeatable

    both = [last(ttt.best_moves, 0.5, seed) for seed in range(10)]
    print(f"unbeatable on {sum(both)} of 10 seeds")
    fewer = [(ttt.best_moves, 0), (ttt.winning_moves, 0.5), (ttt.winning_moves, 0)]
    assert not any(last(*case, seed) for case in fewer for seed in range(3))
    assert sum(both) >= 3  # "about half": which seeds depends on the processor's rounding


DATA, FIT_S, FIT_L = "rng = np", "trained = {}", "deepcopy(rng)"
TABLE, CHART, EXPORT = "ttt.match", "plot_generations", "ttt.export"


@pytest.fixture
def generations(in_a_clone):
    """Notebook 2, run once at a small size."""
    notebook = Notebook("2-generations")
    smaller = "GAMES = 300; CLASSIFIER.set_params(max_iter=3)"
    notebook.run(*notebook.code[:2], smaller, *notebook.code[2:])
    return notebook


def saved_files():
    return {path: path.read_bytes() for path in Path("../models").glob("*.*")}


@pytest.mark.parametrize(
    ("change", "again", "names"),
    [
        ("GAMMA = 10", [FIT_S, FIT_L], "USL"),
        ("GAMES = 200", [DATA], "USL"),
        ("SEED = 5", [DATA, FIT_S], "US"),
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
    assert {path.stem for path in Path("../models").glob("[SL]*.json")} == set(names[1:])
    assert ttt.load(players[1]).gamma == generations.names["GAMMA"]


def test_the_same_seed_gives_the_same_l_and_its_real_loss_curve(generations):
    before = saved_files()
    generations.run(*map(generations.cell, [FIT_L, FIT_L, EXPORT]))
    assert saved_files() == before
    assert (
        joblib.load("../models/S.joblib").loss_curve_ == generations.names["classifier"].loss_curve_
    )


def stop_during(cell, notebook, monkeypatch):
    # Inside the block in which scikit-learn swallows the interrupt.
    monkeypatch.setattr(MLPClassifier, "_update_no_improvement_count", interrupt)
    with pytest.raises(KeyboardInterrupt):
        notebook.run(notebook.cell(cell))


def test_after_a_stop_in_the_fit_of_s_nothing_is_exported(generations, monkeypatch):
    before = saved_files()
    stop_during(FIT_S, generations, monkeypatch)
    with pytest.raises(RuntimeError, match="nothing to export"):
        generations.run(generations.cell(EXPORT))
    assert saved_files() == before


def test_after_a_stop_in_the_fit_of_l_the_old_l_is_not_the_model(generations, monkeypatch, capsys):
    old = Path("../models/L.json").read_bytes()
    stop_during(FIT_L, generations, monkeypatch)
    capsys.readouterr()
    generations.run(generations.cell(EXPORT))
    assert capsys.readouterr().out.endswith(f"Your model is {Path('../models/S.joblib')}.\n")
    assert not [*Path("..").glob("*/L.*")] and Path("../models/earlier/L.json").read_bytes() == old


def interrupt(*_):
    raise KeyboardInterrupt


def test_the_shipped_networks_are_as_notebook_12_describes_them():
    """Its text names units of the shipped P. After retraining P, look again and rewrite it."""
    notebook = Notebook("12-inside")
    notebook.run(*notebook.code)
    names = notebook.names

    x_weights, o_weights = names["weights_in"][:, 7].reshape(2, 9)
    assert set(x_weights.argsort()[-3:]) == set(o_weights.argsort()[:3]) == {0, 4, 8}
    assert (names["weights_out"][7, [0, 4, 8]] < 0).all()
    assert names["biases_in"][7] > 3 and names["activation"] < -0.9
    assert (names["worst_case_loss"] > 0).all() and names["lowest"] > 0.9
    assert len(names["dead_units"]) == pytest.approx(256 / 6, abs=4)

    probed = names["probed"]
    assert (probed.idxmax(axis=1) == "raw inputs").all()
    assert (probed["untrained layer"] > probed["P's hidden layer"]).sum() == 2

    blocks = names["blocks"]
    assert (blocks["none"] == 1).all() and blocks.loc["diagonal \\", "unit 7"] == 1
    most_hurt = blocks[["unit 0", "unit 3", "unit 10"]].idxmin()
    assert most_hurt.tolist() == ["right column", "middle row", "bottom row"]
