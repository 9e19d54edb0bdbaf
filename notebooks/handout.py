"""Write a folder for students: the notebooks without outputs or solutions, and what they need."""

import re
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from importlib import metadata
from pathlib import Path

import nbformat

from ttt_data.system.storage import write_atomically

ROOT = Path(__file__).resolve().parents[1]
INSTALL = """\
# Installs ttt_data, if it is missing. Just run this cell: it is no part of the lesson.
import importlib.util
import subprocess
import sys
from importlib import metadata
from pathlib import Path

PACKAGE = {package!r}


def run_module(arguments, advice):
    command = [sys.executable, "-m", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        print(done.stderr[-2000:])
        raise RuntimeError(advice)


def imported_versions():
    packages = metadata.packages_distributions()
    imported = [name for module in packages if module in sys.modules for name in packages[module]]
    return {{name: metadata.version(name) for name in imported if name}}


if not importlib.util.find_spec("ttt_data"):
    if not any(metadata.distributions(name="pip")):  # as in an environment made by uv
        run_module(["ensurepip"], f"There is no pip. With uv, run: uv pip install {{PACKAGE}}")

    # Kaggle keeps uploads in a folder of their own.
    wheels = [*Path().glob("*.whl"), *Path("/kaggle/input").rglob("*.whl")]
    source = next((str(wheel) for wheel in wheels if wheel.name == PACKAGE), PACKAGE)
    before = imported_versions()
    run_module(["pip", "install", "--", source], {advice!r})
    importlib.invalidate_caches()
    replaced_packages = [name for name in before if metadata.version(name) != before[name]]
    # JupyterLab looks for the board's extension only while its page loads.
    print("Installed. In JupyterLab, save and reload this page, so that boards can record games.")

# A running Python keeps the old version of what it has imported, so stop until it is restarted.
if globals().get("replaced_packages"):
    raise RuntimeError(
        "Installed. Please restart the kernel, and then run all cells again: "
        f"it still holds the old version of {{', '.join(replaced_packages)}}."
    )"""
NO_WHEEL = (
    "Could not install. Is the .whl file beside this notebook, and are you online? "
    "On Colab or Kaggle, upload it first."
)
NO_ADDRESS = "Could not install. Are you online? If so, show the lines above to your teacher."
PAGE = """\
# Machine learning on tic-tac-toe

Work through the notebooks in order. Each runs alone, from top to bottom, and ends in exercises that
check themselves. Its first cell installs the `ttt_data` package if that is missing, for which you
must be online. Your own files go into `data`, `models` and `runs`, beside the notebook.

## On Colab or Kaggle

Upload a notebook{upload}, and run all cells.
On Kaggle, first switch on the internet in the notebook's settings. If the first cell asks you to
restart the kernel, do so, and run all cells again.
These services forget your files when you leave, so download the models that you want to keep.
Without them, the later notebooks use ready-trained ones, and say so.

## On your own computer

You need Python 3.11 or newer. Open a terminal in this folder. On Linux or macOS:

```sh
python3 -m venv .venv
.venv/bin/python -m pip install jupyterlab {wheel}
.venv/bin/python -m jupyterlab
```

On Windows, in PowerShell:

```powershell
py -m venv .venv
.venv\\Scripts\\python -m pip install jupyterlab {wheel}
.venv\\Scripts\\python -m jupyterlab
```

The next time, the last line is enough.

## The assignment

Your teacher gives you the task. If it is to train a network, save yours with
`ttt.export(model, "mine.json")`. Then run this in any notebook here, after its first cell:

```
import sys
!"{{sys.executable}}" -m ttt_data submit mine.json
```

It packs your work into `submission.zip`, and grades that as your teacher will. It prints your wins,
and the number of your network's parameters. Read `submission-report.html`, improve your network,
and run it again as often as you like. **Hand in `submission.zip`.** On Colab, download it from
*Files*, on the left.

If the task is to write a function, write it in `starter.py`, and name that file in place of
`mine.json`. On Colab or Kaggle, paste the file into a cell, under a first line
`%%writefile starter.py`, and run the cell.
"""


def for_students(path, install):
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if "solution" not in cell.metadata.get("tags", [])]
    for cell in cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        else:  # a notebook that is uploaded alone has no neighbours to link to
            cell.source = re.sub(r"\[([^]]+)\]\((?!https?:)([^)]+)\)", unlinked, cell.source)
    notebook.cells = [cells[0], nbformat.v4.new_code_cell(install, id="install"), *cells[1:]]
    return (nbformat.writes(notebook) + "\n").encode()


def unlinked(link):
    text, target = link.groups()
    if target.endswith(".ipynb"):
        return f"{text} (notebook {target.partition('-')[0]})"
    return f"{text} (see `{target.removeprefix('../').partition('#')[0]}` in the project)"


def build_wheel():
    """Its name and its content."""
    if not any(metadata.distributions(name="pip")):  # as in an environment made by uv
        subprocess.run([sys.executable, "-m", "ensurepip"], capture_output=True)
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT]
        done = subprocess.run(pip, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise OSError(f"pip could not build the wheel. Are you online?\n{done.stderr[-2000:]}")
        [wheel] = Path(folder).iterdir()
        return wheel.name, wheel.read_bytes()


def write_handout(folder, address=None):
    if folder.exists() and any(folder.iterdir()):  # somebody may have worked in it
        raise OSError(f"{folder} is not empty. Delete it, or name another folder.")
    name, wheel = build_wheel()
    install = INSTALL.format(package=address or name, advice=NO_ADDRESS if address else NO_WHEEL)
    upload = "" if address else f" and `{name}` (on Colab under *Files*, on Kaggle as an input)"
    files = {path.name: for_students(path, install) for path in ROOT.glob("notebooks/*.ipynb")}
    files[name] = wheel
    files["starter.py"] = (ROOT / "data/example-class/starter.py").read_bytes()
    files["README.md"] = PAGE.format(upload=upload, wheel=name).encode()
    write_atomically({folder / name: content for name, content in files.items()})
    print(f"Wrote {len(files)} files in {folder}. Students begin with its README.md.")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="A new or empty folder.")
    parser.add_argument(
        "--install",
        metavar="WHAT",
        help="What pip installs in place of the wheel beside the notebooks, such as its address.",
    )
    given = parser.parse_args()
    try:
        write_handout(given.folder, given.install)
    except OSError as error:
        parser.exit(2, f"Error: {error}\n")
