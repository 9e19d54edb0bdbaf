"""The folder for students. .ci/check-colab installs from it and runs it."""

import re
import runpy
import sys
import zipfile
from pathlib import Path
from subprocess import CompletedProcess

import nbformat
import pytest
from common import ROOT

HANDOUT = runpy.run_path(ROOT / "notebooks/handout.py")


@pytest.mark.programs
def test_the_folder_has_the_course_and_no_outputs_solutions_or_links():
    HANDOUT["write_handout"](Path("out"))
    notebooks, [wheel] = sorted(Path("out").glob("*.ipynb")), Path("out").glob("*.whl")
    assert [path.name for path in notebooks] == sorted(
        p.name for p in ROOT.glob("notebooks/*.ipynb")
    )
    assert "def choose" in Path("out/starter.py").read_text()
    assert wheel.name in Path("out/README.md").read_text()
    assert "ttt_data/shipped/data/example-games.csv" in zipfile.ZipFile(wheel).namelist()
    for path in notebooks:
        cells = nbformat.read(path, 4).cells
        assert wheel.name in next(cell.source for cell in cells if cell.cell_type == "code")
        assert not any(cell.get("outputs") for cell in cells)
        prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert not re.search(r"\]\(|solution", prose)
    with pytest.raises(OSError, match="not empty"):
        HANDOUT["write_handout"](Path("out"))


def test_the_first_cell_installs_only_what_is_missing_and_an_address_stays_text(monkeypatch):
    calls, address = [], "https://school.example/a b'\"; {x}.whl"

    def pip(command, **_):
        calls.append(command)
        return CompletedProcess(command, 1, stderr="No such file")

    monkeypatch.setattr("subprocess.run", pip)
    cell = HANDOUT["INSTALL"].format(package=address, advice="Upload it")
    exec(cell, {})
    assert not calls
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(RuntimeError, match="Upload it"):
        exec(cell, {})
    assert calls == [[sys.executable, "-m", "pip", "install", "--", address]]
