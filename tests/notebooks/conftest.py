import shutil
from pathlib import Path

import pytest
from common import ROOT


@pytest.fixture
def in_a_clone(monkeypatch):
    for folder in ("data", "models"):
        shutil.copytree(ROOT / folder, folder)
    for folder in ("ttt_data", "notebooks"):
        Path(folder).mkdir()
    Path("ttt_data/__init__.py").touch()
    monkeypatch.chdir("notebooks")
