"""The folder for students. .ci/check-colab installs from it and runs it."""

import re
import runpy
import subprocess
import sys
import venv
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


def write_wheel(folder, name, version, requires=""):
    """A package of one module, which holds only its version."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}-{version}-py3-none-any.whl"
    about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    if requires:
        about += f"Requires-Dist: {requires}\n"
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{name}.py", f"version = {version}")
        wheel.writestr(f"{info}/METADATA", about)
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", f"{name}.py,,\n{info}/METADATA,,\n{info}/WHEEL,,\n")
    return path


@pytest.fixture
def kernel(monkeypatch):
    """A function that runs code in a new Python, which is offline and begins with no pip."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", "index")
    venv.create("env", with_pip=False)
    python = Path("env/Scripts/python" if sys.platform == "win32" else "env/bin/python")

    def run(code):
        return subprocess.check_output([python, "-c", code], text=True)

    return run


def first_cell(wheel):
    cell = HANDOUT["INSTALL"].format(package=wheel.name, advice="Upload it")
    return cell.replace("/kaggle/input", "kaggle/input")


@pytest.mark.programs
def test_the_first_cell_installs_where_there_is_no_pip(kernel):
    cell = first_cell(write_wheel(Path(), "ttt_data", 7))
    assert kernel(f"{cell}\nimport ttt_data; print(ttt_data.version)").endswith("\n7\n")


@pytest.mark.programs
def test_on_kaggle_it_finds_the_upload_and_stops_until_the_kernel_is_restarted(kernel):
    kernel(first_cell(write_wheel(Path(), "arrays", 1)))
    write_wheel(Path("index"), "arrays", 2)
    cell = first_cell(write_wheel(Path("kaggle/input/me/course"), "ttt_data", 7, "arrays>=2"))

    run_twice = f"""
import arrays
for attempt in range(2):
    try:
        exec({cell!r})
    except RuntimeError as error:
        print(error)
"""
    _, first, second = kernel(run_twice).splitlines()
    assert first == second
    assert "restart the kernel" in first and first.endswith("the old version of arrays.")
    assert kernel(f"import arrays\n{cell}\nimport ttt_data; print(arrays.version)") == "2\n"
