"""What differs on Windows. It is real there, and simulated elsewhere."""

import codecs
import errno
import io
import sys
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest
from common import TINY, files_in

import ttt_data as ttt
from ttt_data.cli.output import PipeSafeStream
from ttt_data.experiments import sweeps
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.grading import grade
from ttt_data.play.record import append_game, check_record
from ttt_data.play.terminal import Terminal
from ttt_data.system.storage import write_atomically

Q = TINY["q-learning"]
GRADE = "grade class --board=2x2x2"
SWEEP = "sweep q-learning games=50 generations=1 --seeds=1 --jobs=1 --out=run --force"
TRAIN = "train q-learning --games=50 --generations=1 --out=run --force"


@pytest.fixture
def hold(monkeypatch):
    """Keep a file open, so that it cannot be renamed or replaced."""
    held, replace = set(), Path.replace

    def as_on_windows(source, target):
        if held & {source.resolve(), target.resolve()}:
            error = PermissionError(errno.EACCES, "In use", str(source))
            error.winerror = 32
            raise error
        return replace(source, target)

    def hold(name):
        files.enter_context(Path(name).open("rb"))  # noqa: SIM115
        held.add(Path(name).resolve())

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", as_on_windows)
    with ExitStack() as files:
        yield hold


def earlier(name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("earlier")
    return Path(name)


def before(monkeypatch, owner, name, action):
    """Do this just before `owner.name` is called."""
    function = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: (action(), function(*a, **k))[1])


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (GRADE, "grades.csv"),
        (GRADE, "grades-leaderboard.html"),
        (GRADE, "grades-reports/kim.html"),
        (TRAIN, "run/scores.csv"),
        (TRAIN, "run/scores.png"),
        (SWEEP, "run/sweep.csv"),
        ("export S S.json", "S.json"),
        ("export S S.mjs", "S.mjs"),
        ("play --record=games.csv", "games.csv"),
    ],
)
def test_an_open_file_is_refused_before_the_work(command, name, hold, run):
    earlier("class/kim.py"), hold(earlier(name))
    files = files_in(".")
    assert f"{Path(name)} is open in another program. Close it" in run(*command.split(), status=2)
    assert files_in(".") == files  # not even a checkpoint, or a cached run


@pytest.mark.usefixtures("no_chart")
def test_training_goes_round_files_that_are_opened_meanwhile(hold):
    ttt.train("classic", out="run", **TINY["classic"])
    names = [Path("run/scores.csv"), Path("run/data/S.csv.gz")]
    contents = [name.read_bytes() for name in names]
    earlier("run/scores-2.csv")
    with pytest.warns(UserWarning) as notes:
        ttt.train("q-learning", out="run", force=True, report=lambda _: [*map(hold, names)], **Q)
    said = " ".join(str(note.message) for note in notes)
    assert "scores-3.csv" in said and "S.csv.gz is out of date" in said
    assert [name.read_bytes() for name in names] == contents
    assert Path("run/scores-2.csv").read_text() == "earlier"
    assert set(pd.read_csv("run/scores-3.csv")["player"]) == {"U", "Q"}
    assert [path.name for path in Path("run/models").iterdir()] == ["Q.json"]


def test_a_sweep_goes_round_a_table_that_is_opened_meanwhile(hold, run, monkeypatch):
    table = earlier("run/sweep.csv")
    before(monkeypatch, sweeps, "_scores_of_all_runs", lambda: hold(table))
    assert "sweep-2.csv" in run(*SWEEP.split())
    assert table.read_text() == "earlier" and len(pd.read_csv("run/sweep-2.csv")) == 1


def test_grades_go_round_a_table_that_is_opened_meanwhile_and_excel_reads_the_names(
    hold, run, monkeypatch
):
    table = earlier("grades.csv")
    earlier("class/Zoë 李.zip")
    before(monkeypatch, grade, "open_runner", lambda: hold(table))
    output = run(*GRADE.split())
    assert "grades.csv is open" in output and "Wrote grades-2.csv" in output
    assert table.read_text() == "earlier" and Path("grades-reports/Zoë 李.html").exists()
    assert Path("grades-2.csv").read_bytes().startswith(codecs.BOM_UTF8)
    assert pd.read_csv("grades-2.csv")["name"].tolist() == ["Zoë 李"]


def test_recording_goes_on_in_one_new_file(hold, run, monkeypatch):
    answers = iter([*"123456789", "y", *"123456789", "n"])
    monkeypatch.setattr("builtins.input", lambda *_: next(answers))
    before(monkeypatch, Terminal, "run", lambda: hold("games.csv"))
    assert run("play", "P", "--record=games.csv").count("games-2.csv") == 1
    assert len(pd.read_csv("games-2.csv")) == 2 and not Path("games.csv").read_bytes()


def test_a_free_name_is_not_one_that_is_being_written(hold):
    hold(earlier("a.csv"))
    with pytest.warns(UserWarning, match=r"a-3\.csv"):
        write_atomically({Path("a.csv"): b"one", Path("a-2.csv"): b"two"}, back_up=[Path("a.csv")])
    found = {path.name: content for path, content in files_in(".").items()}
    assert found == {"a.csv": b"earlier", "a-2.csv": b"two", "a-3.csv": b"one"}


@pytest.mark.parametrize(("name", "marks"), [("Zoë", 1), ("Zoe", 0)])
def test_a_record_is_marked_as_utf8_only_if_it_must_be_and_is_read_back(name, marks):
    record = Path("games.csv")
    for _ in range(2):
        check_record(record)
        append_game(record, [name, "human"], [0, 3, 1, 4, 2], "X", TIC_TAC_TOE)
    assert record.read_bytes().count(codecs.BOM_UTF8) == marks
    assert pd.read_csv(record)["x_player"].tolist() == [name, name]
    assert len(ttt.read_moves(record)) == 10


@pytest.mark.usefixtures("no_chart")
def test_resuming_reads_scores_that_have_a_byte_order_mark():
    ttt.train("q-learning", out="run", **Q)
    table = Path("run/scores.csv")
    rows = table.read_bytes()
    assert rows.isascii()
    table.write_bytes(codecs.BOM_UTF8 + rows)
    ttt.train("q-learning", resume="run/models/Q.json", out="run", force=True, **Q)
    assert table.read_bytes().startswith(rows)


class Failing(io.FileIO):
    """Fails with the error number in `errors`, once for each."""

    def write(self, content):
        if self.errors:
            raise OSError(self.errors.pop(), "It failed")
        return super().write(content)


@pytest.mark.parametrize("number", [errno.EPIPE, errno.EINVAL])
def test_what_follows_a_closed_pipe_is_dropped(number):
    with Failing("pipe", "w") as pipe:
        pipe.errors = [number]
        output = PipeSafeStream(io.TextIOWrapper(pipe))
        print("one", file=output, flush=True), print("two", file=output, flush=True)
    assert not pipe.errors and not Path("pipe").read_bytes()


def test_a_full_disk_is_not_taken_for_a_closed_pipe():
    with Failing("file", "w") as file, pytest.raises(OSError, match="It failed"):
        file.errors = [errno.ENOSPC]
        print("one", file=PipeSafeStream(io.TextIOWrapper(file)), flush=True)
