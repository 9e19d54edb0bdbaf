"""Every public name has a numpydoc docstring, and its example runs."""

import doctest
import inspect
from dataclasses import fields, is_dataclass
from functools import cached_property
from pkgutil import resolve_name

import pytest
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate

import ttt_data as ttt

# The classes of what the public functions return.
RESULTS = [
    "ttt_data.course.history.History",
    "ttt_data.experiments.runs.Run",
    "ttt_data.judge.mistakes.LostGame",
    "ttt_data.judge.mistakes.Mistake",
    "ttt_data.judge.results.Score",
    "ttt_data.judge.results.SeatScore",
    "ttt_data.judge.weaknesses.Weaknesses",
    "ttt_data.opponents.alphabeta.SearchResult",
    "ttt_data.play.widget.BoardWidget",
    "ttt_data.selfplay.finished_games.Games",
    "ttt_data.show.drawing.Picture",
]
NAMES = [f"ttt_data.{name}" for name in ttt.__all__] + RESULTS
# scikit-learn's style: the summary follows the quotes, and more text and See Also are optional.
OPTIONAL = {"GL01", "ES01", "SA01"}


def own_members(name, kind):
    """The public methods or properties that a class defines itself."""
    owner = resolve_name(name)
    if not inspect.isclass(owner):
        return []
    members = vars(owner).items()
    return [key for key, member in members if isinstance(member, kind) and key[0] != "_"]


METHOD = (type(own_members), classmethod, staticmethod)
METHODS = [f"{name}.{method}" for name in NAMES for method in own_members(name, METHOD)]
CLASSES = [name for name in NAMES if inspect.isclass(resolve_name(name))]


@pytest.mark.parametrize("name", NAMES + METHODS)
def test_the_docstring_is_valid_numpydoc(name):
    ignored = set(OPTIONAL)
    if name in RESULTS:  # nobody makes these, so their fields are listed as Attributes
        ignored.add("PR01")
    assert [error for error in validate(name)["errors"] if error[0] not in ignored] == []


@pytest.mark.parametrize("name", CLASSES)
def test_every_field_and_property_is_described(name):
    owner = resolve_name(name)
    sections = NumpyDocString(inspect.getdoc(owner))
    entries = sections["Parameters"] + sections["Attributes"]
    described = {word for entry in entries for word in entry.name.split(", ") if entry.desc}
    if is_dataclass(owner):
        assert {field.name for field in fields(owner) if field.name[0] != "_"} <= described
    for key in own_members(name, property | cached_property):
        assert getattr(owner, key).__doc__, key


@pytest.mark.parametrize("name", NAMES + METHODS)
def test_the_example_runs(name, no_chart):
    """An example must import what it uses, so that it can be pasted."""
    if "openspiel" in name:
        pytest.importorskip("pyspiel")
    if "pettingzoo" in name:
        pytest.importorskip("pettingzoo")
    docstring = inspect.getdoc(resolve_name(name)) or ""
    example = doctest.DocTestParser().get_doctest(docstring, {}, name, None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    result = runner.run(example, out=report.append)
    assert result.attempted and not result.failed, "".join(report)
