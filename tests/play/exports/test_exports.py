"""Each export in its real runtime, against Python, on every position and where O began."""

import json
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import plain
import pytest
from sklearn.neighbors import KNeighborsClassifier

import ttt_data as ttt
from ttt_data.game.encoding import one_hot
from ttt_data.selfplay.games import random_positions

pytestmark = pytest.mark.programs
BAD = ["XXX......", "XXXOO....", "XOXXOOOXX", "XO", "XO?......", "..........", "", "XXXOOO..."]


@pytest.fixture(scope="module")
def written(texts):
    return texts + [
        text.translate(str.maketrans("XO", "OX")) for text in texts if text.count(".") % 2 == 0
    ]


@pytest.fixture
def node(program):
    def node(player, expression, given=None):
        ttt.export(player, "player.mjs")
        script = f"""import {{ move, probabilities }} from "./player.mjs";
        import {{ readFileSync }} from "node:fs";
        const given = JSON.parse(readFileSync(0));
        const throws = (work) => {{ try {{ work(); return false; }} catch {{ return true; }} }};
        console.log(JSON.stringify({expression}));"""
        command = [program("node"), "--input-type=module", "-e", script]
        return json.loads(subprocess.check_output(command, input=json.dumps(given).encode()))

    return node


@pytest.mark.parametrize("name", ["L", "P", "Q", "DQN", "easy"])
def test_the_module_equals_python(name, node, written):
    player = ttt.load(name, randomness=0.1)
    found = node(player, "given.map((board) => probabilities(board))", written)
    assert np.allclose(found, player.probabilities(written), 0, 1e-9)


def test_the_connect_four_module_equals_python(node):
    games = ttt.play_games("U", "P-connect-four", 10)
    boards = games.boards()[:, :-1][games.moves >= 0]
    player = ttt.load("P-connect-four", gamma=1)
    found = node(player, "given.map((board) => probabilities(board))", boards.tolist())
    assert np.allclose(found, player(boards), 0, 1e-9)


@pytest.mark.parametrize(
    ("name", "board"),
    [
        *((name, "3x3x3") for name in ("L@50", "Q@50", "DQN@10", "medium@20")),
        ("U@50", "3x3x3-misere"),
        ("P-3x4x3@30", "3x4x3"),
        *(("medium", board) for board in ("5x5x4", "5x5x4-misere")),
        *((name, "connect-four") for name in ("easy", "medium", "hard")),
    ],
)
def test_searches_and_levels_equal_python(name, board, node):
    player = ttt.load(name, board=board, gamma=1)
    boards = random_positions(player.rules, 1 if name == "hard" else 10)
    found = node(player, "given.map((board) => probabilities(board))", boards.tolist())
    # Python runs hard's networks in float32, which can move a visit or two of the 600.
    assert np.allclose(found, player(boards), 0, 0.02 if name == "hard" else 1e-9)


def test_the_module_takes_boards_and_options_as_python_does(node):
    spellings = ["XXEOOEEEE", "xx-/oo_/bbb", "X X .\r\nO O .\n. . .", ["XX.", "OO.", "..."]]
    spellings += [
        [["X", "X", None], ["o", "o", ""], [" ", None, "."]],
        [1, 1, 0, -1, -1, 0, 0, 0, 0],
    ]
    hostile = replace(ttt.load("P"), name='"); throw 1; /* \u2028 `${x}`')
    assert node(hostile, "given.map((board) => move(board))", spellings) == [2] * len(spellings)
    assert all(node("P", "given.map((board) => throws(() => move(board)))", [*BAD, 7, [["X"], []]]))
    calls = "{ toMove: 'o' }, { gamma: 0, random: () => 0.5 }, { randomness: 1, random: () => 0.9 }"
    assert node("P", f"[{calls}].map((options) => move('XX.OO....', options))") == [5, 6, 8]
    assert node("U", "[0, 0.999].map((draw) => move('X........', () => draw))") == [1, 8]
    gravity = ttt.load("U", board="connect-four")
    assert node(gravity, "throws(() => move('X' + '.'.repeat(41)))")


@pytest.mark.parametrize("kind", ["L", "logistic", "forest"])
def test_onnx_gives_what_the_joblib_does(kind, boards):
    runtime = pytest.importorskip("onnxruntime")
    player = (
        kind
        if kind == "L"
        else ttt.train("classic", classifier=kind, games=50, generations=1).players["S"]
    )
    ttt.export(player, "player.onnx"), ttt.export(player, "player.joblib")
    session, inputs = runtime.InferenceSession("player.onnx"), one_hot(boards)
    found = session.run(None, {session.get_inputs()[0].name: inputs})[-1]
    assert np.allclose(found, joblib.load("player.joblib").predict_proba(inputs), atol=1e-4)


def test_no_file_of_the_small_p_rounds_a_move_away(node, texts, boards):
    """The header is held to P's own moves in its test below."""
    runtime = pytest.importorskip("onnxruntime")
    for suffix in ("json", "joblib", "onnx"):
        ttt.export("P", f"P.{suffix}")
    inputs = one_hot(boards)
    session = runtime.InferenceSession("P.onnx")
    chances_by_format = {
        "json": ttt.load("P.json").probabilities(texts),
        "joblib": joblib.load("P.joblib").predict_proba(inputs),
        "onnx": session.run(None, {session.get_inputs()[0].name: inputs})[-1],
        "mjs": node("P", "given.map((board) => probabilities(board))", texts),
    }

    expected = ttt.load("P").probabilities(texts).argmax(axis=1)
    for board, move in zip(texts, expected, strict=True):
        assert -plain.value(plain.after(board, move)) == plain.value(board)
    for name, chances in chances_by_format.items():
        moves = np.where(boards == 0, chances, -1).argmax(axis=1)
        assert (moves == expected).all(), name


MAIN = r"""#include <stdio.h>
#include <string.h>
#include "player.h"
int main(void) {
    char line[99];
    printf("%u\n", (unsigned)(sizeof ttt_codes + sizeof ttt_moves));
    while (fgets(line, sizeof line, stdin))
        for (unsigned draw = 0; draw < 32; draw++)
            printf("%d\n", ttt_move(line, 0x18000u + (draw < 31 ? draw * 1057u : 32767u)));
    return 0;
}"""


@pytest.mark.parametrize("name", ["P", "Q", "minimax", "L", "medium"])
def test_the_header_draws_each_move_as_python_would(name, program, written):
    player = replace(ttt.load(name), name="*/ #error\\")
    ttt.export(player, "player.h")
    Path("main.c").write_text(MAIN)
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
    subprocess.run([program("cc"), *strict, "main.c", "-o", "main"], check=True)
    output = subprocess.check_output("./main", input="\n".join([*written, *BAD, ""]), text=True)
    size, *moves = map(int, output.split())
    moves, bad = np.split(np.reshape(moves, (-1, 32)), [len(written)])
    assert (bad == -1).all() and (size < 16_000 or name in ("L", "medium"))
    assert not re.search(r"\b(float|double|malloc)\b", Path("player.h").read_text())
    chances, draws = player.probabilities(written), np.append(np.arange(31) * 1057, 32767) / 32768
    ends, chosen = (
        np.take_along_axis(each, moves, axis=1) for each in (chances.cumsum(axis=1), chances)
    )
    assert (chosen > 0).all() and ((ends - chosen - 4e-5 <= draws) & (draws <= ends + 4e-5)).all()


@pytest.mark.parametrize(
    ("arguments", "way_out"),
    [
        ("Q q.onnx", ".mjs"),
        ("P-3x4x3 p.h", ".mjs"),
        ("S L two.json", ".html"),
        ("L P-3x4x3 a.html", "same board"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_with_one_that_can(arguments, way_out, run):
    assert way_out in run("export", *arguments.split(), status=2)
    assert not [*Path().iterdir()]


def test_the_levels():
    easy, medium, hard = scores = [ttt.score(name) for name in ("easy", "medium", "hard")]
    assert [score.wins_passed_up for score in scores] == [0, 0, 0]
    for seat in ("as_x", "as_o"):
        losses = [getattr(score, seat).worst_case_loss for score in scores]
        assert losses[0] > losses[1] > losses[2] == 0
    assert easy.optimal_share < medium.optimal_share < hard.optimal_share == 1
    assert ttt.load("hard").probabilities(".........").max() < 0.2


def test_medium_always_blocks(texts):
    def completing(text, mark):
        return [
            n for n in plain.free(text) if plain.winner(text[:n] + mark + text[n + 1 :]) == mark
        ]

    for text, chances in zip(texts, ttt.load("medium").probabilities(texts), strict=True):
        mine, theirs = "XO" if plain.mover(text) == "X" else "OX"
        if urgent := completing(text, mine) or completing(text, theirs):
            assert chances[urgent].sum() == pytest.approx(1)


def test_an_onnx_that_differs_says_so():
    pytest.importorskip("onnxruntime")
    run = ttt.train("classic", classifier=KNeighborsClassifier(), games=300, generations=1)
    with pytest.warns(
        UserWarning, match=r"differs from this KNeighborsClassifier on [\d,]+ of 4,520"
    ):
        ttt.export(run.players["S"], "player.onnx")


def test_two_headers_in_one_file_do_not_compile(program):
    ttt.export("P", "p.h"), ttt.export("easy", "easy.h")
    for second, fault in (("p.h", ""), ("easy.h", "Two ttt_data players")):
        Path("main.c").write_text(f'#include "p.h"\n#include "{second}"\n')
        done = subprocess.run([program("cc"), "-c", "main.c"], capture_output=True, text=True)
        assert bool(done.returncode) == bool(fault) and fault in done.stderr


def test_a_player_can_be_renamed(run):
    run("export", "Grandma=easy", "a=b.json")
    run("export", "a=b.json", "again.json")
    assert ttt.load("again.json").name == "Grandma"
