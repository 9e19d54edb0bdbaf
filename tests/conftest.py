import gc
import os
import shutil
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace

import pytest
from common import status
from hypothesis import settings

import ttt_data as ttt
from ttt_data.cli import main
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.game.text import board_texts
from ttt_data.learners.settings import Settings

SHORT = {
    "games": 200,
    "generations": 2,
    "layers": 8,
    "epochs": 1,
    "width": 20,
    "own_games": 2,
    "practice": 0,
}

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("quick")
gc.set_threshold(20_000)  # at the default, collecting garbage takes a twentieth of the time


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs everything, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_chart(monkeypatch):
    """A run's scores.png holds its table, as text. Drawing takes longer than a tiny training."""
    monkeypatch.setattr(
        "ttt_data.experiments.run_folder.plot_generations",
        lambda scores, _: SimpleNamespace(png=scores.to_csv().encode),
    )


@pytest.fixture
def short_training(monkeypatch):
    """Every recipe of the package is cut short, whatever its settings, if it is planned here."""
    make = Settings.make.__func__

    def make_short(cls, **given):
        settings = make(cls, **given)  # the caller's own settings must be sound
        if cls.__module__ == "__main__":  # an example's own learner
            return settings
        short = {spec.name: SHORT[spec.name] for spec in fields(cls) if spec.name in SHORT}
        return make(cls, **given | short)

    monkeypatch.setattr(Settings, "make", classmethod(make_short))


@pytest.fixture(scope="session")
def boards():
    """All 4,520 unfinished positions."""
    graph = position_graph(TIC_TAC_TOE)
    return graph.boards[~graph.finished]


@pytest.fixture(scope="session")
def texts(boards):
    return board_texts(boards)


@pytest.fixture(scope="session")
def moves():
    """Every move of 60 games."""
    return ttt.to_frame(ttt.play_games("S", "U", 60, seed=0))


@pytest.fixture
def run(capsys):
    """Run `ttt` with these arguments. Gives its output, or if it is to fail, its error."""

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert stop.value.code == status, out + err
        return err if status == 2 else out + err

    return run


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("No browser: install Chromium, or set CHROMIUM to its path.")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Open a page from disk. Afterwards, it must have raised nothing and asked for nothing else."""
    page, faults, requests = browser.new_context().new_page(), [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def visit(player=None, path="page.html"):
        if player:
            ttt.export(player, path)
        page.goto(Path(path).resolve().as_uri())
        status(page, "Your move")
        return page

    yield visit
    page.context.close()
    assert not faults
    assert len({url for url in requests if not url.startswith(("data:", "blob:"))}) == 1


@pytest.fixture
def program():
    """The path of a program that only some tests need."""
    return lambda name: shutil.which(name) or pytest.skip(f"Needs {name}.")
