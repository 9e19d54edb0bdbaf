"""Run a notebook's cells in this process, in any order."""

import ast
from pathlib import Path

import nbformat
import pandas as pd
from common import ROOT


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
