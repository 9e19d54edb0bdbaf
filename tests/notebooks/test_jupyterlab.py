"""The notebooks and the widget in a real JupyterLab, as `make lab` or the handout starts it."""

import json
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager

import nbformat
import pandas as pd
import pytest
from common import FIRST_EMPTY, ROOT, status, take

import ttt_data as ttt

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("jupyterlab")]
CELLS = "jupyterapp.shell.currentWidget.model.cells"
PICTURES = "jupyterapp.shell.currentWidget.node.querySelectorAll('.jp-OutputArea img')"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    for folder in ("notebooks", "docs"):
        shutil.copytree(ROOT / folder, project / folder)
    return project


@contextmanager
def serve(browser, start_command, folder, home):
    """Start JupyterLab with its settings in `home`, and give a page that shows it."""
    token = secrets.token_hex()
    settings = home / "lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"windowingMode": "none"}')  # draw the cells that are out of sight too
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    with subprocess.Popen(
        [
            *(*start_command, "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
            *("--LabApp.news_url=", "--LabApp.extension_manager=readonly"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ],
        cwd=folder,
        env=os.environ | dict.fromkeys(folders, str(home)) | {"JUPYTER_TOKEN": token},
        stderr=(home / "log").open("w"),
    ) as server:
        page = browser.new_page()
        try:
            # Its address is announced only once it listens. Its runtime file comes before that.
            while not (
                found := re.search(r"http://127.0.0.1:[1-9]\d*", (home / "log").read_text())
            ):
                assert server.poll() is None
                page.wait_for_timeout(100)
            page.set_default_timeout(60_000)
            page.goto(f"{found[0]}/?token={token}")
            wait_for_lab(page)
            yield page
        finally:
            page.close()
            server.terminate()


def wait_for_lab(page):
    page.wait_for_function("() => window.jupyterapp")
    page.evaluate("jupyterapp.restored.then(() => null)")


@pytest.fixture(scope="module")
def lab(browser, project, tmp_path_factory):
    options = shlex.split(re.search(r"jupyter lab(.*)", (ROOT / "Makefile").read_text())[1])
    start_command = [sys.executable, "-m", "jupyterlab", *options]
    with serve(browser, start_command, project, tmp_path_factory.mktemp("home")) as page:
        page.get_by_role("heading", name="1. Data").wait_for()
        yield page


def command(page, name, **arguments):
    script = "async ([name, options]) => { await jupyterapp.commands.execute(name, options); }"
    page.evaluate(script, [name, arguments])


def open_notebook(page, path, kernel=False):
    preference = {} if kernel else {"shouldStart": False, "canStart": False}
    command(page, "docmanager:open", path=path, kernelPreference=preference)
    page.evaluate("jupyterapp.shell.currentWidget.context.ready")


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_an_untrusted_notebook_shows_every_picture(path, lab):
    cells = json.loads(path.read_text())["cells"]
    shown = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    assert not any("<svg" in json.dumps(formats) for formats in shown)
    expected = sum(
        ("image/png" in f) + "".join(f.get("text/html", "")).count("<img") for f in shown
    )
    assert expected
    open_notebook(lab, f"notebooks/{path.name}")
    loaded = f"[...{PICTURES}].filter((image) => image.naturalWidth)"
    lab.wait_for_function(f"() => {loaded}.length === {expected}")
    assert not lab.evaluate(f"{CELLS}.get(1).trusted")


def test_a_link_to_the_docs_opens(lab):
    open_notebook(lab, "notebooks/7-play.ipynb")
    lab.get_by_role("link", name="In your own app").click()
    lab.get_by_role("heading", name="A web back end").wait_for()


def start(lab, project, name, *cells):
    ttt.export(FIRST_EMPTY, project / "first.json")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    notebook.metadata.update(kernel)
    nbformat.write(notebook, project / name)
    open_notebook(lab, name, kernel=True)
    wait_for_kernel(lab)


def wait_for_kernel(lab):
    # A cell run before its kernel is connected is skipped without a word.
    connection = "jupyterapp.shell.currentWidget.sessionContext.session?.kernel?.connectionStatus"
    lab.wait_for_function(f"() => {connection} === 'connected'")


def test_finished_games_reach_python(lab, project):
    asking = "print('Mine:', live.dataset('human').loc[:, 'y1':].sum().to_dict())"
    start(
        lab,
        project,
        "mine.ipynb",
        "import ttt_data\nlive = ttt_data.widget('first.json')\nlive",
        asking,
    )
    command(lab, "notebook:run-cell-and-select-next")
    take(lab, "Square", 5, 3, 7)
    lab.get_by_role("button", name="Undo").click()
    take(lab, "Square", 4, 7)
    status(lab, "You win")
    lab.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
    command(lab, "notebook:run-cell")
    lab.get_by_text("'y3': 1, 'y4': 1, 'y5': 1, 'y6': 0, 'y7': 1,").wait_for()
    command(lab, "docmanager:save")
    lab.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    command(lab, "application:close")


def run_cell(lab, index):
    lab.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {index}")
    command(lab, "notebook:run-cell")


def recorded(board, count):
    board.get_by_text(f"Games recorded in kept.csv: {count}").wait_for()


def win(board, *squares):
    take(board, "Square", *squares)
    status(board, "You win")


def test_recorded_games_outlast_a_rerun_a_reload_and_a_restart(lab, project):
    code = "import ttt_data\nttt_data.widget('first.json', record='kept.csv')"
    start(lab, project, "kept.ipynb", code, code)
    boards = lab.locator(".jp-NotebookPanel:visible .ttt")
    first = boards.nth(0)
    second = boards.nth(1)
    run_cell(lab, 0)
    recorded(first, 0)
    win(first, 5, 3, 7)

    lab.keyboard.press("Shift+Enter")  # the board has the focus, so its own cell runs again
    lab.wait_for_function(f"() => {CELLS}.get(0).executionCount === 2")
    status(first, "Your move")
    recorded(first, 1)

    # Undo on one board leaves the games that were played on another in the meantime.
    run_cell(lab, 1)
    win(first, 5, 3, 7)
    recorded(first, 2)
    win(second, 4, 5, 6)
    second.get_by_role("button", name="New game").click()
    win(second, 6, 4, 5)
    recorded(second, 4)
    first.get_by_role("button", name="Undo").click()
    recorded(first, 3)  # a count that it has not shown before, so Python has had the Undo

    command(lab, "docmanager:save")
    lab.reload()
    wait_for_lab(lab)
    open_notebook(lab, "kept.ipynb", kernel=True)
    win(first, 7, 8, 9)  # with no cell run since the reload
    recorded(first, 4)

    lab.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    wait_for_kernel(lab)
    win(second, 9, 8, 7)
    second.get_by_text("new games are not being recorded").wait_for()
    run_cell(lab, 0)
    lab.wait_for_function(f"() => {CELLS}.get(0).executionCount === 1")
    win(first, 6, 5, 4)
    recorded(first, 5)

    games = pd.read_csv(project / "kept.csv")
    kept = ["5 1 3 2 7", "4 1 5 2 6", "6 1 4 2 5", "7 1 8 2 9", "6 1 5 2 4"]
    assert games["moves"].tolist() == kept
    command(lab, "docmanager:save")
    lab.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    command(lab, "application:close")


def test_the_controls_of_a_board_get_their_keys(lab, project):
    from playwright.sync_api import expect

    network = ROOT / "data" / "small-networks" / "unbeatable-4.json"
    start(lab, project, "keys.ipynb", f"import ttt_data\nttt_data.widget({str(network)!r})")
    command(lab, "notebook:run-all-cells")
    lab.locator("summary", has_text="Look inside").press("Enter")
    lab.get_by_role("radio", name="Unit 0:").click()
    for key in ("ArrowDown", "ArrowRight", "Tab", "Enter", "5"):
        lab.keyboard.press(key)
    lab.get_by_text("Unit 2 is off").wait_for()
    expect(lab.locator(".ttt-board:visible")).to_be_in_viewport(ratio=0.9)
    status(lab, "took")
    command(lab, "docmanager:save")
    lab.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    command(lab, "application:close")


def test_a_board_plays_and_survives_its_kernel_and_a_bar_leaves_nothing(lab, project):
    code = """import time, ttt_data as ttt
from ttt_data.system.progress import progress
for _ in progress(range(8), "Waiting"):
    time.sleep(0.2)
ttt.widget("first.json")"""
    start(lab, project, "play.ipynb", code)
    command(lab, "notebook:run-all-cells")
    take(lab, "Square", 5, 3)
    status(lab, "First took 2")
    lab.keyboard.press("7")  # which JupyterLab must not take as a shortcut
    status(lab, "You win")

    lab.keyboard.press("Control+s")  # but these two are its own
    lab.wait_for_function("() => !jupyterapp.shell.currentWidget.context.model.dirty")
    bar, board = nbformat.read(project / "play.ipynb", 4).cells[0].outputs
    assert bar.data == {} and set(board.data) == {"text/html", "image/png", "text/plain"}
    lab.keyboard.press("Shift+Enter")
    lab.wait_for_function(f"() => {CELLS}.get(0).executionCount === 2")
    command(lab, "docmanager:save")
    lab.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    command(lab, "application:close")
    open_notebook(lab, "play.ipynb")
    take(lab, "Square", 5)
    status(lab, "First took 1")

    stranger = (project / "play.ipynb").read_text().replace("Waiting", "Unsigned")
    (project / "unsigned.ipynb").write_text(stranger)
    open_notebook(lab, "unsigned.ipynb")
    lab.get_by_role("img", name="Run this cell to play").wait_for()


@pytest.fixture
def handout(tmp_path, monkeypatch):
    """A new handout, set up by its README: the folder, and the command that starts JupyterLab."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PIP_COMPILE", "false")  # most of what is installed is never imported
    folder = tmp_path / "handout"
    subprocess.run([sys.executable, ROOT / "notebooks/handout.py", folder], check=True)
    block = re.search(r"```sh\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)
    *install_commands, start_command = map(shlex.split, block[1].splitlines())
    for install_command in install_commands:
        subprocess.run(install_command, cwd=folder, check=True)
    yield folder, start_command
    shutil.rmtree(folder / ".venv")


def run_down_to_the_recording_board(lab):
    open_notebook(lab, "7-play.ipynb", kernel=True)
    wait_for_kernel(lab)
    sources = lab.evaluate(f"[...{CELLS}].map((cell) => cell.sharedModel.getSource())")
    index = next(index for index, source in enumerate(sources) if "record=MY_GAMES" in source)
    lab.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {index}")
    command(lab, "notebook:run-all-above")
    run_cell(lab, index)
    return lab.locator(".jp-Cell").nth(index).locator(".ttt")


def play_to_the_end(board):
    """Take the first free square each time."""
    awaiting_me = board.locator(".ttt-status", has_not_text="thinking")
    while "Your move" in awaiting_me.inner_text():
        board.get_by_role("button", name="free").first.click()


def test_a_student_who_follows_the_handout_has_games_recorded(browser, handout, tmp_path):
    folder, start_command = handout
    record = folder / "data/my-games.csv"
    with serve(browser, start_command, folder, tmp_path / "home") as lab:
        board = run_down_to_the_recording_board(lab)
        play_to_the_end(board)
        board.get_by_text("Games recorded in my-games.csv: 1").wait_for()
    assert pd.read_csv(record)[["x_player", "o_player"]].to_numpy().tolist() == [["human", "easy"]]

    # In a JupyterLab that was there before, the first cell installs the extension too late.
    late_packages = ["ttt_data", "anywidget", "jupyterlab_widgets"]
    uninstall = [start_command[0], "-m", "pip", "uninstall", "--yes", *late_packages]
    subprocess.run(uninstall, cwd=folder, check=True)
    with serve(browser, start_command, folder, tmp_path / "another-home") as lab:
        board = run_down_to_the_recording_board(lab)
        lab.locator(".jp-OutputArea").get_by_text("Installed. In JupyterLab").wait_for()
        board.get_by_text("save the notebook, reload this page").wait_for()

        command(lab, "docmanager:save")
        lab.reload()
        wait_for_lab(lab)
        board = run_down_to_the_recording_board(lab)
        play_to_the_end(board)
        board.get_by_text("Games recorded in my-games.csv: 2").wait_for()
    assert len(pd.read_csv(record)) == 2
