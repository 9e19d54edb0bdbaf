"""An extra that is missing is told from one that is broken."""

import sys
from pathlib import Path

import pytest

import ttt_data as ttt
from ttt_data.experiments.workers import run_on_cluster
from ttt_data.play.exports.openspiel import openspiel_game

each_extra = pytest.mark.parametrize(
    ("module", "extra", "use"),
    [
        ("skl2onnx", "onnx", lambda: ttt.export("S", "S.onnx")),
        ("distributed", "dask", lambda: next(run_on_cluster({}, "never reached"))),
        ("pyspiel", "openspiel", openspiel_game),
    ],
)


@each_extra
def test_a_missing_extra_is_named(module, extra, use, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf'needs {module}.*pip install "\.\[{extra}\]"'):
        use()


@each_extra
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("from json import gone", "cannot import name 'gone'"),
        ("import long_gone", "No module named 'long_gone'"),
        ("int.gone", "AttributeError"),
    ],
)
def test_a_broken_extra_gives_its_cause(module, extra, use, code, cause, monkeypatch):
    Path(f"{module}.py").write_text(code)
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.delitem(sys.modules, module, raising=False)
    with pytest.raises(ImportError, match=f"{module} is installed, but fails to load.*{cause}"):
        use()
