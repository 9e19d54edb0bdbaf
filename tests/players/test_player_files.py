import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn.base
from common import FORMATS
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

import ttt_data as ttt
from ttt_data.game.encoding import one_hot
from ttt_data.players.network import Network


@pytest.mark.parametrize("name", ["U", "L", "P", "Q", "DDQN", "simple", "minimax"])
def test_json_reads_back_the_same_player(name, boards):
    player = ttt.load(name)
    again = ttt.load(*ttt.export(player, "player.json"))
    assert np.allclose(again(boards), player(boards), rtol=0, atol=1e-15)
    assert (again.name, again.gamma, again.origin) == (name, player.gamma, player.origin)


@pytest.mark.programs
def test_a_joblib_needs_nothing_from_this_package():
    ttt.export("L", "L.joblib")
    script = (
        "import sys; sys.modules['ttt_data'] = None; import joblib; m = joblib.load('L.joblib');"
        "print([m.classes_.tolist(), m.predict_proba([[1] + [0] * 17])[0, 1:].tolist()])"
    )
    output = subprocess.check_output([sys.executable, "-W", "error", "-c", script])
    classes, chances = json.loads(output)
    assert classes == list(range(9))
    expected = ttt.load("L", gamma=1).probabilities(["X........"])[0, 1:]
    assert np.allclose(np.array(chances) / sum(chances), expected, atol=1e-5)


def test_the_plain_classifier_of_p_predicts_its_moves(boards):
    ttt.export("P", "P.joblib")
    cells = joblib.load("P.joblib").predict(one_hot(boards))
    assert ttt.load("minimax")(boards)[np.arange(len(boards)), cells].all()


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_joblib_says_by_itself_how_it_is_played():
    ttt.export("M", "mine.joblib")
    Path("mine.json").unlink()
    for player in (ttt.load("mine.joblib"), ttt.as_player(joblib.load("mine.joblib"))):
        assert (player.name, player.gamma) == ("M", np.inf)
        assert ttt.weaknesses(player).unbeatable


def test_a_stale_json_never_stands_in(monkeypatch, boards):
    ttt.export("P", "model.joblib")
    with monkeypatch.context() as patch:
        patch.setattr(sklearn.base, "__version__", "0.24.2")
        joblib.dump(ttt.load("S").estimator, "model.joblib")
    with pytest.warns(UserWarning, match="another player|It works"):
        assert np.allclose(ttt.load("model.joblib")(boards), ttt.load("S")(boards))
    Path("model.joblib").write_bytes(b"cut short")
    with pytest.raises(ValueError, match=r"model\.json may hold another model"):
        ttt.load("model.joblib")


def test_a_twin_stands_in_for_a_joblib_that_cannot_be_read(monkeypatch, boards):
    ttt.export("L", "L.joblib")
    monkeypatch.setattr(joblib, "load", lambda file: __import__("sklearn.gone"))
    with pytest.warns(UserWarning, match=r"Using L\.json"):
        assert (ttt.load("L.joblib")(boards) == ttt.load("L")(boards)).all()
    with pytest.warns(UserWarning, match=r"network\.json instead"):
        assert ttt.load(FORMATS / "1" / "network.joblib").network


def test_a_json_of_another_player_beside_a_joblib_is_not_used():
    ttt.export("L", "model.joblib")
    ttt.export("P", "model.json")
    with pytest.warns(UserWarning, match="another player"):
        assert ttt.load("model.joblib").gamma == 3
    Path("model.json").write_text('{"accuracy": 1}')
    assert ttt.load("model.joblib").name == "L"


def test_a_joblib_from_another_scikit_learn_opens_through_its_json(monkeypatch, boards):
    with monkeypatch.context() as patch:
        patch.setattr(sklearn.base, "__version__", "0.24.2")
        ttt.export("L", "old.joblib")
    with pytest.warns(UserWarning, match=r"0\.24\.2.*old\.json"):
        assert (ttt.load("old.joblib")(boards) == ttt.load("L")(boards)).all()
    Path("old.json").unlink()
    with pytest.warns(UserWarning, match=r"scikit-learn 0\.24\.2.*It works"):
        assert (ttt.load("old.joblib")(boards) == ttt.load("L")(boards)).all()


def test_a_sound_joblib_opens_beside_a_damaged_json():
    ttt.export("L", "L.joblib")
    Path("L.json").write_text(Path("L.json").read_text()[:999])
    with pytest.warns(UserWarning, match="cut short"):
        assert ttt.load("L.joblib").move("XOXOXO.O.") in (6, 8)


@pytest.mark.parametrize(
    ("sizes", "weight", "cause"), [([9] * 10, 3e38, "overflows"), ([9000, 9], 0, "8,192 units")]
)
def test_a_network_past_the_limits_is_refused(sizes, weight, cause):
    layers = [
        (np.full(shape, weight, "f4"), np.zeros(shape[1], "f4")) for shape in pairwise([18, *sizes])
    ]
    ttt.export(ttt.Player("huge", Network(tuple(layers), ttt.load("U").rules)), "huge.json")
    with pytest.raises(ValueError, match=cause):
        ttt.load("huge.json")


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_classifier_is_frozen_and_exported_on_the_standard_inputs(moves, boards):
    inputs = moves.loc[:, "x1":"x18"].iloc[:, ::-1]  # the columns in reverse order
    cells = moves.loc[:, "y1":"y9"].to_numpy().argmax(axis=1)
    classifier = LogisticRegression().fit(inputs, cells)
    expected = classifier.predict_proba(
        pd.DataFrame(one_hot(boards)[:, ::-1], columns=list(inputs))
    )
    player = ttt.as_player(classifier)
    classifier.fit(inputs, cells[::-1])
    ttt.export(player, "mine.joblib")
    assert np.allclose(joblib.load("mine.joblib").predict_proba(one_hot(boards)), expected)
    assert np.allclose(ttt.load("mine.joblib")(boards), ttt.load("mine.json")(boards))


@pytest.mark.filterwarnings("ignore:.*saved under scikit-learn")
@pytest.mark.parametrize("name", ["network.json", "network.joblib", "values.json", "table.json"])
def test_version_1_players_still_open(name):
    expected = json.loads((FORMATS / "1" / "expected.json").read_text())[Path(name).stem]
    player = ttt.load(FORMATS / "1" / name)
    assert np.allclose(player.probabilities(list(expected)), list(expected.values()))


@pytest.mark.parametrize("name", ["gravity-lines", "misere-signed", "gravity-table"])
def test_version_2_players_still_open(name):
    expected = json.loads((FORMATS / "2" / "expected.json").read_text())[name]
    player = ttt.load(FORMATS / "2" / f"{name}.json")
    assert np.allclose(player.probabilities(list(expected)), list(expected.values()))


def test_version_1_datasets_still_open():
    assert ttt.read_moves(FORMATS / "1" / "moves.csv.gz").shape == (41, 31)
    assert ttt.read_moves(FORMATS / "1" / "record.csv")["winner"].tolist() == ["X"] * 5
    table = ttt.generalisation(ttt.load("U"), FORMATS / "1" / "seen.npz")
    assert table.query("training == 'seen'")["positions"].tolist() == [1, 4]


@pytest.mark.parametrize(
    ("suffix", "spoil", "cause"),
    [
        ("json", lambda content: content[:5000], "cut short"),
        ("json", lambda content: b"[1, 2]", "not a player"),
        ("json", lambda content: content.replace(b'"version": 4', b'"version": 5'), "newer"),
        ("json", lambda content: content.replace(b'"3x3x3"', b'"4x4x4"'), "do not fit"),
        ("joblib", lambda content: content[:5000], "cut short"),
        ("joblib", lambda content: b"", "not a model"),
    ],
)
def test_spoiled_files_are_refused(suffix, spoil, cause):
    ttt.export("L", "L.joblib")
    Path(f"bad.{suffix}").write_bytes(spoil(Path(f"L.{suffix}").read_bytes()))
    with pytest.raises(ValueError, match=cause):
        ttt.load(f"bad.{suffix}")


JSON = st.none() | st.floats() | st.integers() | st.text(max_size=5) | st.lists(st.integers())


@given(st.data())
def test_any_wrong_value_in_a_json_is_refused_or_harmless(tmp_path_factory, data):
    document = json.loads((FORMATS / "1" / "network.json").read_text())
    document[data.draw(st.sampled_from(list(document)))] = data.draw(JSON)
    path = tmp_path_factory.mktemp("json") / "player.json"
    path.write_text(json.dumps(document))
    try:
        assert ttt.load(path).move("XOXOXO.O.") in (6, 8)
    except ValueError as error:
        assert str(path) in str(error)


def test_things_that_are_no_players_are_refused():
    with pytest.raises(FileNotFoundError, match="minimax"):
        ttt.load("nobody.json")
    for thing in ({"a": 1}, MLPClassifier()):
        joblib.dump(thing, "thing.joblib")
        with pytest.raises(ValueError, match="not a fitted"):
            ttt.load("thing.joblib")


def test_export_refuses_what_it_cannot_do_and_writes_nothing():
    Path("package.json").write_text("{}")
    for player, file, cause in [
        ("Q", "Q.joblib", r"\.json"),
        ("L", "L.txt", "must end in"),
        ("L", "package.joblib", "in the way"),
        ("L", "package.json", "in the way"),
    ]:
        with pytest.raises(ValueError, match=cause):
            ttt.export(player, file)
    assert [path.read_text() for path in Path().iterdir()] == ["{}"]
