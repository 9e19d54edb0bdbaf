"""The notebooks and the widget in a real JupyterLab, started as `make lab` starts it."""

import json
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys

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


@pytest.fixture(scope="module")
def lab(browser, project, tmp_path_factory):
    home, token = tmp_path_factory.mktemp("home"), secrets.token_hex()
    settings = home / "lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"windowingMode": "none"}')  # draw the cells that are out of sight too
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    options = shlex.split(re.search(r"jupyter lab(.*)", (ROOT / "Makefile").read_text())[1])
    with subprocess.Popen(
        [
            *(sys.executable, "-m", "jupyterlab", *options, "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
            *("--LabApp.news_url=", "--LabApp.extension_manager=readonly"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ],
        cwd=project,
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
            page.get_by_role("heading", name="1. Data").wait_for()
            yield page
        finally:
            page.close()
            server.terminate()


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
    open_notebook(lab, "notebooks/4-play.ipynb")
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
    lab.wait_for_function("() => window.jupyterapp")
    lab.evaluate("jupyterapp.restored.then(() => null)")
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
    network = ROOT / "data" / "small-networks" / "unbeatable-4.json"
    start(lab, project, "keys.ipynb", f"import ttt_data\nttt_data.widget({str(network)!r})")
    command(lab, "notebook:run-all-cells")
    lab.locator("summary", has_text="Look inside").press("Enter")
    lab.get_by_role("radio", name="Unit 0:").click()
    for key in ("ArrowDown", "ArrowRight", "Tab", "Enter", "5"):
        lab.keyboard.press(key)
    lab.get_by_text("Unit 2 is off").wait_for()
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
