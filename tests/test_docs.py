"""Every example in the README, the docs and --help is run, with training cut short."""

import io
import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from common import ROOT

import ttt_data as ttt
from ttt_data.cli.app import COMMAND_MODULES
from ttt_data.experiments.recipes import RECIPES
from ttt_data.shipped import __main__ as shipping

pytestmark = pytest.mark.programs
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These install or test the project, so .ci/run is what runs them, through the Makefile.
SETUP = ("python3", "source", "pip", "pytest", "jupyter")


def blocks(page, language=r"\w+"):
    return re.findall(rf"^```({language})\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture
def shell(run, short_training, monkeypatch):
    """Run one line as a reader in a clone would."""
    for folder in ("data", "models"):
        shutil.copytree(ROOT / folder, folder)
    monkeypatch.setattr("webbrowser.open", lambda url: True)
    monkeypatch.setattr(shipping, "SHIPPED_FOLDER", Path.cwd())

    def shell(line):
        program, *arguments = shlex.split(line, comments=True)
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join("123456789")))
        if program == "ttt":
            return run(*arguments)
        if program == "make":
            return subprocess.check_output(["make", "--dry-run", "-C", ROOT, *arguments])
        if arguments[:2] == ["-m", "ttt_data.shipped"]:
            return shipping.main(arguments[2:])
        if arguments[:1] == ["benchmarks/mcts.py"]:
            pytest.importorskip("pyspiel")
            monkeypatch.setattr("sys.argv", [*arguments[:2], "2", *arguments[3:]])
            return runpy.run_path(ROOT / arguments[0])["main"]()
        assert program in SETUP or (ROOT / arguments[0]).is_file()

    return shell


@pytest.mark.filterwarnings("ignore:.*scikit-learn", "ignore:Trying to unpickle")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, shell, monkeypatch):
    monkeypatch.setattr("ttt_data.experiments.recipes.RECIPES", dict(RECIPES))
    for language, code in blocks(page):
        if language == "sh" and "# then" not in code:  # those have a test of their own
            for line in code.splitlines():
                shell(line)
        elif language == "python" and not code.startswith(("# server.py", "# app.py")):
            for extra in re.findall(r"^import (pettingzoo|pyspiel)", code, re.MULTILINE):
                pytest.importorskip(extra)
            named = re.match(r"# (\w+\.py)", code)
            script = Path(named[1] if named else "example.py")
            script.write_text(code)
            runpy.run_path(script, run_name="__main__")


@pytest.mark.parametrize(
    "command", ["", "move", *COMMAND_MODULES, *(f"train {name}" for name in RECIPES)]
)
def test_each_help_has_an_example_that_runs(command, shell):
    shutil.copy("data/example-games.csv", "games.csv")
    [example] = re.findall(r"Example: (.*)", shell(f"ttt {command} --help"))
    assert example.startswith(f"ttt {command}".strip())
    assert shell(example)


def test_the_back_end_answers_many_at_once():
    [code] = [code for _, code in blocks(ROOT / "docs/your-app.md") if code.startswith("# server")]
    with subprocess.Popen([sys.executable, "-c", code, "0"], stdout=subprocess.PIPE) as server:
        try:
            address = urlsplit(server.stdout.readline().decode()).netloc

            def ask(board):
                connection = HTTPConnection(address)
                connection.request("GET", f"/{board}")
                response = connection.getresponse()
                return response.status, json.load(response)

            with ThreadPoolExecutor(4) as pool:
                answers = list(pool.map(ask, ["XXEOOEEEE", "XXEEOEEEE"] * 10))
            assert answers == [(200, {"cell": 2})] * 20
            assert ask("XXX")[0] == 400
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("name", "commands"),
    [
        ("app.mjs", ["ttt export P player.mjs", "node app.mjs"]),
        ("app.c", ["ttt export P player.h", "cc -std=c99 app.c -o app", "./app"]),
        ("app.py", ["ttt export P player.onnx", "python app.py"]),
    ],
)
def test_each_exports_example_prints_what_it_says(name, commands, run, program):
    if name == "app.py":
        pytest.importorskip("onnxruntime")
    page = ROOT / "docs/your-app.md"
    [code] = [code for _, code in blocks(page) if name in code.splitlines()[0]]
    Path(name).write_text(code)
    assert all(command in page.read_text() for command in commands)
    run(*commands[0].split()[1:])
    for first, *rest in map(str.split, commands[1:]):
        first = {"python": sys.executable, "./app": first}.get(first) or program(first)
        output = subprocess.check_output([first, *rest], text=True)
    assert output.split() == re.findall(r"prints (\S+)", code)


def test_links_lead_somewhere_and_public_names_are_documented():
    for page in [*PAGES, *ROOT.glob("*/README.md"), *ROOT.glob("notebooks/*.ipynb")]:
        for link in re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
    manual = (ROOT / "docs/python.md").read_text()
    assert [name for name in ttt.__all__ if f"`{name}`" not in manual] == []
    assert all(callable(getattr(ttt, name)) for name in ttt.__all__)
