"""The file of a notebook's board. Setting `games` stands for what the browser sends."""

from pathlib import Path

import pytest
from common import FIRST_EMPTY, take

import ttt_data as ttt

FILE = Path("mine.csv")
HEADER = "x_player,o_player,moves,winner,rules\n"
WON = ["human", "U", "5 1 3 2 7", "X", "3x3x3"]
LOST = ["U", "human", "1 4 2 5 3", "X", "3x3x3"]
WON_LINE = "human,U,5 1 3 2 7,X,3x3x3\n"
LOST_LINE = "U,human,1 4 2 5 3,X,3x3x3\n"

# What anywidget does with a widget's module. It returns the games that would go to Python.
LOAD_WIDGET = """async ([source, channel]) => {
  const module = await import(URL.createObjectURL(new Blob([source], {type: "text/javascript"})));
  const model = new Map([["channel", channel], ["games", {}]]);
  Object.assign(model, {on() {}, save_changes() {}});
  module.default.initialize({model});
  return model.get("games");
}"""


def new_board(notes=None):
    board = ttt.widget("U", record=FILE)
    if notes is not None:
        board.send = notes.append
    return board


def test_a_new_board_goes_on_from_the_games_of_an_old_one():
    old = new_board()
    assert not FILE.exists()
    old.games = {"a": WON}

    new = new_board()
    assert len(new.dataset("human")) == 3
    new.games = {"b": LOST}
    assert FILE.read_text() == HEADER + WON_LINE + LOST_LINE
    assert len(new.dataset("human")) == 5


def test_undo_takes_out_one_game_and_leaves_those_of_another_board():
    first = new_board()
    second = new_board()
    first.games = {"a": WON}
    second.games = {"b": WON}
    second.games = {"b": WON, "c": LOST}
    first.games = {}
    assert FILE.read_text() == HEADER + WON_LINE + LOST_LINE

    second.games = {}
    assert not FILE.exists()


def test_undo_finds_an_odd_name_after_an_editor_changed_the_line_breaks():
    board = new_board()
    board.games = {"a": WON, "b": ["human", '=é,"', *WON[2:]]}
    assert "'=é" in FILE.read_text("utf-8")
    FILE.write_bytes(FILE.read_bytes().replace(b"\n", b"\r\n").rstrip())
    board.games = {"a": WON}
    assert FILE.read_text() == HEADER + WON_LINE


def test_deleting_the_file_starts_afresh():
    board = new_board()
    board.games = {"a": WON}
    FILE.unlink()
    with pytest.raises(ValueError, match="No finished game"):
        board.dataset()
    board.games = {"a": WON, "b": LOST}
    assert FILE.read_text() == HEADER + LOST_LINE


def test_another_kind_of_file_is_refused():
    FILE.write_text("my essay")
    with pytest.raises(ValueError, match="something other than recorded games"):
        new_board()
    assert FILE.read_text() == "my essay"


def test_the_board_is_told_of_a_failure_and_the_game_is_written_later():
    notes = []
    board = new_board(notes)
    FILE.mkdir()
    board.games = {"a": WON}
    assert notes[-1].startswith("mine.csv could not be updated")

    FILE.rmdir()
    board.games = {"a": WON, "b": LOST}
    assert FILE.read_text() == HEADER + WON_LINE + LOST_LINE
    assert notes[-1] == "Games recorded in mine.csv: 2"


@pytest.mark.programs
def test_a_game_that_ends_before_the_widget_has_loaded_is_passed_on_when_it_has(browser):
    board = ttt.widget(FIRST_EMPTY, record=FILE)
    formats, _ = board._repr_mimebundle_()
    with browser.new_page() as page:
        page.set_content(f"<div>{formats['text/html']}</div>")
        take(page, "Square", 5, 3, 7)
        page.get_by_text("Python is not answering").wait_for()
        board.games = page.evaluate(LOAD_WIDGET, [board._esm, board.channel])
    assert FILE.read_text() == HEADER + "human,First,5 1 3 2 7,X,3x3x3\n"
