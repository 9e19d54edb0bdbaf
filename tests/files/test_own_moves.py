"""One player's moves, the quality of a file's moves, and advice on layouts that are not read."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import plain
import pytest
from common import ROOT

import ttt_data as ttt
from ttt_data.datasets.frames import boards_and_moves
from ttt_data.game.text import board_texts
from ttt_data.play.record import append_game

CONNECT_FOUR = ("--board", "connect-four")


def deterministic_agent(board):
    """An arbitrary move, which is always the same for the same board."""
    free = plain.free(board)
    return free[hash(tuple(free)) % len(free)]


def record_games(person, seed):
    """Write games.csv, in which the person plays 20 games against easy from each seat."""
    for names in (["Human", "easy"], ["easy", "Human"]):
        x, o = [person if name == "Human" else name for name in names]
        games = ttt.play_games(x, o, 20, seed)
        for cells, winner in zip(games.moves, games.winners, strict=True):
            result = ("draw", "X", "O")[winner]
            append_game(Path("games.csv"), names, cells[cells >= 0], result, games.rules)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["function", "S", "DQN"])
def test_forty_games_make_a_model_of_their_player(name, seed, run):
    if name == "function":
        person = ttt.as_player(deterministic_agent)
    else:
        person = ttt.load(name, gamma=np.inf)
    record_games(person, seed)

    run("train", "classic", "--from", "games.csv", "--moves-of", "human", "--out", "me")
    boards, cells = boards_and_moves(ttt.read_moves("games.csv", moves_of="human"))
    assert (person(boards).argmax(axis=1) == cells).all()
    [file] = Path("me/models").glob("*.json")
    boards = np.unique(boards, axis=0)
    assert (ttt.load(file)(boards) * person(boards)).sum(axis=1).mean() >= 0.9


def test_moves_of_takes_a_seat_and_lists_the_names(run):
    record_games("U", 0)
    everything = ttt.read_moves("games.csv")
    as_o = ttt.read_moves("games.csv", moves_of="O")
    assert len(ttt.winning_moves(as_o)) == (everything["player"] == "O").sum()
    assert "can be: O, X, easy, human" in run("check", "games.csv", "--moves-of", "me", status=2)
    assert "not used" not in run("check", "games.csv", "--moves-of", "human")


def test_check_counts_wins_passed_up_and_blocks_missed(run):
    Path("games.txt").write_text("moves\n1212121\n1212127\n121213\n")
    found = json.loads(run("check", "games.txt", *CONNECT_FOUR, "--json", "--count-from", 1))
    keys = ("wins_passed_up", "wins_offered", "blocks_missed", "blocks_needed")
    assert [found[key] for key in keys] == [1, 2, 3, 3]
    assert "passed up: 1 of 2 (line 3)" in run(
        "check", "games.txt", *CONNECT_FOUR, "--count-from", 1
    )


@pytest.fixture(scope="module")
def connect_four_moves():
    return boards_and_moves(ttt.to_frame(ttt.play_games("U", "U", 3, board="connect-four")))


def in_uci_order(boards):
    """The boards as letters, column by column from the bottom."""
    grids = np.array(list("obx"))[boards + 1].reshape(-1, 6, 7)
    return pd.DataFrame([[grid[5 - n % 6, n // 6] for n in range(42)] for grid in grids])


def run_docs_example(number, table):
    """Run an example from "Other layouts" on this table, and return its boards and moves."""
    text = (ROOT / "docs/your-data.md").read_text().partition("## Other layouts")[2]
    code = re.findall(r"```python\n(.*?)```", text, re.DOTALL)[number]
    names = {"table": table}
    exec(re.sub(r"(?m)^table = .*", "", code), names)
    return boards_and_moves(names["moves"])


def test_runs_of_boards_are_named_and_their_results_are_no_moves(run):
    games = ttt.play_games("U", "U", 12)
    frame = ttt.to_frame(games)
    boards, cells = boards_and_moves(frame)
    table = pd.DataFrame(np.array(["O", "", "X"])[games.boards()[:, 1:][games.moves >= 0] + 1])
    table.assign(result=games.winners[frame["game"]] + 1).to_csv("f.csv", header=False, index=False)
    said = run("check", "f.csv", status=2)
    assert f"12 games with {len(cells)} moves" in said and "move=10" not in said
    found = run_docs_example(0, pd.read_csv("f.csv", header=None))
    assert np.array_equal(found[0], boards) and np.array_equal(found[1], cells)


def test_a_score_per_column_is_named(connect_four_moves, run):
    boards, cells = connect_four_moves
    table = pd.DataFrame(
        {"board": (boards % 3).tolist(), "move score": np.eye(7)[cells % 7].tolist()}
    )
    table.to_json("f.jsonl", orient="records", lines=True)
    assert "pass --board connect-four" in run("check", "f.jsonl", status=2)
    assert "a score for each column" in run("check", "f.jsonl", *CONNECT_FOUR, status=2)
    assert np.array_equal(run_docs_example(1, pd.read_json("f.jsonl", lines=True))[1], cells)


def test_the_uci_order_is_named_and_its_advice_works(connect_four_moves, run):
    boards, cells = connect_four_moves
    in_uci_order(boards).assign(result="win").to_csv("f.data", header=False, index=False)
    assert f"{len(boards)} legal boards without moves, column by" in run(
        "check", "f.data", *CONNECT_FOUR, status=2
    )
    assert np.array_equal(run_docs_example(2, pd.read_csv("f.data", header=None))[0], boards)
    in_uci_order(boards).add_prefix("c").assign(move=cells % 7).to_csv("f.csv", index=False)
    [columns] = re.findall(
        r"UCI data: pass --columns=(\S+)\.", run("check", "f.csv", *CONNECT_FOUR, status=2)
    )
    read = ttt.read_moves("f.csv", board="connect-four", columns=columns)
    assert board_texts(boards_and_moves(read)[0]) == board_texts(boards)
